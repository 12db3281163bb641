"""Which member of a union of objects a dict is, for decoding and for encoding."""

from collections.abc import Collection, Mapping
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from nexus._core.serde.fields import Field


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
