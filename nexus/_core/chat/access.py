"""The calls that a chat token allows, and where that token comes from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from nexus._core.flow.middleware import DeadlineError, within
from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Flow, Response, Sleep
from nexus._core.http.call import Call
from nexus._core.http.config import Config, check_seconds
from nexus._core.http.credentials import header_value
from nexus._core.http.fetch import fetch, open_stream
from nexus._core.http.retry import RetryBudget
from nexus.errors import (
    NexusAuthenticationError,
    NexusError,
    NexusNotFoundError,
    NexusTimeoutError,
)
from nexus.models import ChatSession, ChatStopResult, ChatTurnStatus

T = TypeVar("T")

_STATUS_INTERVAL = 0.25


class ChatAccess:
    """One chat, reached with one token that the caller holds."""

    def __init__(self, config: Config, deployment_id: str | UUID, token: str) -> None:
        self.config = config
        self.deployment_id = deployment_id
        self.chat_id = ""  # a token does not show it
        self._token = token

    def perform(self, flow: Callable[[Config, Call[Any]], Flow[T]], call: Call[Any]) -> Flow[T]:
        """Run `flow` on `call`, with the token."""
        return flow(self.config, call.replace(token=self._token))

    def call(self, method: str, route: str, **fields: Any) -> Call[Any]:
        """A call of a route below the deployment's, still without a token."""
        path = {"deployment_id": self.deployment_id}
        return Call(method, "/deployments/{deploymentId}" + route, path, **fields)

    def start_turn(self, body: object) -> Flow[Response]:
        """Send a message, and return the open stream of its answer, with the turn's span."""
        opening = self.perform(open_stream, self.call("POST", "/chat", body=body))
        if self.config.tracer is None:
            return (yield from opening)
        from nexus._core.http.tracing import TurnSpan

        span = TurnSpan(self.config.tracer, lambda: self.chat_id)
        try:
            response = yield from span.around(opening)
        except BaseException as error:
            span.end(error)
            raise
        response.span = span
        return response

    def resume_turn(self, cursor: str | None, budget: RetryBudget | None = None) -> Flow[Response]:
        """Return the open stream of the newest turn, after `cursor` or from its start."""
        headers = {} if cursor is None else {"last-event-id": header_value("last_event_id", cursor)}
        call = self.call("GET", "/chat/stream", headers=headers)
        return self.perform(partial(open_stream, budget=budget), call)

    def status(self) -> Flow[ChatTurnStatus]:
        return self.perform(fetch, self.call("GET", "/chat/status", result=ChatTurnStatus))

    def stop(self, turn_id: str | None = None) -> Flow[ChatStopResult]:
        body = {} if turn_id is None else {"turnId": turn_id}
        return self.perform(
            fetch, self.call("POST", "/chat/stop", body=body, result=ChatStopResult)
        )

    def stop_and_wait(self, timeout: float) -> Flow[ChatTurnStatus]:
        """Stop the running turn, and return the status once it has really ended."""
        check_seconds("timeout", timeout)
        last = None

        def stop_and_poll() -> Flow[ChatTurnStatus]:
            nonlocal last
            stop = yield from self.stop()
            found = isinstance(stop, ChatStopResult) and stop.accepted is not False
            while True:
                last = status = yield from self.status()
                is_running = found and isinstance(status, ChatTurnStatus) and status.running
                if not is_running or turns_differ(stop.turn_id, status.turn_id):
                    return status
                yield Sleep(_STATUS_INTERVAL)

        try:
            return (yield from within(timeout, stop_and_poll()))
        except DeadlineError:
            message = f"The turn may still be running: it did not end within {timeout:g} s."
            raise NexusTimeoutError(message, timeout=timeout, last=last) from None


class RefreshingChatAccess(ChatAccess):
    """One chat, with a token that is minted here and replaced when the server refuses it.

    Each token can be refreshed once, even after it has expired. So callers that get the same 401
    take turns: the first one renews the token, and the others find that already done.
    """

    def __init__(self, config: Config, deployment_id: str | UUID, body: Mapping[str, Any]) -> None:
        """`body` is the request for a token, with wire names. Run `mint` before anything else."""
        super().__init__(config, deployment_id, token="")
        self._body = body
        self._renewing = Slots(1)
        self.chat_id = body.get("chatId", "")
        self.has_messages = bool(self.chat_id)  # the server knows no chat that has none

    def mint(self) -> Flow[None]:
        """Get a token with the API key, for the same chat if there is one."""
        body = {**self._body, "chatId": self.chat_id} if self.chat_id else self._body
        call = self.call("POST", "/chat-session", body=body, result=ChatSession)
        try:
            self._adopt((yield from fetch(self.config, call)))
        except NexusNotFoundError:
            if self.has_messages or not self.chat_id:
                raise
            self._adopt((yield from fetch(self.config, call.replace(body=self._body))))

    def perform(self, flow: Callable[[Config, Call[Any]], Flow[T]], call: Call[Any]) -> Flow[T]:
        call = call.replace(token=self._token)  # in no variable, which a traceback could show
        try:
            return (yield from flow(self.config, call))
        except NexusAuthenticationError:
            pass  # the server did nothing, so even a POST may go again, with another token
        yield from self._renew(call)
        return (yield from super().perform(flow, call))

    def _renew(self, refused: Call[Any]) -> Flow[None]:
        ticket = object()
        try:
            if not self._renewing.try_acquire(ticket):
                yield self._renewing.wait(ticket)
            if self._token == refused.token:
                yield from self._refresh_or_mint()
        finally:
            self._renewing.release(ticket)

    def _refresh_or_mint(self) -> Flow[None]:
        call = self.call("POST", "/chat-session/refresh", result=ChatSession)
        try:
            self._adopt((yield from super().perform(fetch, call)))
        except NexusError:
            yield from self.mint()

    def _adopt(self, session: object) -> None:
        if not isinstance(session, ChatSession) or not session.token:
            raise NexusError("The server's response has no chat token.")
        self._token, self.chat_id = session.token, session.chat_id or self.chat_id


def turns_differ(one: str | None, other: str | None) -> bool:
    """Whether two ids are known to name different turns. A missing one could be either."""
    return bool(one and other and one != other)
