"""JSON text, written and read."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from nexus._core.serde.fields import ModelBase
from nexus._core.serde.values import as_scalar, type_name, unpacked


def dumps(value: object) -> str:
    """Compact JSON. What JSON cannot express, such as NaN or an arbitrary object, is refused."""
    try:
        try:
            return _encoder.encode(value)
        except (TypeError, ValueError):
            pass  # Plain data, the usual case, never pays for the walk below.
        return _encoder.encode(_plain("the body", value))
    except RecursionError:
        raise ValueError(
            "The request is nested too deeply to be sent as JSON, or contains itself"
        ) from None


def loads(text: str) -> Any:
    """Like `json.loads`, without its white space search, which doubles the cost of small texts."""
    text = text.strip(" \t\r\n")
    value, end = _decoder.raw_decode(text)
    if end < len(text):
        raise ValueError("Text follows the JSON value")
    return value


def _plain(name: str, value: object) -> object:
    """`value` in the types that the encoder knows. `name` is the key that holds it, for errors."""
    if isinstance(value, ModelBase):
        value = value.to_dict()
    if (value := unpacked(name, value)) is None:
        return None
    if isinstance(value, Mapping):
        return {_plain_key(name, key): _plain(str(key), item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(name, item) for item in value]
    if (scalar := as_scalar(name, value)) is None:
        raise TypeError(f"A value of type {type_name(value)} cannot be sent as JSON, in {name}")
    return scalar


def _plain_key(name: str, key: object) -> object:
    scalar = as_scalar(f"A key of {name}", key)
    if scalar is None and key is not None:
        raise TypeError(f"A key of type {type_name(key)} cannot be sent as JSON, in {name}")
    return scalar


_decoder = json.JSONDecoder()
_encoder = json.JSONEncoder(allow_nan=False, separators=(",", ":"))
