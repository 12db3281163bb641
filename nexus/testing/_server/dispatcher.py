"""Decides the response to a request, with no network I/O.

The steps, in order: a failure planned by the test, the credential, the request's types, a payload
from the test, and last the route's handler or, if it has none, its sample.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import pkgutil
import threading

from nexus.testing._server import callbacks, domains, overrides, rules, samples
from nexus.testing._server.domains import chat_tokens
from nexus.testing._server.messages import (
    OutgoingResponse,
    ReceivedRequest,
    Rejection,
    not_found,
    success,
)
from nexus.testing._server.overrides import Override, PayloadSource, PlannedFailure
from nexus.testing._server.routes import HANDLERS, ServedRoute, table
from nexus.testing._server.state import ServerState
from nexus.testing._server.turns import TurnStream

API_KEY = "nxs_local_key"

for domain in pkgutil.iter_modules(domains.__path__):
    importlib.import_module(f"{domains.__name__}.{domain.name}")  # which registers its handlers


class Dispatcher:
    """One server's state and overrides. The test's threads use them too, so hold `lock`."""

    def __init__(self, state: ServerState) -> None:
        self.lock = threading.Lock()
        self.state = state
        self.requests: list[ReceivedRequest] = []
        self.failures: list[Override[PlannedFailure]] = []
        self.payloads: list[Override[PayloadSource]] = []

    async def respond(self, request: ReceivedRequest) -> OutgoingResponse | TurnStream:
        """What to send. Raises `Rejection`."""
        found = table().match(request.method, request.path)
        if found is None:
            raise not_found(f"Route {request.method} {request.path}")
        with self.lock:
            failure = overrides.take(self.failures, *found)
        if failure is None:
            return await self._carry_out(request, *found)
        if failure.after:
            # A gateway that gives up hides the service's response, whatever that was.
            with contextlib.suppress(Rejection):
                await self._carry_out(request, *found)
        return failure.response

    async def _carry_out(
        self, request: ReceivedRequest, route: ServedRoute, parameters: list[str]
    ) -> OutgoingResponse | TurnStream:
        with self.lock:
            self._authenticate(request, route, parameters)
            rules.check(route, request)
            source = overrides.take(self.payloads, route, parameters)
            result = source or self._handle(request, route, parameters)
        if callable(result):
            result = callbacks.call(
                result, request, lambda value: overrides.wrap(route, callbacks.json_copy(value))
            )
        if inspect.isawaitable(result):  # it waits for the test's function, so not under the lock
            try:
                result = await result
            except callbacks.CallbackError as error:
                raise Rejection(500, "INTERNAL_SERVER_ERROR", str(error)) from None
        return result if isinstance(result, OutgoingResponse | TurnStream) else success(result)

    def _authenticate(
        self, request: ReceivedRequest, route: ServedRoute, parameters: list[str]
    ) -> None:
        if route.credential == "token":
            chat_tokens.authenticate(self.state, request, deployment_id=parameters[0])
        elif route.credential and request.headers.get("api-key") != API_KEY:
            raise Rejection(401, "UNAUTHORIZED", "The API key is missing or not valid.")

    def _handle(
        self, request: ReceivedRequest, route: ServedRoute, parameters: list[str]
    ) -> object:
        if route.shape not in HANDLERS:
            return samples.response(route, request, parameters)
        return HANDLERS[route.shape](self.state, request, *parameters)
