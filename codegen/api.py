"""The API as the generator sees it: plain data, with every name spelled as in the document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, TypeAlias

from attrs import frozen


class GenerationError(Exception):
    """The document has something that would be left out of the code, or come out wrong."""


@frozen
class Scalar:
    """A type with no parts."""

    kind: Literal["any", "null", "boolean", "integer", "number", "string", "time", "file"]


@frozen
class Literals:
    """One of a few values. A string that ends in `*` stands for all that start like it."""

    values: tuple[str | int | bool, ...]


@frozen
class Ref:
    """A named type."""

    name: str


@frozen
class ListOf:
    """An array."""

    item: Type


@frozen
class MapOf:
    """An object whose keys are data."""

    item: Type


@frozen
class UnionOf:
    """Any one of several types."""

    members: tuple[Type, ...]


Type: TypeAlias = Scalar | Literals | Ref | ListOf | MapOf | UnionOf

ANY = Scalar("any")
NULL = Scalar("null")
FILE = Scalar("file")


@frozen
class Field:
    """A property of an object, or a parameter. `facts` is its own entry in the document."""

    wire: str
    type: Type
    required: bool
    facts: Mapping[str, Any]
    description: str


@frozen
class Object:
    """A named type with fields."""

    name: str
    group: str
    description: str
    fields: tuple[Field, ...]


@frozen
class Alias:
    """A name for another type."""

    name: str
    group: str
    description: str
    type: Type


Schema: TypeAlias = Object | Alias


@frozen
class Operation:
    """A route. `facts` is its entry in the document, for the `x-` keys."""

    verb: str
    route: str
    path: tuple[Field, ...]
    query: tuple[Field, ...]
    is_multipart: bool
    response_kind: Literal["json", "text", "events", "nothing"]
    payload: Type
    facts: Mapping[str, Any]


@frozen
class Api:
    """All of the document. `tags` are its accessors, and `roles` each schema's `x-role`."""

    schemas: Mapping[str, Schema]
    operations: tuple[Operation, ...]
    tags: tuple[Mapping[str, Any], ...]
    roles: Mapping[str, str | None]
    version: str

    def with_role(self, role: Literal["result", "argument"]) -> list[str]:
        """The types that no route mentions, and that are wanted in `role`."""
        return [name for name in self.roles if self.roles[name] == role]

    def reachable(self, names: Iterable[str]) -> set[str]:
        """`names`, and every name that their schemas mention at any depth."""
        found: set[str] = set()
        pending = list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending.extend(mentions(self.schemas[name]))
        return found

    def members(self, type_: Type) -> list[Type]:
        """What `type_` may be, with aliases resolved and nested unions flattened."""
        if isinstance(type_, Ref) and isinstance(alias := self.schemas[type_.name], Alias):
            return self.members(alias.type)
        if isinstance(type_, UnionOf):
            return [leaf for member in type_.members for leaf in self.members(member)]
        return [type_]

    def objects(self, type_: Type) -> list[Object]:
        """The objects among the members of `type_`."""
        schemas = [self.schemas[m.name] for m in self.members(type_) if isinstance(m, Ref)]
        return [schema for schema in schemas if isinstance(schema, Object)]


def mentions(thing: Type | Schema) -> Iterator[str]:
    """The names that `thing` refers to directly."""
    match thing:
        case Ref(name):
            yield name
        case ListOf(inner) | MapOf(inner) | Alias(type=inner):
            yield from mentions(inner)
        case UnionOf(members):
            for member in members:
                yield from mentions(member)
        case Object(fields=fields):
            for field in fields:
                yield from mentions(field.type)


def union(types: Iterable[Type]) -> Type:
    """The simplest type that allows all of `types`: flat, with no repeats, and null last."""
    flat = [m for t in types for m in (t.members if isinstance(t, UnionOf) else (t,))]
    if ANY in flat:
        return ANY
    values = tuple(dict.fromkeys(v for t in flat if isinstance(t, Literals) for v in t.values))
    merged = dict.fromkeys(Literals(values) if isinstance(t, Literals) else t for t in flat)
    members = tuple(sorted(merged, key=lambda member: member == NULL))
    return members[0] if len(members) == 1 else UnionOf(members)
