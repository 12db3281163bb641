"""Types as Python source, in their two roles: as results and as arguments."""

from __future__ import annotations

import json
from collections.abc import Iterable

from attrs import frozen

from codegen import names
from codegen.api import (
    Api,
    ListOf,
    Literals,
    MapOf,
    Object,
    Ref,
    Scalar,
    Type,
    UnionOf,
)

_SCALARS = {
    "any": "Any",
    "null": "None",
    "boolean": "bool",
    "integer": "int",
    "number": "float",
    "string": "str",
    "time": "datetime",
    "file": "FileInput",
}


def literal(value: object) -> str:
    """`value` as source."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def result(type_: Type) -> str:
    """`type_` as the annotation of something that the server sent."""
    match type_:
        case Scalar(kind):
            return _SCALARS[kind]
        case Literals(values):
            return f"Literal[{', '.join(map(literal, values))}]"
        case Ref(name):
            return name
        case ListOf(item):
            return f"list[{result(item)}]"
        case MapOf(item):
            return f"dict[str, {result(item)}]"
        case UnionOf(members):
            return " | ".join(map(result, members))


@frozen
class Arguments:
    """Writes types as arguments. One that is the same in a result, such as an enum, is shared."""

    api: Api

    def annotation(self, type_: Type) -> str:
        """`type_` as the annotation of something that the user passes."""
        return " | ".join(self.options(type_))

    def options(self, type_: Type, *, models: bool = True) -> list[str]:
        """The members of that annotation. With `models`, a result can stand for an object."""
        match type_:
            case Scalar("time"):
                return ["str", "datetime"]
            case Ref(name):
                takes_model = models and self.api.objects(type_)
                return [self.name(name), "Model"] if takes_model else [self.name(name)]
            case ListOf(item):
                return [f"Sequence[{self.annotation(item)}]"]
            case MapOf(item):
                return [f"Mapping[str, {self.annotation(item)}]"]
            case UnionOf(members):
                found = [o for member in members for o in self.options(member, models=models)]
                return sorted(dict.fromkeys(found), key=lambda o: (o == "None", o == "Model"))
        return [result(type_)]

    def name(self, schema: str) -> str:
        """The name of `schema` as an argument."""
        return schema if self.is_shared(schema) else names.param(schema)

    def is_shared(self, schema: str) -> bool:
        """Whether arguments use the type from `nexus.models`, since theirs would be the same."""
        return not isinstance(self.api.schemas[schema], Object) and all(
            isinstance(member, Literals | Scalar) and member != Scalar("time")
            for member in self.api.members(Ref(schema))
        )

    def imports(self, schemas: Iterable[str]) -> set[tuple[str, str]]:
        """The module and name to import for each of `schemas`."""
        return {
            (home(self.api, name, "models" if self.is_shared(name) else "params"), self.name(name))
            for name in schemas
        }


def result_imports(api: Api, schemas: Iterable[str]) -> set[tuple[str, str]]:
    """The module and name to import for each of `schemas`, as a result."""
    return {(home(api, name, "models"), name) for name in schemas}


def home(api: Api, schema: str, package: str) -> str:
    """The module of `nexus.<package>` that defines `schema`."""
    return f"nexus.{package}.{names.group_module(api.schemas[schema].group)}"
