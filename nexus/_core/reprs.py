"""Short reprs that are safe to print: bounded in size, and with no key, token or secret in them."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import attrs

HIDDEN = "<hidden>"

_MAX_TEXT = 80
_MAX_ITEMS = 3
_MAX_KEYS = 8
_MAX_DEPTH = 4

_SECRET_NAME = re.compile(
    r"(token|secret|password|passphrase|authorization|cookie"
    r"|(api|access|private|secret|signing)[-_ ]?key)$",
    re.IGNORECASE,
)


def is_secret(name: object, value: object) -> bool:
    """Whether `value`, held under `name` in a model or a free-form map, must not be shown."""
    is_flag = value is None or isinstance(value, bool)
    return not is_flag and _SECRET_NAME.search(str(name)) is not None


def brief(value: Any, depth: int = _MAX_DEPTH) -> str:
    """The repr of a model or of JSON, with long text, long lists and deep nesting cut."""
    if isinstance(value, str):
        return repr(value if len(value) <= _MAX_TEXT else value[:_MAX_TEXT] + "…")
    if attrs.has(type(value)):
        fields = ((a.name, getattr(value, a.name)) for a in attrs.fields(type(value)))
        parts = (f"{name}={_entry(name, item, depth)}" for name, item in fields)
        return f"{type(value).__name__}({', '.join(parts) if depth else '…'})"
    if isinstance(value, Mapping):
        parts = (f"{brief(key)}: {_entry(key, item, depth)}" for key, item in value.items())
        return "{" + _first(parts, _MAX_KEYS if depth else 0, len(value)) + "}"
    if isinstance(value, list):
        parts = (brief(item, depth - 1) for item in value)
        return "[" + _first(parts, _MAX_ITEMS if depth else 0, len(value)) + "]"
    return repr(value)


def _entry(name: object, value: object, depth: int) -> str:
    return HIDDEN if is_secret(name, value) else brief(value, depth - 1)


def _first(parts: Iterable[str], limit: int, total: int) -> str:
    more = [f"… {total - limit} more"] if total > limit else []
    return ", ".join([*islice(parts, limit), *more])
