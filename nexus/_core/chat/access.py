"""The calls that a chat token allows, and where that token comes from."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from uuid import UUID

from nexus._core.flow.steps import Flow, Sleep
from nexus._core.http.call import Call
from nexus._core.http.config import Config, check_seconds
from nexus._core.http.credentials import header_value
from nexus._core.http.fetch import fetch
from nexus.errors import (
    NexusAuthenticationError,
    NexusError,
    NexusNotFoundError,
    NexusTimeoutError,
)
from nexus.models import ChatSession, ChatStopResult, ChatTurnStatus

T = TypeVar("T")

_STATUS_INTERVAL = 0.25
_LOCK_INTERVAL = 0.01


class ChatAccess:
    """One chat, reached with one token that the caller holds."""

    def __init__(self, config: Config, deployment_id: str | UUID, token: str) -> None:
        self.config = config
        self.deployment_id = deployment_id
        self._token = token

    def perform(self, flow: Callable[[Config, Call[Any]], Flow[T]], call: Call[Any]) -> Flow[T]:
        """Run `flow` on `call`, with the token."""
        return flow(self.config, call.replace(token=self._token))

    def call(self, method: str, route: str, **fields: Any) -> Call[Any]:
        """A call of a route below the deployment's, as yet with no token."""
        path = {"deployment_id": self.deployment_id}
        return Call(method, "/deployments/{deploymentId}" + route, path, **fields)

    def send_call(self, body: object) -> Call[Any]:
        return self.call("POST", "/chat", body=body)

    def resume_call(self, cursor: str | None) -> Call[Any]:
        headers = {} if cursor is None else {"last-event-id": header_value("last_event_id", cursor)}
        return self.call("GET", "/chat/stream", headers=headers)

    def status(self) -> Flow[ChatTurnStatus]:
        return self.perform(fetch, self.call("GET", "/chat/status", result=ChatTurnStatus))

    def stop(self, turn_id: str | None = None) -> Flow[ChatStopResult]:
        body = {} if turn_id is None else {"turnId": turn_id}
        return self.perform(
            fetch, self.call("POST", "/chat/stop", body=body, result=ChatStopResult)
        )

    def stop_and_wait(self, timeout: float) -> Flow[ChatTurnStatus]:
        """Stop the running turn, and give the status once it has ended: acceptance is not that."""
        check_seconds("timeout", timeout)
        deadline = time.monotonic() + timeout
        stop = yield from self.stop()
        found = isinstance(stop, ChatStopResult) and stop.accepted is not False
        while True:
            status = yield from self.status()
            is_running = found and isinstance(status, ChatTurnStatus) and status.running
            if not is_running or turns_differ(stop.turn_id, status.turn_id):
                return status
            if time.monotonic() >= deadline:
                message = f"The turn was still running {timeout:g} s after it was told to stop."
                raise NexusTimeoutError(message, timeout=timeout, last=status)
            yield Sleep(_STATUS_INTERVAL)


class RefreshingChatAccess(ChatAccess):
    """One chat, with a token that is minted here and replaced when the server refuses it.

    A token can be refreshed only once, so callers that meet the same 401 renew it one at a time,
    and all but the first find that done.
    """

    def __init__(self, config: Config, deployment_id: str | UUID, body: Mapping[str, Any]) -> None:
        """`body` is that of the mint, with wire names. Run `mint` before anything else."""
        super().__init__(config, deployment_id, token="")
        self._body = body
        self._renewing = threading.Lock()
        self.chat_id: str = body.get("chatId", "")
        self.has_messages = bool(self.chat_id)  # until it has, the server knows no such chat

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
        call = call.replace(token=self._token)  # not in a variable, for tracebacks to show
        try:
            return (yield from flow(self.config, call))
        except NexusAuthenticationError:
            pass  # the server did nothing, so even a POST may go again, with another token
        yield from self._renew(call)
        return (yield from super().perform(flow, call))

    def _renew(self, refused: Call[Any]) -> Flow[None]:
        # Polled, not waited on: the holder may be another task on this very thread.
        while not self._renewing.acquire(blocking=False):
            yield Sleep(_LOCK_INTERVAL)
        try:
            if self._token == refused.token:
                yield from self._refresh_or_mint()
        finally:
            self._renewing.release()

    def _refresh_or_mint(self) -> Flow[None]:
        call = self.call("POST", "/chat-session/refresh", result=ChatSession)
        try:
            self._adopt((yield from super().perform(fetch, call)))
        except NexusError:
            yield from self.mint()

    def _adopt(self, session: object) -> None:
        if not isinstance(session, ChatSession) or not session.token:
            raise NexusError("The server answered with no chat token.")
        self._token, self.chat_id = session.token, session.chat_id or self.chat_id


def turns_differ(one: str | None, other: str | None) -> bool:
    """Whether two ids are known to name different turns. A missing one could be either."""
    return bool(one and other and one != other)
