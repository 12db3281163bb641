"""Which Python values stand for a string, a number or a bool, and which for a list or a dict.

Django's lazy strings, numpy's scalars, decimals and enum members are recognized by what they can
do, so that no library is imported to check for its types.
"""

from __future__ import annotations

import dataclasses
import math
from collections import UserString
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from enum import Enum
from typing import Any, Final, TypeAlias
from uuid import UUID

from nexus._core.serde.fields import ModelBase
from nexus._core.times import format_time
from nexus._core.unset import UNSET

Scalar: TypeAlias = str | int | float | bool

_NEVER_A_LIST: Final = (str, bytes, bytearray, memoryview, Mapping, Enum, ModelBase)


def as_scalar(name: str, value: Any) -> Scalar | None:
    """The plain value that `value` stands for, or `None` if it is no scalar.

    A time, a date and a UUID become text. NaN and infinity are a `ValueError` that cites `name`.
    """
    if type(value) in (str, int, bool):
        scalar: Scalar = value
        return scalar
    if isinstance(value, Enum):
        return None if value is UNSET else as_scalar(name, value.value)
    if isinstance(value, datetime):
        if value != value:  # pandas marks a missing time with NaT, which acts like NaN
            raise ValueError(f"{name} must be a time, not {value}")
        return format_time(value)
    if isinstance(value, date | UUID) or _is_text(value):
        # A subclass of str is its characters, whatever its own __str__ says.
        return str.__str__(value) if issubclass(type(value), str) else str(value)
    if isinstance(value, float):
        return _finite(name, value.real)  # `real` also unwraps a lazy object
    if hasattr(type(value), "dtype"):
        return _from_numpy(name, value)
    if isinstance(value, int) or hasattr(type(value), "__index__"):
        # A lazy bool has the same methods as an int, so only its text tells them apart.
        return bool(value) if str(value) in ("True", "False") else value.__index__()
    if hasattr(type(value), "as_integer_ratio"):  # a Decimal or a Fraction
        number = _finite(name, value)
        return int(value) if value == int(value) else number
    return None


def unpacked(name: str, value: Any) -> Any:
    """A pydantic model or a dataclass as its data, a pydantic class as its schema. Else `value`."""
    is_class = isinstance(value, type)
    if hasattr(value if is_class else type(value), "__pydantic_validator__"):
        from nexus._core.serde.pydantic_schemas import to_json

        return to_json(name, value)
    if hasattr(type(value), "__dataclass_fields__"):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value


def is_list(value: object) -> bool:
    """Whether iterating `value` gives its items, and not letters, keys or column names."""
    # A lazy object claims to be iterable whatever it holds, but its `__class__` is the real one.
    if isinstance(value, _NEVER_A_LIST) or not issubclass(value.__class__, Iterable):
        return False
    is_lazy_bytes_or_dict = hasattr(value, "fromhex") or hasattr(value, "fromkeys")
    return getattr(value, "ndim", 1) == 1 and not is_lazy_bytes_or_dict and not _is_text(value)


def plain_text(value: object) -> object:
    """`value` as a `str` if it stands for text, as a lazy string or a UUID does. Else unchanged."""
    return as_scalar("", value) if isinstance(value, UUID) or _is_text(value) else value


def type_name(value: object) -> str:
    """The full name of the type of `value`. A short one can mislead: numpy has its own `bool`."""
    kind = type(value)
    return f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")


def _is_text(value: object) -> bool:
    """Whether `value` is a string, or a lazy one that passes the methods of `str` on."""
    casefold = getattr(value, "casefold", None)
    if not callable(casefold) or isinstance(value, type):
        return False
    return isinstance(casefold(), str | UserString)


def _from_numpy(name: str, value: Any) -> Scalar | None:
    # By kind, because numpy's dates and durations also convert to integers.
    if getattr(value, "ndim", None) != 0 or getattr(value, "mask", False):
        return None
    match getattr(value.dtype, "kind", None):
        case "b" | "i" | "u" | "U":
            return as_scalar(name, value.item())
        case "f":
            return _finite(name, str(value))  # float() would turn float32(0.1) into 0.10000000149
    return None


def _finite(name: str, value: Any) -> float:
    try:
        number = float(value)
    except (OverflowError, ValueError):  # a huge Fraction, or Decimal's signalling NaN
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{name} must be a finite number: JSON has no NaN or infinity")
    return number
