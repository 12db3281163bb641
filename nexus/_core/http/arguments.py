"""Helpers that generated methods use to turn an argument into a query value or a form part."""

from __future__ import annotations

from typing import Any

from nexus._core.http.call import FileInput, Upload
from nexus._core.http.urls import field_text
from nexus._core.serde.values import as_scalar, is_list, type_name
from nexus._core.unset import UNSET, Unset


def comma_separated(name: str, values: Any) -> Any:
    """A query's list as one value, for the routes that do not take a repeated key."""
    if not is_list(values):
        return values
    items = [field_text(name, value) for value in values]
    if any("," in item for item in items):
        raise ValueError(f"An item of {name} has a comma, so the server would read it as two.")
    return ",".join(items)


def flag(name: str, value: object, sent: str) -> str | Unset:
    """The query value `sent` if a flag is on. Truthiness would take `force="false"` for a yes."""
    if value is None or value is UNSET:
        return UNSET
    is_on = as_scalar(name, value)
    if not isinstance(is_on, bool):
        raise TypeError(f"{name} must be True or False, not {type_name(value)}")
    return sent if is_on else UNSET


def optional_upload(
    file: FileInput | Unset | None, name: str | Unset | None, fallback_name: str
) -> Upload | None:
    """The form part for a file that may have been left out."""
    return None if file is UNSET or file is None else Upload(file, name, fallback_name)
