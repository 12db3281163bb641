"""The modules of `nexus.models` and `nexus.params`: one for each group, loaded separately."""

from __future__ import annotations

import graphlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from attrs import Factory, define, frozen

from codegen import names
from codegen.annotations import Arguments, home, literal, result, result_imports
from codegen.api import Alias, Api, Field, GenerationError, Schema, mentions
from codegen.methods import page_item

# Hand-written behaviour that a result has besides its fields: the module and name of its base.
_BASES = {
    "AnalyticsQueryResult": ("nexus._core.query_result", "QueryResult"),
    "AnalyticsStructuredQueryResult": ("nexus._core.query_result", "QueryResult"),
}

_MAX_USES = 3


@frozen
class Attribute:
    """A field of a model, or a key of a parameter dict. `source` is the line that declares it."""

    name: str
    annotation: str
    source: str
    description: str
    is_required_key: bool = False


@frozen
class Definition:
    """A class, with its `base` and `attributes`, or else an alias for `value`.

    Attributes:
        doc: The paragraphs of its docstring. An empty one is left out.
        items: The attribute that holds the items of a paged result.
    """

    name: str
    doc: tuple[str, ...]
    base: str | None = None
    attributes: tuple[Attribute, ...] = ()
    value: str | None = None
    items: str | None = None


@define
class Module:
    """A module of types, each after those that it mentions."""

    group: str
    definitions: list[Definition] = Factory(list)
    imports: set[tuple[str, str]] = Factory(set)


