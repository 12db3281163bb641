"""The API's routes, from the file that `make generate` derives from the OpenAPI document.

A route is identified by its shape: the verb and the path, with `{}` for each parameter. The table
is read once for each process and shared by every server, so nothing may change it.
"""

from __future__ import annotations

import difflib
import functools
import json
import re
from collections.abc import Callable
from importlib import resources
from typing import Any, TypeVar
from urllib.parse import unquote

import attrs

from nexus.testing._server.messages import JsonObject

PREFIX = "/api/public/v1"
WEBHOOKS = "/webhooks/"  # outside the API: it has no prefix, and is not in the OpenAPI document
HANDLERS: dict[str, Callable[..., Any]] = {}  # by shape

_PARAMETER = re.compile(r"\{[^/{}]*\}|(?<=/):[^/]+")
_Handler = TypeVar("_Handler", bound=Callable[..., Any])


@attrs.frozen
class ServedRoute:
    """One route: what it takes, and what it sends if it keeps no state.

    Attributes:
        name: As the API spells it: `GET /agents/{agentId}`.
        credential: `"key"`, `"token"` or `None`.
        query, json, form: The rules for each part of a request.
        media_type: That of the response; `None` for a 204.
        bare: Whether a JSON response has no envelope.
        sample: The payload, the text, or for an event stream its events.
        meta: Whether the envelope has `meta`, which describes a page.
        items: The sample's field that holds a page's items, if it is not the list itself.
        echo: The sample's fields that repeat a path parameter (its index) or a body field.
    """

    name: str
    credential: str | None = "key"
    query: JsonObject | None = None
    json: JsonObject | None = None
    form: JsonObject | None = None
    media_type: str | None = "application/json"
    bare: bool = False
    sample: Any = None
    meta: bool = False
    items: str | None = None
    echo: dict[str, int | str] = attrs.Factory(dict)

    @functools.cached_property
    def shape(self) -> str:
        return _PARAMETER.sub("{}", self.name)


def handles(route: str) -> Callable[[_Handler], _Handler]:
    """Register the function that serves a route. It takes `(state, request, *path_parameters)`."""

    def register(handler: _Handler) -> _Handler:
        HANDLERS[_PARAMETER.sub("{}", route)] = handler
        return handler

    return register


class RouteTable:
    """Every route, and the named rules that they refer to."""

    def __init__(self, document: JsonObject) -> None:
        self.rules: dict[str, JsonObject] = document["rules"]
        self.routes = {
            name: ServedRoute(name, **facts) for name, facts in document["routes"].items()
        }
        webhook = ServedRoute(f"POST {WEBHOOKS}{{id}}", credential=None, bare=True)
        self.routes[webhook.name] = webhook
        self._by_length: dict[tuple[str, int], list[tuple[list[str], ServedRoute]]] = {}
        # "{" sorts after every letter, so `/tools/search` is tried before `/tools/{}`.
        for route in sorted(self.routes.values(), key=lambda route: route.shape):
            method, path = route.shape.split(" ")
            segments = path.split("/")
            self._by_length.setdefault((method, len(segments)), []).append((segments, route))

    def match(self, method: str, path: str) -> tuple[ServedRoute, list[str]] | None:
        """The route of a percent-encoded path, and its decoded parameters."""
        given = path.split("/")
        for segments, route in self._by_length.get((method, len(given)), ()):
            pairs = list(zip(segments, given, strict=True))
            if all(value if wanted == "{}" else value == wanted for wanted, value in pairs):
                return route, [unquote(value) for wanted, value in pairs if wanted == "{}"]
        return None

    def named(self, name: str) -> tuple[ServedRoute, list[str]]:
        """The route that a test names, and its parameters: `{}` stands for any value."""
        if not isinstance(name, str):
            raise TypeError(f"A route is a string such as 'GET /agents/{{id}}', not {name!r}.")
        method, _, path = _PARAMETER.sub("{}", name.strip()).partition(" ")
        found = self.match(method.upper(), path.strip().removeprefix(PREFIX).removesuffix("/"))
        if found is None:
            by_shape = {route.shape: route.name for route in self.routes.values()}
            (nearest,) = difflib.get_close_matches(f"{method} {path}", by_shape, n=1, cutoff=0)
            raise ValueError(f"The API has no route {name!r}. Did you mean {by_shape[nearest]!r}?")
        return found


@functools.cache
def table() -> RouteTable:
    """The one table of this process."""
    return RouteTable(json.loads(resources.files(__package__).joinpath("routes.json").read_bytes()))
