"""Turns the `input_schema` of `@tool` into a JSON schema and checks arguments, without pydantic."""

from __future__ import annotations

import types
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError

_JSON_TYPES: dict[Any, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    Sequence: "array",
    dict: "object",
    Mapping: "object",
    types.NoneType: "null",
}
_UNIONS: tuple[object, ...] = (Union, types.UnionType)


class _Declared(dict[str, Any]):
    """A schema that was made from a Python type. We check these, and not the user's own."""


def check_arguments(schema: Mapping[str, Any], arguments: object) -> None:
    if problem := next(_problems(schema, arguments, "arguments"), None):
        raise CortexError(f"Invalid arguments: {problem}.")


def _problems(schema: object, value: Any, path: str) -> Iterator[str]:
    if not isinstance(schema, _Declared):
        return
    actual = _JSON_TYPES[type(value)]
    if schema.get("type", actual) not in (actual, "number" if actual == "integer" else None):
        yield f"{path} must be of type {schema['type']}, not {actual}"
    elif value not in schema.get("enum", [value]):
        yield f"{path} must be one of {schema['enum']}"
    elif "anyOf" in schema:
        if all(any(_problems(each, value, path)) for each in schema["anyOf"]):
            yield f"{path} fits none of its types"
    elif actual == "array":
        for index, item in enumerate(value):
            yield from _problems(schema.get("items"), item, f"{path}[{index}]")
    elif actual == "object":
        yield from (
            f"{path}.{key} is missing" for key in schema.get("required", ()) if key not in value
        )
        for key, item in value.items():
            inner = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
            yield from _problems(inner, item, f"{path}.{key}")


def to_json_schema(given: Any) -> Mapping[str, Any]:
    if _is_typed_dict(given):
        return _of_typed_dict(given, ())
    if not isinstance(given, Mapping):
        raise check.wrong_type("input_schema", "a dict or a TypedDict", given)
    if _is_json_schema(given):
        return given
    for name, kind in given.items():
        # This short form makes every argument required, but `int | None` suggests an optional one.
        if get_origin(kind) in _UNIONS and types.NoneType in get_args(kind):
            raise CortexError(f"input_schema: {name!r} is {kind!r}; write a TypedDict for that.")
    properties = {name: _of_type(name, kind, ()) for name, kind in given.items()}
    return _Declared(type="object", properties=properties, required=list(properties))


def _is_json_schema(schema: Mapping[str, Any]) -> bool:
    return (
        isinstance(schema.get("type"), str | list)
        or isinstance(schema.get("properties"), Mapping)
        or not schema.keys().isdisjoint(("$ref", "$schema", "allOf", "anyOf", "oneOf"))
    )


def _is_typed_dict(kind: object) -> bool:
    # `typing.is_typeddict` does not recognise the TypedDict of `typing_extensions`.
    return isinstance(kind, type) and hasattr(kind, "__required_keys__")


def _of_typed_dict(kind: Any, parents: tuple[type, ...]) -> dict[str, Any]:
    if kind in parents:
        raise CortexError(f"input_schema: {kind.__name__} contains itself; write a JSON schema.")
    try:
        hints = get_type_hints(kind, include_extras=True)
    except NameError as error:
        raise CortexError(f"input_schema: cannot read {kind.__name__}: {error}.") from None
    properties, required = {}, []
    for name, hint in hints.items():
        properties[name] = _of_type(name, hint, (*parents, kind))
        # With postponed annotations, `__required_keys__` overlooks `Required` and `NotRequired`.
        markers = _markers(hint)
        if "Required" in markers or (
            name in kind.__required_keys__ and "NotRequired" not in markers
        ):
            required.append(name)
    return _Declared(type="object", properties=properties, required=required)


def _markers(hint: Any) -> list[str]:
    """The names of the wrappers around a field's type, from the outside in."""
    # They are compared by name because `typing_extensions` may have its own copy of each.
    name = getattr(get_origin(hint), "__name__", "")
    if name in ("Annotated", "Required", "NotRequired", "ReadOnly"):
        return [name, *_markers(get_args(hint)[0])]
    return []


def _of_type(name: str, kind: Any, parents: tuple[type, ...]) -> dict[str, Any]:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if isinstance(kind, Mapping):
        return dict(kind)
    if kind is Any:
        return {}
    if _is_typed_dict(kind):
        return _of_typed_dict(kind, parents)
    if _markers(kind):
        schema = _of_type(name, arguments[0], parents)
        notes = [note for note in arguments[1:] if isinstance(note, str)]
        if origin is Annotated and notes:
            schema["description"] = notes[0]
        return schema
    if origin in _UNIONS:
        return _Declared(anyOf=[_of_type(name, each, parents) for each in arguments])
    if origin is Literal:
        first, *others = (_of_type(name, type(value), parents) for value in arguments)
        return _Declared(
            first if all(each == first for each in others) else {}, enum=list(arguments)
        )
    if not isinstance(origin, type) or origin not in _JSON_TYPES:
        raise CortexError(f"input_schema: {name!r} is {kind!r}; write a JSON schema for that.")
    schema = _Declared(type=_JSON_TYPES[origin])
    if arguments and (inner := _of_type(name, arguments[-1], parents)):
        schema["items" if schema["type"] == "array" else "additionalProperties"] = inner
    return schema