class Definitions:
    """Works out which schemas are results and which are arguments, and defines each."""

    def __init__(self, api: Api) -> None:
        self.api, self.arguments = api, Arguments(api)
        self.returned_by: dict[str, list[str]] = defaultdict(list)
        self.taken_by: dict[str, list[str]] = defaultdict(list)
        self.bases = dict(_BASES)
        self.items: dict[str, str] = {}  # the attribute that holds each paged result's items
        self.mentioned_in: dict[str, set[str]] = defaultdict(set)
        for schema in api.schemas.values():
            for name in set(mentions(schema)) - {schema.name}:
                self.mentioned_in[name].add(schema.name)
        for operation in api.operations:
            for facts in operation.facts["x-methods"]:
                method = f"{names.accessor(facts['resource'])}.{names.snake(facts['name'])}"
                parameters = [n for f in operation.path + operation.query for n in mentions(f.type)]
                for name in mentions(operation.payload):
                    self.returned_by[name].append(method)
                for name in filter(None, [facts.get("body"), facts.get("queryType"), *parameters]):
                    self.taken_by[name].append(method)
            for facts in operation.facts.get("x-waiters", ()):
                if "result" in facts:
                    waiter = f"{names.accessor(facts['resource'])}.{facts['name']}"
                    self.returned_by[facts["result"]].append(waiter)
            if operation.response_kind == "events":
                for event in api.objects(operation.payload):
                    self.bases[event.name] = ("nexus._core.model", "TypedEvent")
            elif "items" in operation.facts.get("x-paging", ()):
                (page,) = api.objects(operation.payload)
                item = result(page_item(api, operation))
                self.bases[page.name] = ("nexus._core.paging.page", f"Paged[{item}]")
                self.items[page.name] = names.snake(operation.facts["x-paging"]["items"])

        taken = api.reachable([*self.taken_by, *api.with_role("argument")])
        self.params = {name for name in taken if not self.arguments.is_shared(name)}
        enums = {n for n in api.schemas if self.arguments.is_shared(n)}
        if gone := _BASES.keys() - api.schemas.keys():
            raise GenerationError(f"The hand-written code needs {sorted(gone)}, which are gone.")
        self.results = api.reachable([*self.returned_by, *api.with_role("result"), *enums])

    def models(self) -> dict[str, Module]:
        """The modules of `nexus.models`, by name."""
        modules: dict[str, Module] = {}
        for schema in self._in_order(self.results):
            module = modules.setdefault(home(self.api, schema.name, "models"), Module(schema.group))
            module.imports |= result_imports(self.api, mentions(schema))
            parts = self._parents(schema, self.results)
            doc = _doc(
                {
                    "Returned by": self.returned_by[schema.name],
                    "Part of": parts
                    or map(self.arguments.name, self._parents(schema, self.params)),
                    "Taken by": self.taken_by[schema.name],
                },
                schema,
            )
            if isinstance(schema, Alias):
                module.definitions.append(Definition(schema.name, doc, value=result(schema.type)))
                continue
            source, base = self.bases.get(schema.name, ("nexus._core.model", "Model"))
            module.imports.add((source, base.partition("[")[0]))
            names.distinct(["to_dict", *(names.snake(f.wire) for f in schema.fields)], schema.name)
            attributes, items = tuple(map(_attribute, schema.fields)), self.items.get(schema.name)
            module.definitions.append(Definition(schema.name, doc, base, attributes, items=items))
        return _checked(modules)

    def parameters(self) -> dict[str, Module]:
        """The modules of `nexus.params`, by name."""
        modules: dict[str, Module] = {}
        undefined = set(self.params)
        for schema in self._in_order(self.params):
            module = modules.setdefault(home(self.api, schema.name, "params"), Module(schema.group))
            module.imports |= self.arguments.imports(mentions(schema))
            parents = [names.param(parent) for parent in self._parents(schema, self.params)]
            doc = _doc({"Arguments of": self.taken_by[schema.name], "Part of": parents}, schema)
            name = names.param(schema.name)
            if isinstance(schema, Alias):
                value = " | ".join(self.arguments.options(schema.type, models=False))
                module.definitions.append(Definition(name, doc, value=value))
            else:
                names.distinct([names.snake(field.wire) for field in schema.fields], schema.name)
                keys = tuple(self._key(field, undefined) for field in schema.fields)
                module.definitions.append(Definition(name, doc, "TypedDict", keys))
            undefined.remove(schema.name)
        return _checked(modules)

    def _key(self, field: Field, undefined: set[str]) -> Attribute:
        # `TypedDict` cannot see `NotRequired` inside a string, so annotations are real expressions
        # here. Only a type that is not defined yet is quoted.
        name, annotation = names.snake(field.wire), self.arguments.annotation(field.type)
        source = literal(annotation) if undefined.intersection(mentions(field.type)) else annotation
        if name != field.wire:
            source = f"Annotated[{source}, Wire({literal(field.wire)})]"
        if not field.required:
            source = f"NotRequired[{source}]"
        return Attribute(name, annotation, f"{name}: {source}", field.description, field.required)

    def _in_order(self, wanted: set[str]) -> Iterator[Schema]:
        pending = set(wanted)

        def visit(name: str) -> Iterator[Schema]:
            if name in pending:
                pending.remove(name)
                for mentioned in mentions(self.api.schemas[name]):
                    yield from visit(mentioned)
                yield self.api.schemas[name]

        for name in sorted(wanted):
            yield from visit(name)

    def _parents(self, schema: Schema, among: set[str]) -> list[str]:
        return sorted(self.mentioned_in[schema.name] & among)


def _attribute(field: Field) -> Attribute:
    name, annotation = names.snake(field.wire), result(field.type)
    if not field.required and annotation != "Any" and not annotation.endswith("None"):
        annotation += " | None"
    if name != field.wire:
        value = f" = wire({literal(field.wire)}{'' if field.required else ', default=None'})"
    else:
        value = "" if field.required else " = None"
    return Attribute(name, annotation, f"{name}: {annotation}{value}", field.description)


def _doc(uses: Mapping[str, Iterable[str]], schema: Schema) -> tuple[str, str]:
    """A type's description, and where it is used, from the first of `uses` that is not empty."""
    for phrase, users in uses.items():
        if found := [f"`{user}`" for user in dict.fromkeys(users)]:
            more = " and others" if len(found) > _MAX_USES else ""
            return schema.description, f"{phrase} {', '.join(found[:_MAX_USES])}{more}."
    return schema.description, f"The official `{schema.name}`."


def _checked(modules: dict[str, Module]) -> dict[str, Module]:
    """Drop each module's imports of itself, and refuse a cycle, which would fail for users."""
    for name, module in modules.items():
        module.imports = {entry for entry in module.imports if entry[0] != name}
    graph = {name: {source for source, _ in module.imports} for name, module in modules.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        raise GenerationError(f"These modules import each other: {error.args[1]}.") from None
    return modules
