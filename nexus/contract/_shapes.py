"""The types that a contract is written in: the shapes that JSON can have, and the contract itself.

Shapes are immutable and hold no logic. `_check` compares a payload with them.
"""

from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias


class Kind(enum.Enum):
    """Any value of one of JSON's kinds."""

    ANY = "anything"
    NULL = "null"
    BOOLEAN = "a boolean"
    NUMBER = "a number"
    STRING = "a string"
    ARRAY = "an array"
    OBJECT = "an object"


ANY, NULL, BOOLEAN, NUMBER, STRING = Kind.ANY, Kind.NULL, Kind.BOOLEAN, Kind.NUMBER, Kind.STRING


class Enum(NamedTuple):
    """One of a few values, all of one kind."""

    values: Sequence[str | int | bool]


class Array(NamedTuple):
    """An array whose items all have one shape."""

    item: Shape


class Map(NamedTuple):
    """An object whose keys are data, and whose values all have one shape."""

    item: Shape


class Object(NamedTuple):
    """An object with these fields. It may have more."""

    required: Mapping[str, Shape]
    optional: Mapping[str, Shape] = {}


class Either(NamedTuple):
    """Any one of several shapes."""

    members: Sequence[Shape]


Shape: TypeAlias = Kind | Enum | Array | Map | Object | Either | str
"""A string names one of the contract's `shapes`."""


class Unchecked(NamedTuple):
    """Stands for the shape of a route that has none, and gives the reason."""

    reason: str


class ResponseContract:
    """The shape of each route's payload, as one version of the API publishes it.

    Attributes:
        routes: Each payload's shape, by verb and route: `GET /agents/{agentId}`.
        shapes: The shapes that have names.
    """

    def __init__(
        self, *, routes: Mapping[str, Shape | Unchecked], shapes: Mapping[str, Shape]
    ) -> None:
        self.routes = routes
        self.shapes = shapes
        self._templates: dict[tuple[str, int], list[tuple[str, list[str]]]] = {}
        # "{" sorts after every letter, so `/tools/search` comes before `/tools/{id}`.
        for route in sorted(routes):
            method, _, template = route.partition(" ")
            segments = template.split("/")
            self._templates.setdefault((method, len(segments)), []).append((route, segments))

    def __repr__(self) -> str:
        return f"<ResponseContract of {len(self.routes)} routes>"

    def match(self, method: str, path: str) -> str | None:
        """The key in `routes` for a request, such as `GET` and `/agents/a1`, if there is one."""
        segments = path.partition("?")[0].rstrip("/").split("/")
        for route, template in self._templates.get((method, len(segments)), ()):
            pairs = zip(template, segments, strict=True)
            if all(expected == given or expected.startswith("{") for expected, given in pairs):
                return route
        return None
