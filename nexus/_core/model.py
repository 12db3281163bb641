"""The base class of every result.

A model holds a reference to the JSON that it was decoded from, and never changes it: decoding
copies nothing, while `to_dict` and `from_dict` copy everything. Its state is that JSON and its
fields. Anything else that a subclass holds, such as a client, is never compared, shown or pickled.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Self, TypeVar, dataclass_transform

import attrs

from nexus._core.serde.decode import decoder
from nexus._core.serde.fields import ModelBase, fields_of
from nexus._core.serde.values import type_name
from nexus._core.times import format_time, parse_time
from nexus.errors import NexusError

M = TypeVar("M", bound="Model")


class Model(ModelBase):
    """A result: typed attributes over the JSON that the server sent.

    Annotations describe the published contract. Where the server departs from it, a value is
    returned as it was sent, and a missing field reads `None`.
    """

    __slots__ = ()

    def __attrs_pre_init__(self) -> None:
        self._json = None

    @classmethod
    def from_dict(cls, json: Mapping[str, Any]) -> Self:
        """The model for JSON that `to_dict()` returned. It shares no data with `json`."""
        if not isinstance(json, Mapping):
            advice = ": parse it with json.loads first" if isinstance(json, str | bytes) else ""
            raise TypeError(f"from_dict takes a dict, not {type_name(json)}{advice}")
        _refuse_attribute_names(cls, json)
        try:
            result: Self = decoder(cls)(_to_json(json, None))
        except RecursionError:
            raise NexusError("The JSON is nested too deeply to be read.") from None
        return result

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of the JSON as it was sent, updated with any attribute that you changed."""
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
        from nexus._core.reprs import brief

        return brief(self)

    def __getstate__(self) -> dict[str, Any]:
        return {**self._values(), "_json": self._json}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._json = state["_json"]
        for field in fields_of(type(self)):
            setattr(self, field.name, state.get(field.name))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from nexus._core.serde.pydantic_schemas import schema_for

        return schema_for(cls, cls.from_dict)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        from nexus._core.serde.pydantic_schemas import json_schema

        return json_schema(cls)

    @property
    def __pydantic_serializer__(self) -> Any:
        if "pydantic_core" not in sys.modules:  # a debugger reads every attribute
            raise AttributeError("__pydantic_serializer__")
        from nexus._core.serde.pydantic_schemas import SERIALIZER

        return SERIALIZER

    def _values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields_of(type(self))}

    def _undeclared(self) -> dict[str, Any]:
        declared = {field.wire for field in fields_of(type(self))}
        return {key: value for key, value in (self._json or {}).items() if key not in declared}


def _refuse_attribute_names(cls: type[Model], json: Mapping[str, Any]) -> None:
    """A dict in snake_case would otherwise give a model whose fields are all `None`."""
    renamed = [field for field in fields_of(cls) if field.name != field.wire]
    mistaken = [field for field in renamed if field.name in json]
    if mistaken and not any(field.wire in json for field in renamed):
        raise ValueError(
            f"{cls.__name__} is read from the API's key names, as to_dict() returns them: "
            f"{mistaken[0].wire!r}, not {mistaken[0].name!r}"
        )


def _to_json(value: Any, sent: Any) -> Any:
    """A copy of `value` as JSON, where an unchanged time keeps the spelling that it has in `sent`.

    It uses loops because comprehensions, on Python 3.11, would halve the depth that can be copied.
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
    """Make `cls` an attrs class. It inherits its repr, equality and pickling from `Model`."""
    return attrs.define(cls, kw_only=True, repr=False, eq=False, getstate_setstate=False)


class TypedEvent(Model):
    """The base of everything that a stream yields."""

    __slots__ = ()

    @classmethod
    def _class_for_unknown_tag(cls) -> type[Model]:
        return UnknownChunk


@model
class UnknownChunk(TypedEvent):
    """A stream event of a kind that this release does not know. `to_dict()` has all of it."""

    type: str
