"""The OpenAPI document to an `Api`, through openapi-python-client's parser.

The parser validates the document, resolves its references and types every field, parameter and
response. Its API is unstable, so no other module imports it. It skips what it cannot read, with a
warning, which this module turns into an error. It also drops the order of fields and the `x-` keys,
so those are read from the document itself.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from openapi_python_client.config import Config, ConfigFile, MetaType
from openapi_python_client.parser import GeneratorData
from openapi_python_client.parser.errors import GeneratorError
from openapi_python_client.parser.openapi import Endpoint
from openapi_python_client.parser.properties import AnyProperty, LiteralEnumProperty, ModelProperty
from openapi_python_client.parser.properties.boolean import BooleanProperty
from openapi_python_client.parser.properties.const import ConstProperty
from openapi_python_client.parser.properties.datetime import DateTimeProperty
from openapi_python_client.parser.properties.file import FileProperty
from openapi_python_client.parser.properties.float import FloatProperty
from openapi_python_client.parser.properties.int import IntProperty
from openapi_python_client.parser.properties.list_property import ListProperty
from openapi_python_client.parser.properties.none import NoneProperty
from openapi_python_client.parser.properties.protocol import PropertyProtocol
from openapi_python_client.parser.properties.string import StringProperty
from openapi_python_client.parser.properties.union import UnionProperty

from codegen.api import (
    ANY,
    FILE,
    NULL,
    Alias,
    Api,
    Field,
    GenerationError,
    ListOf,
    Literals,
    MapOf,
    Object,
    Operation,
    Ref,
    Scalar,
    Schema,
    Type,
    union,
)

_SCALARS: Mapping[type, Scalar] = {
    AnyProperty: ANY,
    NoneProperty: NULL,
    BooleanProperty: Scalar("boolean"),
    IntProperty: Scalar("integer"),
    FloatProperty: Scalar("number"),
    StringProperty: Scalar("string"),
    DateTimeProperty: Scalar("time"),
    FileProperty: FILE,
}

# A suffix for each component's title, so that no name which the parser invents can equal ours.
_TITLE_END = " component"


def parse(document: Mapping[str, Any]) -> Api:
    """Read all of `document`, or raise `GenerationError`."""
    return _Reader(document).read()


class _Reader:
    def __init__(self, document: Mapping[str, Any]) -> None:
        self.document = document
        self.parsed = _run_parser(_for_the_parser(document))
        self.enums = {frozenset(values): tuple(values) for values in _enums(document)}

    def read(self) -> Api:
        models = {_component(model): model for model in self.parsed.models}
        endpoints = {
            (endpoint.method, endpoint.summary.get_untrusted_value()): endpoint
            for collection in self.parsed.endpoint_collections_by_tag.values()
            for endpoint in collection.endpoints
        }
        components = self.document["components"]["schemas"]
        routes = [(verb, route) for route, item in self.document["paths"].items() for verb in item]
        dropped = [*(components.keys() - models.keys()), *(set(routes) - endpoints.keys())]
        if dropped:
            raise GenerationError(f"The parser dropped {dropped}.")
        return Api(
            {name: self.schema(name, models[name], facts) for name, facts in components.items()},
            tuple(self.operation(verb, route, endpoints[verb, route]) for verb, route in routes),
            tuple(tag for tag in self.document["tags"] if "x-class" in tag),
            {name: facts.get("x-role") for name, facts in components.items()},
            self.document["info"]["version"],
        )

    def schema(self, name: str, model: ModelProperty, facts: Mapping[str, Any]) -> Schema:
        common = name, facts["x-group"], facts.get("description", "")
        if "properties" not in facts:
            return Alias(*common, self.type(_properties(model)[0]))
        return Object(*common, self.fields(_properties(model), facts["properties"]))

    def fields(
        self, properties: Sequence[PropertyProtocol], facts: Mapping[str, Any]
    ) -> tuple[Field, ...]:
        by_name = {prop.name.get_untrusted_value(): prop for prop in properties}
        fields = []
        for wire, entry in facts.items():
            # The client fills in what comes from the envelope, so that is always there.
            required = by_name[wire].required or "x-from-envelope" in entry
            description = entry.get("description", "")
            fields.append(Field(wire, self.type(by_name[wire]), required, entry, description))
        return tuple(fields)

    def operation(self, verb: str, route: str, endpoint: Endpoint) -> Operation:
        facts = self.document["paths"][route][verb]

        def parameters(place: str) -> dict[str, Any]:
            return {p["name"]: p for p in facts.get("parameters", ()) if p["in"] == place}

        request = {
            "verb": verb.upper(),
            "route": route,
            "path": self.fields(endpoint.path_parameters, parameters("path")),
            "query": self.fields(endpoint.query_parameters, parameters("query")),
            "is_multipart": any(b.content_type == "multipart/form-data" for b in endpoint.bodies),
            "facts": facts,
        }
        return Operation(**request, **self.response(endpoint, facts))

    def response(self, endpoint: Endpoint, facts: Mapping[str, Any]) -> dict[str, Any]:
        content = facts["responses"].get("200", {}).get("content", {})
        prop: PropertyProtocol = endpoint.responses.patterns[0].prop
        if not content:
            return {"response_kind": "nothing", "payload": NULL}
        if "text/event-stream" in content:
            return {"response_kind": "events", "payload": self.type(prop)}
        if "application/json" not in content:
            return {"response_kind": "text", "payload": Scalar("string")}
        if isinstance(prop, ModelProperty) and not content["application/json"].get("x-bare"):
            prop = next(field for field in _properties(prop) if field.name == "data")
        return {"response_kind": "json", "payload": self.type(prop)}

    def type(self, prop: PropertyProtocol) -> Type:
        match prop:
            case ModelProperty() if name := _component(prop):
                return Ref(name)
            case ModelProperty() if not prop.data.properties and prop.additional_properties:
                return MapOf(self.type(prop.additional_properties))
            case ListProperty():
                return ListOf(self.type(prop.inner_property))
            case UnionProperty():
                return union(self.type(member) for member in prop.inner_properties)
            case LiteralEnumProperty():
                values = frozenset(_trusted(value) for value in prop.values)
                return Literals(self.enums[values])
            case ConstProperty():
                return Literals((_trusted(prop.value.raw_value),))
            case _ if type(prop) in _SCALARS:
                return _SCALARS[type(prop)]
        name = prop.name.get_untrusted_value()
        raise GenerationError(f"No Python type for {name!r}, an unnamed {type(prop).__name__}.")


def _run_parser(document: dict[str, Any]) -> GeneratorData:
    options = ConfigFile(
        literal_enums=True,
        content_type_overrides={
            "application/x-ndjson": "text/plain",
            "text/event-stream": "application/json",
        },
    )
    config = Config.from_sources(options, MetaType.NONE, Path(), "utf-8", False, None)
    parsed = GeneratorData.from_dict(document, config=config)
    errors: list[GeneratorError]
    if isinstance(parsed, GeneratorError):
        errors = [parsed]
    else:
        collections = parsed.endpoint_collections_by_tag.values()
        errors = [*parsed.errors, *(error for c in collections for error in c.parse_errors)]
        if not errors:
            return parsed
    raise GenerationError("\n".join(f"{e.header.strip()} {e.detail}" for e in errors))


def _for_the_parser(document: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `document` in which the parser keeps the names that it would otherwise lose."""
    copy: dict[str, Any] = _with_wildcards(document)
    components = copy["components"]["schemas"]
    for name, schema in components.items():
        if "properties" not in schema:  # an alias is inlined, unless it is boxed in an object
            aliased = schema["allOf"][0] if "allOf" in schema else schema
            schema = {"type": "object", "properties": {"aliased": aliased}}
        components[name] = {**schema, "title": name + _TITLE_END}
    for route, item in copy["paths"].items():
        for operation in item.values():
            operation["summary"] = route  # the parser respells paths and operation ids
    return copy


def _with_wildcards(node: Any) -> Any:
    """A copy with each `^prefix` pattern as the constant `prefix*`: the parser drops patterns."""
    if isinstance(node, list):
        return [_with_wildcards(item) for item in node]
    if not isinstance(node, Mapping):
        return node
    if node.get("type") == "string" and node.get("pattern", "").startswith("^"):
        return {"const": node["pattern"][1:] + "*"}
    return {key: _with_wildcards(value) for key, value in node.items()}


def _enums(node: Any) -> Iterator[list[Any]]:
    if isinstance(node, Mapping):
        if isinstance(node.get("enum"), list):
            yield node["enum"]
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from _enums(item)


def _component(model: ModelProperty) -> str | None:
    title = model.data.title.get_untrusted_value() if model.data.title else ""
    return title.removesuffix(_TITLE_END) if title.endswith(_TITLE_END) else None


def _properties(model: ModelProperty) -> list[PropertyProtocol]:
    return [*(model.required_properties or ()), *(model.optional_properties or ())]


def _trusted(value: Any) -> Any:
    return value.get_untrusted_value() if hasattr(value, "get_untrusted_value") else value
