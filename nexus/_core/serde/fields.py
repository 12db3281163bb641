"""What decoding and encoding know of a model: its fields, its JSON, and its place in a union.

`nexus._core.model` builds the public `Model` on this, so that a model can call the decoder.
"""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping
from types import UnionType
from typing import Any, ClassVar, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

import attrs


class ModelBase:
    """An attrs class whose attributes were read from the JSON object in `_json`."""

    __slots__ = ("_json",)
    __attrs_attrs__: ClassVar[tuple[Any, ...]] = ()

    _json: dict[str, Any] | None  # None in a model that the user built

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def _class_for_unknown_tag(cls) -> type[ModelBase] | None:
        """The model for an object whose tag fits no member of a union that has this class."""
        return None


class Field(NamedTuple):
    """One declared field of a model, or one key of a parameter dict."""

    name: str
    wire: str
    type: Any
    required: bool


_fields: dict[type[ModelBase], tuple[Field, ...]] = {}


def is_model(type_form: Any) -> bool:
    return isinstance(type_form, type) and issubclass(type_form, ModelBase)


def fields_of(cls: type[ModelBase]) -> tuple[Field, ...]:
    """The fields of `cls` in order, with their annotations resolved."""
    if cls in _fields:
        return _fields[cls]
    declared = cls.__attrs_attrs__
    # Resolve only the fields: a base class may name types that exist for type checkers alone.
    # A user's subclass lives in a module that lacks the names, so they are looked up in the SDK's.
    home = next((base for base in cls.__mro__ if base.__module__.startswith("nexus")), cls)
    scope = vars(sys.modules[home.__module__])
    own = {"__annotations__": {a.name: a.type for a in declared}, "__module__": cls.__module__}
    types = get_type_hints(type(cls.__name__, (), own), localns=scope)
    _fields[cls] = tuple(
        Field(a.name, a.metadata.get("wire", a.name), types[a.name], a.default is attrs.NOTHING)
        for a in declared
    )
    return _fields[cls]


def is_union(type_form: Any) -> bool:
    """Whether `type_form` is a union, in either spelling."""
    return get_origin(type_form) in (Union, UnionType)


def find_tag(members: Mapping[Any, Collection[Field]]) -> tuple[Field, dict[Any, Any]] | None:
    """The field whose literal values tell all `members` apart, and the member for each value."""
    for tag in next(iter(members.values())):
        pairs = [
            (value, member)
            for member, fields in members.items()
            for field in fields
            if field.name == tag.name and get_origin(field.type) is Literal
            for value in get_args(field.type)
        ]
        by_value = dict(pairs)
        if len(by_value) == len(pairs) and len(set(by_value.values())) == len(members):
            return tag, by_value
    return None


def misfit(value: Mapping[str, Any], fields: Mapping[str, Field]) -> tuple[int, int, int]:
    """How badly `value` fits an object with `fields`. In a union, the lowest score wins."""
    literals = [
        (value[key], get_args(field.type))
        for key, field in fields.items()
        if key in value and get_origin(field.type) is Literal
    ]
    return (
        sum(given not in allowed for given, allowed in literals),
        sum(key not in fields for key in value),
        sum(field.required and key not in value for key, field in fields.items()),
    )
