"""JSON as it travels: what may be written, and how it is spelled."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any
from uuid import UUID

from nexus._core.model import Model
from nexus._core.times import format_time


def scalar_text(value: date | UUID) -> str:
    """The text for a value that JSON has no type for."""
    return format_time(value) if isinstance(value, datetime) else str(value)


def dumps(value: object) -> str:
    """Compact JSON. What JSON cannot say, such as NaN or an arbitrary object, is refused."""
    try:
        return _encoder.encode(value)
    except RecursionError:
        raise ValueError("The request is nested too deeply to be sent as JSON") from None


def loads(text: str) -> Any:
    """As `json.loads`, less its search for white space, which doubles the cost of a small text."""
    text = text.strip(" \t\r\n")
    value, end = _decoder.raw_decode(text)
    if end < len(text):
        raise ValueError("Text follows the JSON value")
    return value


def _plain(value: object) -> object:
    match value:
        case Model():
            return value.to_dict()
        case Mapping():
            return dict(value)
        case date() | UUID():
            return scalar_text(value)
    raise TypeError(f"A value of type {type(value).__name__} cannot be sent as JSON")


_decoder = json.JSONDecoder()
_encoder = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=_plain)
