"""What decoding and encoding know of a model: its fields, and the JSON behind it.

`nexus._core.model` builds the public `Model` on this, so that a model can call the decoder.
"""

from __future__ import annotations

import sys
from typing import Any, ClassVar, NamedTuple, get_type_hints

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
    if cls not in _fields:
        _fields[cls] = _resolve_fields(cls)
    return _fields[cls]


def _resolve_fields(cls: type[ModelBase]) -> tuple[Field, ...]:
    declared = cls.__attrs_attrs__
    # Resolve only the fields: a base class may name types that exist for type checkers alone.
    # A user's subclass lives in a module that lacks the names, so they are looked up in the SDK's.
    home = next((base for base in cls.__mro__ if base.__module__.startswith("nexus")), cls)
    scope = vars(sys.modules[home.__module__])
    own = {"__annotations__": {a.name: a.type for a in declared}, "__module__": cls.__module__}
    types = get_type_hints(type(cls.__name__, (), own), localns=scope)
    return tuple(
        Field(a.name, a.metadata.get("wire", a.name), types[a.name], a.default is attrs.NOTHING)
        for a in declared
    )
