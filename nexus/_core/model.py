"""The base class of every result.

A model holds the JSON that it was decoded from, by reference, and never changes it: decoding copies
nothing, and `to_dict()` copies everything. Its state is that JSON and its declared fields alone.
Whatever else a subclass holds, such as the way to a next page, is never compared, shown or pickled.
"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar, NamedTuple, TypeVar, dataclass_transform, get_type_hints

import attrs

from nexus._core.reprs import brief
from nexus._core.times import format_time, parse_time
from nexus.errors import NexusError

M = TypeVar("M", bound="Model")


class Model:
    """A result: typed attributes over the JSON that the server sent.

    Annotations describe the published contract. Where the server has drifted from it, a value is
    handed over as it was sent, and a missing field reads `None`.
    """

    __slots__ = ("_json",)
    __attrs_attrs__: ClassVar[tuple[Any, ...]] = ()

    _json: dict[str, Any] | None  # None in a model that the user built

    def __attrs_pre_init__(self) -> None:
        self._json = None

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of the JSON as it was sent, with any changed attribute laid over it."""
        sent = self._json or {}
        current = dict(sent)
        for field in fields_of(type(self)):
            value = getattr(self, field.name)
            if value is not None or field.wire in sent or (field.required and self._json is None):
                current[field.wire] = value
        try:
            for key, value in current.items():
                current[key] = _to_json(value, sent.get(key))
        except RecursionError:
            raise NexusError("The model is nested too deeply to be copied.") from None
        return current

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self._values() == other._values() and self._undeclared() == other._undeclared()

    def __repr__(self) -> str:
        return brief(self)

    def __getstate__(self) -> dict[str, Any]:
        return {**self._values(), "_json": self._json}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._json = state["_json"]
        for field in fields_of(type(self)):
            setattr(self, field.name, state.get(field.name))

    def _values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields_of(type(self))}

    def _undeclared(self) -> dict[str, Any]:
        declared = {field.wire for field in fields_of(type(self))}
        return {key: value for key, value in (self._json or {}).items() if key not in declared}


def _to_json(value: Any, sent: Any) -> Any:
    """A copy of `value` as JSON, where an unchanged time keeps the spelling that it has in `sent`.

    Loops, not comprehensions: on Python 3.11 those would halve the depth that can be copied.
    """
    if isinstance(value, Model):
        return value.to_dict()
    if isinstance(value, datetime):
        return sent if parse_time(sent) == value else format_time(value)
    if isinstance(value, list | tuple):
        sent_items = iter(sent if isinstance(sent, list) else ())
        items = []
        for item in value:
            items.append(_to_json(item, next(sent_items, None)))
        return items
    if isinstance(value, Mapping):
        sent_entries = sent if isinstance(sent, dict) else {}
        entries = {}
        for key, item in value.items():
            entries[key] = _to_json(item, sent_entries.get(key))
        return entries
    return value


def wire(name: str, *, default: Any = attrs.NOTHING) -> Any:
    """Declare a field whose key in the JSON is `name`, not the attribute's own name."""
    return attrs.field(default=default, metadata={"wire": name})


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(wire,))
def model(cls: type[M]) -> type[M]:
    """Make `cls` an attrs class. What `Model` does for all is not built again for each."""
    return attrs.define(cls, kw_only=True, repr=False, eq=False, getstate_setstate=False)


class Field(NamedTuple):
    """One declared field of a model, or one key of a parameter dict."""

    name: str
    wire: str
    type: Any
    required: bool


_fields: dict[type[Model], tuple[Field, ...]] = {}


def fields_of(cls: type[Model]) -> tuple[Field, ...]:
    """The fields of `cls` in order, with their annotations resolved."""
    if cls not in _fields:
        _fields[cls] = _resolve_fields(cls)
    return _fields[cls]


def _resolve_fields(cls: type[Model]) -> tuple[Field, ...]:
    declared = cls.__attrs_attrs__
    # Only these annotations: a base class may name types that exist for type checkers alone.
    own = {"__annotations__": {a.name: a.type for a in declared}, "__module__": cls.__module__}
    types = get_type_hints(type(cls.__name__, (), own))
    return tuple(
        Field(a.name, a.metadata.get("wire", a.name), types[a.name], a.default is attrs.NOTHING)
        for a in declared
    )


class StreamEvent(Model):
    """The base of everything that a stream hands over."""

    __slots__ = ()


@model
class UnknownChunk(StreamEvent):
    """A stream event of a kind that this release does not know. `to_dict()` has all of it."""

    type: str
