"""The failures and payloads that a test has put in the way of a route."""

from __future__ import annotations

import json
from typing import Any

import attrs

from nexus.testing._server.messages import Answer, success
from nexus.testing._server.routes import Route
from nexus.testing._server.turns import event


@attrs.define
class Cue:
    """Answers for one route. Each is used once, but for the last, which is used `times`."""

    route: Route
    parameters: list[str]
    answers: list[Answer]
    times: float

    def covers(self, route: Route, parameters: list[str]) -> bool:
        """Whether this cue has an answer left for that request."""
        return (
            route is self.route
            and self.times > 0
            and all(
                own in ("{}", given) for own, given in zip(self.parameters, parameters, strict=True)
            )
        )

    def take(self) -> Answer:
        """The next answer."""
        if len(self.answers) > 1:
            return self.answers.pop(0)
        self.times -= 1
        return self.answers[0]


def cued(cues: list[Cue], route: Route, parameters: list[str]) -> Answer | None:
    """The answer of the first cue that covers a request."""
    return next((cue.take() for cue in cues if cue.covers(route, parameters)), None)


def deliver(route: Route, payload: Any) -> Answer:
    """A payload, wrapped as its route wraps one."""
    if route.media_type is None:
        if payload is not None:
            raise TypeError(f"{route.name} answers with no content: its only payload is None.")
        return Answer("", status=204)
    if route.bare:
        return Answer(json.dumps(payload))
    if route.media_type == "application/json":
        keys = payload.keys() if isinstance(payload, dict) else set()
        if keys >= {"success", "data"} or (route.meta and keys == {"data", "meta"}):
            return Answer({"success": True, **payload})  # it brings its own envelope
        return success(payload)
    if route.media_type == "text/event-stream":
        if not isinstance(payload, list):
            raise TypeError(f"{route.name} answers with events: give each payload as a list.")
        return Answer("".join(map(event, payload)), media_type=route.media_type)
    if not isinstance(payload, str):
        raise TypeError(f"{route.name} answers with text: give each payload as a string.")
    return Answer(payload, media_type=route.media_type)
