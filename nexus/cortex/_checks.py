"""Checks on what the user passes in.

Each check returns the value if it is usable. An error names the option and the problem, and quotes
the value only where it cannot be a secret.
"""

from __future__ import annotations

import inspect
import json
import os
import uuid
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from nexus.cortex._errors import CortexError


def wrong_type(name: str, wanted: str, value: object) -> CortexError:
    return CortexError(f"{name} must be {wanted}, not {type(value).__name__}.")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def boolean(name: str, value: object) -> bool:
    # This is strict because the string "false", read from a settings file, would count as true.
    if not isinstance(value, bool):
        raise wrong_type(name, "True or False", value)
    return value


def positive(name: str, value: Any, *, whole: bool = True) -> Any:
    if isinstance(value, bool) or not isinstance(value, int if whole else int | float):
        raise wrong_type(name, "a whole number" if whole else "a number", value)
    if not value > 0:
        raise CortexError(f"{name} must be above zero, not {value}.")
    return value


def choice(name: str, value: Any, literal: Any) -> Any:
    if value not in get_args(literal):
        raise CortexError(f"{name} must be one of {', '.join(get_args(literal))}; got {value!r}.")
    return value


def items(name: str, value: object) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise wrong_type(name, "a list", value)
    return list(value)


def mapping(name: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise wrong_type(name, "a dict", value)
    return value


def path(name: str, value: object) -> str:
    """A path, with `~` expanded, since no shell will do that."""
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    if not os.fspath(value):
        raise CortexError(f"{name} is empty.")
    return os.path.expanduser(os.fsdecode(value))


def identifier(name: str, value: object) -> str:
    """A name or an id, without the spaces around it."""
    word = str(value) if isinstance(value, uuid.UUID) else text(name, value).strip()
    if not word:
        raise CortexError(f"{name} is empty.")
    return word


def flag_value(name: str, value: object) -> str:
    """A command-line argument that the CLI cannot mistake for a flag."""
    if (word := identifier(name, value)).startswith("-"):
        raise CortexError(f'{name} must not start with "-": the CLI would read it as a flag.')
    return word


def is_async(function: object) -> bool:
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))


def callback(name: str, value: Any, *, allow_async: bool) -> Any:
    if not callable(value):
        raise wrong_type(name, "a function", value)
    if is_async(value) and not allow_async:
        raise CortexError(f"{name} must be a plain function here, not an `async def`.")
    return value


def to_json(name: str, value: object) -> str:
    """`value` as JSON on one line, in ASCII."""
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_as_dict)
    except (TypeError, ValueError, RecursionError) as error:
        raise CortexError(f"{name} cannot be sent as JSON: {error}") from None


def _as_dict(value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"it holds a value of type {type(value).__name__}")
    return dict(value)
