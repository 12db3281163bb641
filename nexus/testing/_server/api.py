"""Decides the answer to a request, with no I/O.

The order is: a scripted failure, the credential, the request's types, a scripted payload, and then
the route's own handler or its sample.
"""

from __future__ import annotations

import threading

from nexus.testing._server import (
    agents,
    catalogue,
    chat,
    deployments,
    folders,
    rules,
    samples,
    versions,
)
from nexus.testing._server.messages import Answer, ReceivedRequest, Refusal, not_found, success
from nexus.testing._server.routes import Route, table
from nexus.testing._server.script import Cue, cued
from nexus.testing._server.state import State
from nexus.testing._server.turns import TurnStream

API_KEY = "nxs_local_key"
DEPLOYMENT_ID = "00000000-0000-4000-8000-0000000000de"

_HANDLERS = {
    shape: handler
    for module in (agents, versions, folders, catalogue, deployments, chat)
    for shape, handler in module.handles.items()
}


class Api:
    """One server's state and script. Whoever touches either holds `lock`."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.state = State()
        self.requests: list[ReceivedRequest] = []
        self.failures: list[Cue] = []
        self.payloads: list[Cue] = []

        agent = {"firstName": "Local", "lastName": "Agent", "role": "Echo"}
        self.agent_id: str = agents.add(self.state, agent).row["id"]
        deployment = {"name": "Local chat", "type": "API", "agentId": self.agent_id}
        ready = deployments.add(self.state, deployment, DEPLOYMENT_ID)
        ready.embed_config["identityVerificationEnabled"] = True

    def answer(self, request: ReceivedRequest) -> Answer | TurnStream:
        """What to send. Raises `Refusal`."""
        found = table().match(request.method, request.path)
        if found is None:
            raise not_found(f"Route {request.method} {request.path}")
        route, parameters = found
        if failure := cued(self.failures, route, parameters):
            return failure
        self._authenticate(route, request, parameters)
        rules.check(route, request)
        if payload := cued(self.payloads, route, parameters):
            return payload
        if route.shape not in _HANDLERS:
            return samples.answer(route, request, parameters)
        result = _HANDLERS[route.shape](self.state, request, *parameters)
        return result if isinstance(result, Answer | TurnStream) else success(result)

    def _authenticate(self, route: Route, request: ReceivedRequest, parameters: list[str]) -> None:
        if route.credential == "token":
            chat.authenticate(self.state, request, deployment_id=parameters[0])
        elif request.headers.get("api-key") != API_KEY:
            raise Refusal(401, "UNAUTHORIZED", "The API key is missing or not valid.")
