"""Reads TOML that people wrote, checks it against type hints, and writes TOML for `pull`."""

from __future__ import annotations

import difflib
import json
import math
import re
import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from nexus.gitops._changes import show
from nexus.gitops._errors import GitOpsError

Table = dict[str, Any]

_TYPE_NAMES = {str: "a string in quotes", bool: "true or false", dict: "a table"}
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x20), 0x7F)} | str.maketrans(
    {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}
)


def loads(text: str, path: Path) -> Table:
    """The table in `text`, which was read from `path`."""
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise GitOpsError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise GitOpsError(f"{path} is nested too deeply.") from None


def entries(array: object, name: str, title_key: str, path: Path) -> Iterator[tuple[Table, str]]:
    """Each table of the array `[[name]]`, with the words that locate it in a message."""
    if not isinstance(array, list) or not all(isinstance(entry, dict) for entry in array):
        raise GitOpsError(f"{path}: each entry of {name} must start with the line [[{name}]].")
    for number, entry in enumerate(array, start=1):
        title = f" ({show(entry[title_key])})" if title_key in entry else ""
        yield entry, f"{path}, [[{name}]] entry {number}{title}"


def check_table(
    table: Table, types: Table, where: object, *, prefix: str = "", not_blank: Collection[str] = ()
) -> None:
    """Refuse unknown keys, values of another type, and blank text for the keys in `not_blank`."""
    for key, value in table.items():
        if key not in types:
            close = difflib.get_close_matches(key.lower(), types, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(types)}."
            raise GitOpsError(f"{where} has the unknown key {prefix}{key}. {advice}")
        if expected := expected_instead(value, types[key]):
            raise GitOpsError(f"{where}: {prefix}{key} must be {expected}, not {show(value)}.")
        if key in not_blank and not value.strip():
            raise GitOpsError(f"{where}: {prefix}{key} must not be empty.")


def expected_instead(value: Any, hint: Any) -> str | None:
    """What a value of type `hint` looks like, or `None` if `value` is one."""
    if get_origin(hint) is Literal:
        choices = get_args(hint)
        return None if value in choices else f"one of {', '.join(map(repr, choices))}"
    if hint is float:
        is_number = type(value) in (int, float) and -math.inf < value < math.inf
        return None if is_number else "a number"
    return None if hint is Any or isinstance(value, hint) else _TYPE_NAMES[hint]


def as_table(value: object) -> Table:
    """`value` if it is a table, else an empty one. The service leaves some fields untyped."""
    return value if isinstance(value, dict) else {}


def without_nulls(value: Any) -> Any:
    """A copy of JSON without the keys whose value is null, which TOML cannot spell."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def dumps(table: Table, header: str = "") -> str:
    """`table` as TOML, below `header`. Raises `ValueError` for a null."""
    lines = [header] if header else []
    for key, value in table.items():
        # One line for each key of a table, so that a change to one is a small diff.
        if isinstance(value, dict) and value:
            lines += [f"{_key(key)}.{_pair(*pair)}" for pair in value.items()]
        else:
            lines.append(_pair(key, value))
    return "".join(f"{line}\n" for line in lines)


def _pair(key: str, value: object) -> str:
    return f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    match value:
        case None:
            raise ValueError("it holds a null, which TOML cannot spell")
        case str():
            return f'"{value.translate(_ESCAPES)}"'
        case list():
            return f"[{', '.join(map(_value, value))}]"
        case dict() if value:
            return f"{{ {', '.join(_pair(*pair) for pair in value.items())} }}"
        case _:
            return json.dumps(value)
