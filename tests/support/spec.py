"""Reads the OpenAPI document with none of the generator's code, to say what each method must do."""

import functools
import json
import keyword
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCUMENT = json.loads((ROOT / "openapi" / "nexus.json").read_text(encoding="utf-8"))
SCHEMAS = DOCUMENT["components"]["schemas"]
TIME = "2025-03-04T05:06:07.080Z"


def snake(name):
    name = name.replace("WhatsApp", "Whatsapp").replace("SharePoint", "Sharepoint")
    name = re.sub("[A-Z]", r"_\g<0>", name).lower()
    return name + "_" * keyword.iskeyword(name)


def resolve(schema):
    if "$ref" in schema:
        return resolve(SCHEMAS[schema["$ref"].rpartition("/")[2]])
    return resolve(schema["allOf"][0]) if "allOf" in schema else schema


def members(schema):
    schema = resolve(schema)
    return [m for one in schema["anyOf"] for m in members(one)] if "anyOf" in schema else [schema]


def sample(schema, *, full, pick=0, rename=str, inside=()):
    """A valid value: with every field, or with the least. `pick` chooses in unions and enums.

    `rename` gets the names of declared fields, and never the keys of a map.
    """
    is_recursion = schema.get("$ref") in inside
    full, inside = full and not is_recursion, (*inside, schema.get("$ref", "inline"))
    part = functools.partial(sample, full=full, pick=pick, rename=rename, inside=inside)
    match resolve(schema):
        case {"anyOf": options}:
            if not full and {"type": "null"} in options:
                return None
            options = [option for option in options if option != {"type": "null"}]
            return part(options[pick % len(options)])
        case {"const": value}:
            return value
        case {"enum": values}:
            return values[pick % len(values)]
        case {"properties": fields} as whole:
            wanted = fields if full else whole.get("required", ())
            on_the_wire = [key for key in wanted if "x-from-envelope" not in fields[key]]
            return {rename(key): part(fields[key]) for key in on_the_wire}
        case {"items": item}:
            return [part(item)] if full else []
        case {"additionalProperties": item}:
            return {"userKey": part(item), "user_key": part(item)} if full else {}
        case {"format": "date-time"}:
            return TIME
        case {"format": "binary"}:
            return b"content"
        case {"pattern": "^data-"}:
            return "data-weather"
        case {"type": kind}:
            return {"string": "x", "integer": 3, "number": 0.5, "boolean": True, "null": None}[kind]
    return {"freeForm": [{"created_at": TIME}]}


class Method:
    """A method of the clients, and its operation."""

    def __init__(self, verb, route, operation, facts):
        self.verb, self.route, self.operation, self.facts = verb.upper(), route, operation, facts
        self.key = f"{self.verb} {route}"
        self.name = ".".join(map(snake, [*facts["resource"].split("."), facts["name"]]))
        self.paging = operation.get("x-paging")
        content = operation["responses"].get("200", {}).get("content", {None: {}})
        ((self.media_type, response),) = content.items()
        schema = response.get("schema", {"type": "null"})
        self.payload = schema.get("properties", {}).get("data", schema)

    def __repr__(self):
        return self.name

    def arguments(self, *, full, pick=0):
        """Positional and keyword arguments, and the JSON body that they must give."""
        args, kwargs, body = [], {}, None
        for parameter in self.operation.get("parameters", ()):
            name, value = parameter["name"], sample(parameter["schema"], full=True, pick=pick)
            if parameter["in"] == "path":
                args += [] if name in self.facts.get("fixedPath", ()) else [value]
            elif name in self.facts["query"] and (full or parameter.get("required")):
                flag = parameter.get("x-flag")
                kwargs |= {snake(flag["argument"]): True} if flag else {snake(name): value}
        if "body" in self.facts:
            schema = SCHEMAS[self.facts["body"]]
            kwargs |= sample(schema, full=full, pick=pick, rename=snake)
            if "application/json" in self.operation["requestBody"]["content"]:
                fields = schema.get("properties", {}).items()
                defaults = {key: field["default"] for key, field in fields if "default" in field}
                body = defaults | sample(schema, full=full, pick=pick)
        if "file" in kwargs:
            kwargs["file_name"] = "rows.csv"
        return args, kwargs, body

    def on(self, client):
        return functools.reduce(getattr, self.name.split("."), client)


METHODS = [
    Method(verb, route, operation, facts)
    for route, item in DOCUMENT["paths"].items()
    for verb, operation in item.items()
    for facts in operation["x-methods"]
    if not facts.get("handWritten")
]
