"""The contract manifest: each route's payload, as source in `nexus.contract._shapes`' terms."""

from __future__ import annotations

from collections.abc import Iterable

from codegen.annotations import literal
from codegen.api import (
    ANY,
    Alias,
    Api,
    Field,
    ListOf,
    Literals,
    MapOf,
    Operation,
    Ref,
    Scalar,
    Schema,
    Type,
    UnionOf,
    mentions,
)

# We infer times and integers from field names. The API promises only a string or a number.
_KINDS = {"time": "string", "integer": "number"}

_WITHOUT_SHAPE = {
    "text": "the response is text",
    "events": "the response is a stream",
    "nothing": "the response has no payload",
    "json": "the route has no published type",
}


def routes(api: Api) -> dict[str, str]:
    """The source of each route's entry, by `VERB /path`."""
    return {f"{op.verb} {op.route}": _payload(op) for op in api.operations}


def shapes(api: Api) -> dict[str, str]:
    """The source of each named shape that a payload can hold."""
    roots = [
        name for op in api.operations if op.response_kind == "json" for name in mentions(op.payload)
    ]
    return {name: _named(api.schemas[name]) for name in sorted(api.reachable(roots))}


def _payload(operation: Operation) -> str:
    if operation.response_kind == "json" and operation.payload != ANY:
        return _shape(operation.payload)
    return f"Unchecked({literal(_WITHOUT_SHAPE[operation.response_kind])})"


def _named(schema: Schema) -> str:
    if isinstance(schema, Alias):
        return _shape(schema.type)
    fields = [field for field in schema.fields if not field.facts.get("x-from-envelope")]
    required = _fields(field for field in fields if field.required)
    optional = _fields(field for field in fields if not field.required)
    return f"Object({required})" if optional == "{}" else f"Object({required}, optional={optional})"


def _fields(fields: Iterable[Field]) -> str:
    return "{" + ", ".join(f"{literal(f.wire)}: {_shape(f.type)}" for f in fields) + "}"


def _shape(type_: Type) -> str:
    match type_:
        case Scalar(kind):
            return _KINDS.get(kind, kind).upper()
        case Literals(values):
            return f"Enum([{', '.join(map(literal, values))}])"
        case Ref(name):
            return literal(name)
        case ListOf(item):
            return f"Array({_shape(item)})"
        case MapOf(item):
            return f"Map({_shape(item)})"
        case UnionOf(members):
            return f"Either([{', '.join(map(_shape, members))}])"
