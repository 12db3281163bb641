"""The failures and payloads that a test puts in place of a route's own response."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import attrs

from nexus.testing._server.messages import OutgoingResponse, ReceivedRequest, success
from nexus.testing._server.routes import ServedRoute
from nexus.testing._server.turns import event

_Item = TypeVar("_Item")

PayloadSource = OutgoingResponse | Callable[[ReceivedRequest], object]


@attrs.frozen
class PlannedFailure:
    """An error response. With `after`, the request is carried out first."""

    response: OutgoingResponse
    after: bool


@attrs.define
class Override(Generic[_Item]):
    """Items for one route. Each is used once, except the last, which is used `times` times.

    Attributes:
        parameters: The path parameters that a request must have; `{}` matches any value.
    """

    route: ServedRoute
    parameters: list[str]
    items: deque[_Item]
    times: float

    def covers(self, route: ServedRoute, parameters: list[str]) -> bool:
        """Whether this override applies to that request."""
        return route is self.route and all(
            own in ("{}", given) for own, given in zip(self.parameters, parameters, strict=True)
        )


def take(
    overrides: list[Override[_Item]], route: ServedRoute, parameters: list[str]
) -> _Item | None:
    """The next item of the first override that covers a request. A spent override is removed."""
    for index, override in enumerate(overrides):
        if override.covers(route, parameters):
            if len(override.items) > 1:
                return override.items.popleft()
            override.times -= 1
            if not override.times:
                del overrides[index]
            return override.items[0]
    return None


def wrap(route: ServedRoute, payload: Any) -> OutgoingResponse:
    """The response that carries a payload, in the format of its route."""
    if route.media_type is None:
        if payload is not None:
            raise TypeError(f"{route.name} responds with no content: its only payload is None.")
        return OutgoingResponse("", status=204)
    if route.bare:
        return OutgoingResponse(json.dumps(payload))
    if route.media_type == "application/json":
        keys = payload.keys() if isinstance(payload, dict) else set()
        if keys >= {"success", "data"} or (route.meta and keys == {"data", "meta"}):
            return OutgoingResponse({"success": True, **payload})  # it has its own envelope
        return success(payload)
    if route.media_type == "text/event-stream":
        if not isinstance(payload, list):
            raise TypeError(f"{route.name} responds with events: give each payload as a list.")
        return OutgoingResponse("".join(map(event, payload)), media_type=route.media_type)
    if not isinstance(payload, str):
        raise TypeError(f"{route.name} responds with text: give each payload as a string.")
    return OutgoingResponse(payload, media_type=route.media_type)
