"""Rejects a request that breaks the API's types or limits.

A rule is the small part of JSON Schema that `routes.json` uses: `$ref`, `anyOf`, `enum`, `type`,
`required`, `properties`, `additionalProperties` and `items`. A key that no rule names is
accepted, because only the chat route is known to reject one.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from nexus.testing._server import listing
from nexus.testing._server.messages import JsonObject, ReceivedFile, ReceivedRequest, invalid
from nexus.testing._server.routes import ServedRoute, table

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
    "file": (ReceivedFile,),
}
# The largest `limit` that a route takes, by the first pattern that matches its shape.
_MAX_LIMITS = {
    re.compile(r"GET /cue/transcripts/export"): math.inf,
    re.compile(r"GET /track|GET /workspaces/\{\}/search"): 200,
    re.compile(r"GET .*/(phone-numbers/available|chat/messages)$"): 50,
    re.compile(r""): 100,
}


def check(route: ServedRoute, request: ReceivedRequest) -> None:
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
    _reject(faults)
    if "limit" in request.query:
        most = next(most for pattern, most in _MAX_LIMITS.items() if pattern.match(route.shape))
        listing.number(request, "limit", default=1, least=1, most=most)


def check_value(value: object, rule_name: str, *, at: str) -> None:
    """Raise a 400 unless a value fits one of the table's named rules."""
    _reject(list(_faults(value, table().rules[rule_name], at)))


def allowed_values(rule_name: str) -> list[str]:
    """The members of one of the API's enums."""
    return list(table().rules[rule_name]["enum"])


def check_length(
    body: JsonObject, *fields: str, least: int = 1, most: float = math.inf, at: str = "body"
) -> None:
    """Raise a 400 if one of these text fields was sent and is empty or too long."""
    for field in fields:
        if field in body and len(body[field]) < least:
            raise invalid(f"{at}.{field} must not be empty")
        if field in body and len(body[field]) > most:
            raise invalid(f"{at}.{field} must have at most {most} characters")


def count(body: JsonObject, field: str, *, default: int, most: float = math.inf) -> int:
    """A field of a body that must be a whole number, at least 1."""
    value = body.get(field, default)
    if value % 1 or not 1 <= value <= most:
        bounds = "at least 1" if most == math.inf else f"from 1 to {most}"
        raise invalid(f"body.{field} must be a whole number, {bounds}")
    return int(value)


def _reject(faults: list[str]) -> None:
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
