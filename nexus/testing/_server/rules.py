"""Refuses a request that the API's types rule out.

A rule is the small part of JSON Schema that `routes.json` uses: `$ref`, `anyOf`, `enum`, `type`,
`required`, `properties`, `additionalProperties` and `items`. A key that no rule names is let
through, since only the chat route is known to refuse one.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from nexus.testing._server.messages import JsonObject, ReceivedFile, ReceivedRequest, invalid
from nexus.testing._server.routes import Route, table

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
    "file": (ReceivedFile,),
}


def check(route: Route, request: ReceivedRequest) -> None:
    """Raise a 400 that names each fault of the request."""
    faults: list[str] = []
    if route.query:
        last_values = {key: values[-1] for key, values in request.query.items()}
        faults += _faults(last_values, route.query, "query")
    if route.json:
        faults += _faults({} if request.json is None else request.json, route.json, "body")
    if route.form:
        parts = request.form | {file.field: file for file in request.files}
        faults += _faults(parts, route.form, "form")
    if faults:
        raise invalid("; ".join(faults[:10]))


def _faults(value: Any, rule: JsonObject, at: str) -> Iterator[str]:
    if "$ref" in rule:
        yield from _faults(value, table().rules[rule["$ref"]], at)
    elif "anyOf" in rule:
        # The member with the fewest faults is most likely the one that was meant.
        members = [
            member for member in rule["anyOf"] if value is None or member.get("type") != "null"
        ]
        yield from min((list(_faults(value, member, at)) for member in members), key=len)
    elif "enum" in rule and value not in rule["enum"]:
        yield f"{at} must be one of {json.dumps(rule['enum'])}"
    elif "type" in rule and type(value) not in _TYPES[rule["type"]]:
        yield f"{at} must be of type {rule['type']}"
    elif isinstance(value, list) and "items" in rule:
        for index, item in enumerate(value):
            yield from _faults(item, rule["items"], f"{at}[{index}]")
    elif isinstance(value, dict):
        yield from (
            f"{at}.{key} is required" for key in rule.get("required", ()) if key not in value
        )
        for key, item in value.items():
            if inner := rule.get("properties", {}).get(key, rule.get("additionalProperties")):
                yield from _faults(item, inner, f"{at}.{key}")
