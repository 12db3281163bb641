"""Our models in pydantic, and so in FastAPI, and pydantic's models in our arguments.

This is loaded only in a program that has imported pydantic.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import methodcaller
from types import NoneType
from typing import Any, Final, Literal, get_args, get_origin

from pydantic_core import (
    CoreSchema,
    PydanticSerializationError,
    PydanticSerializationUnexpectedValue,
    SchemaSerializer,
    core_schema,
    to_jsonable_python,
)

from nexus._core.serde.fields import ModelBase, fields_of, is_model, is_union
from nexus._core.times import is_time

_JSON_TYPES: Final[Mapping[Any, Mapping[str, str]]] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    NoneType: {"type": "null"},
}

SERIALIZER: Final = SchemaSerializer(
    core_schema.any_schema(
        serialization=core_schema.plain_serializer_function_ser_schema(methodcaller("to_dict"))
    )
)
"""For a model that pydantic meets where no type is declared."""


def to_json(name: str, value: Any) -> Any:
    """The JSON of a pydantic model, by alias, or the JSON schema of its class."""
    from pydantic import PydanticUserError, TypeAdapter

    try:
        if isinstance(value, type):
            return TypeAdapter(value).json_schema()
        return to_jsonable_python(value, by_alias=True)
    except (PydanticSerializationError, PydanticUserError) as error:
        raise TypeError(f"{name} cannot be sent as JSON: {error}") from None


def schema_for(cls: type[ModelBase], from_dict: Callable[[Any], ModelBase]) -> CoreSchema:
    """Accept an instance or its JSON, and serialize as `to_dict()`."""

    def validate(value: object) -> ModelBase:
        if isinstance(value, cls):
            return value
        if not isinstance(value, Mapping):
            raise ValueError(f"expected {cls.__name__} or a dict, not {type(value).__name__}")
        _check_tag(cls, value)
        try:
            return from_dict(value)
        except TypeError as error:  # pydantic reports only a ValueError as bad input
            raise ValueError(str(error)) from None

    def serialize(value: object) -> dict[str, Any]:
        if not isinstance(value, ModelBase):  # a union then tries its next member
            raise PydanticSerializationUnexpectedValue(f"expected {cls.__name__}")
        return value.to_dict()

    return core_schema.no_info_plain_validator_function(
        validate, serialization=core_schema.plain_serializer_function_ser_schema(serialize)
    )


def _check_tag(cls: type[ModelBase], json: Mapping[str, Any]) -> None:
    """Refuse the JSON of another member of a union, since pydantic takes the first that accepts."""
    for place, field in enumerate(fields_of(cls)):
        tags = get_args(field.type) if get_origin(field.type) is Literal else ()
        given = json.get(field.wire)
        if tags and (len(tags) == 1 or place == 0) and given is not None and given not in tags:
            prefixes = tuple(tag[:-1] for tag in tags if str(tag).endswith("*"))
            if not str(given).startswith(prefixes):
                raise ValueError(f"{field.wire} must be {' or '.join(map(repr, tags))}")


def json_schema(type_form: Any, within: tuple[Any, ...] = ()) -> dict[str, Any]:
    """The JSON Schema of a declared type. A model inside itself is left as any object."""
    arguments = get_args(type_form)
    if is_model(type_form):
        schema: dict[str, Any] = {"type": "object", "title": type_form.__name__}
        if type_form not in within:
            fields, within = fields_of(type_form), (*within, type_form)
            schema["properties"] = {field.wire: json_schema(field.type, within) for field in fields}
            schema["required"] = [field.wire for field in fields if field.required]
        return schema
    if is_union(type_form):
        return {"anyOf": [json_schema(member, within) for member in arguments]}
    if get_origin(type_form) is Literal:
        is_open = any(str(value).endswith("*") for value in arguments)
        return {"type": "string"} if is_open else {"enum": list(arguments)}
    if get_origin(type_form) is list:
        return {"type": "array", "items": json_schema(arguments[0], within)}
    if get_origin(type_form) is dict:
        return {"type": "object", "additionalProperties": json_schema(arguments[1], within)}
    if is_time(type_form):
        return {"type": "string", "format": "date-time"}
    return dict(_JSON_TYPES.get(type_form, {}))
