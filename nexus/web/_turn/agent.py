"""Nexus's side of a chat: each call that the routes make, and what its result means."""

from __future__ import annotations

import math
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Final, TypeVar

import attrs

from nexus._core.chat import conversation
from nexus._core.chat.access import ChatAccess, RefreshingChatAccess
from nexus._core.flow.middleware import DeadlineError, for_each, within
from nexus._core.flow.steps import Flow, ItemFlow, Response
from nexus._core.http.call import Call
from nexus._core.http.fetch import fetch
from nexus._core.log import logger
from nexus.errors import NexusApiError, NexusError
from nexus.models import ChatStopResult, ChatTurnStatus, UploadChatAttachmentsResponse
from nexus.web._http import Refusal
from nexus.web._runtime import AnyDriver, Runtime
from nexus.web._turn.tokens import Identity, Tokens

T = TypeVar("T")

INBOX_TIMEOUT: Final = 2.0
_DENIED_PAUSE: Final = 60.0  # seconds without polls, after the key was not allowed to read
_FILE_REFUSALS: Final = {
    413: "The files are too large for the agent.",
    415: "The agent does not accept these files.",
    422: "The agent does not accept these files.",
}
_NEXUS_CODE: Final = re.compile(r"(?!HTTP_)[A-Z][A-Z\d_]*")


@attrs.frozen(kw_only=True, repr=False)
class Agent:
    """One deployment, as one visitor reaches it.

    Attributes:
        has_inbox: Whether conversations may be read, which takes the API key.
        denied_at: When the key of each deployment was last refused that. A worker shares it.
    """

    runtime: Runtime
    driver: AnyDriver
    identity: Identity
    tokens: Tokens
    has_inbox: bool
    denied_at: dict[str, float]

    # With a chat token

    async def access(self, chat_id: str | None) -> RefreshingChatAccess:
        """Access to this conversation, or to a new one."""
        return await self._ask(self.tokens.access(self.driver.config, self.identity, chat_id))

    async def upload(
        self, access: RefreshingChatAccess, files: list[tuple[str, bytes]]
    ) -> list[str]:
        """The ids of all the files. With only some, the agent would seem to have seen them all."""
        try:
            result = await self._ask(conversation.attach(access, files))
        except NexusApiError as error:
            if error.status in _FILE_REFUSALS and not await self.is_gone(access.chat_id, error):
                raise Refusal(400, _FILE_REFUSALS[error.status]) from None
            raise
        ids = []
        match result.to_dict() if isinstance(result, UploadChatAttachmentsResponse) else None:
            case {"attachments": list(attachments)}:
                for attachment in attachments:
                    match attachment:
                        case {"status": "DONE", "id": str(stored)}:
                            ids.append(stored)
                        case {"name": name, "error": {"message": why}}:
                            raise Refusal(400, f"The file {name!s:.100} was refused: {why!s:.200}")
        if len(ids) != len(files):
            raise NexusError(f"An upload of {len(files)} files gave {len(ids)} ids.")
        return ids

    async def start_turn(self, access: RefreshingChatAccess, body: object) -> Response:
        return await self._ask(access.start_turn(body))

    async def reopen(self, access: RefreshingChatAccess) -> Response:
        """The stream of the conversation's newest turn, from its first frame."""
        return await self._ask(access.resume_turn(None))

    def relay(self, feed: ItemFlow[bytes], write: Callable[[bytes], None]) -> Awaitable[None]:
        """Read a stream to its end, and pass each item to `write`."""
        return self._ask(for_each(feed, write))

    async def status(self, access: ChatAccess) -> ChatTurnStatus:
        status = await self._ask(access.status())
        if not isinstance(status, ChatTurnStatus):
            raise NexusError("The response to a status request is not a turn's status.")
        return status

    async def turn_after(
        self, access: RefreshingChatAccess, previous_turn_id: str | None
    ) -> ChatTurnStatus | None:
        """The status of the conversation's newest turn, unless that is still the previous one."""
        try:
            status = await self.status(access)
        except NexusApiError as error:
            if _is_not_found(error):
                return None
            raise
        return None if status.turn_id in (None, previous_turn_id) else status

    async def stop(self, access: ChatAccess, turn_id: str | None) -> ChatStopResult:
        """With the turn's id, a request that arrives late cannot stop the next turn."""
        try:
            result = await self._ask(access.stop(turn_id))
        except NexusApiError as error:
            if await self.is_gone(access.chat_id, error):
                return ChatStopResult(accepted=False, turn_id=None)
            raise
        if not isinstance(result, ChatStopResult):
            raise NexusError("The response to a stop does not say whether it was accepted.")
        return result

    # With the API key

    async def is_gone(self, chat_id: str, error: NexusError) -> bool:
        """Whether `error` means that the conversation is closed or deleted.

        Nexus does not say with which status it refuses a closed one.
        """
        if not isinstance(error, NexusApiError) or error.status // 100 != 4 or error.status == 429:
            return False
        return _is_not_found(error) or await self._detail(chat_id, "status") == "DELETED"

    async def is_handed_off(self, chat_id: str) -> bool:
        """Whether a person answers this conversation, or must approve what the agent writes."""
        return await self._detail(chat_id, "responseHandling") not in (None, "AUTO")

    @property
    def may_poll(self) -> bool:
        denied_at = self.denied_at.get(self.identity.deployment_id, -math.inf)
        return self.has_inbox and time.monotonic() > denied_at + _DENIED_PAUSE

    async def transcript(self, chat_id: str, before: str | None) -> Mapping[str, Any] | None:
        """A page of the messages that the visitor may see. `None` if it cannot be had now."""
        query = {"limit": 50, "before": before, "visibleOnly": True}
        return await self._read(chat_id, "/messages", query)

    async def _detail(self, chat_id: str, field: str) -> object:
        return (await self._read(chat_id, "") or {}).get(field)

    async def _read(
        self, chat_id: str, route: str, query: Mapping[str, object] | None = None
    ) -> Mapping[str, Any] | None:
        """One short try, because a chat works without it. A 404 reads as an empty object."""
        if not self.has_inbox:
            return None
        call: Call[Any] = Call(
            "GET", "/conversations/{conversationId}" + route, {"conversation_id": chat_id}, query
        )
        config = attrs.evolve(self.driver.config, max_retries=0)
        try:
            result = await self._ask(within(INBOX_TIMEOUT, fetch(config, call)))
        except DeadlineError:
            logger.info("A conversation was not read within %g s.", INBOX_TIMEOUT)
        except NexusError as error:
            if _is_not_found(error):
                return {}
            if isinstance(error, NexusApiError) and error.status == 403:
                self._note_denial(error)
            else:
                logger.warning("A conversation could not be read: %s", error)
        else:
            return result if isinstance(result, dict) else None
        return None

    def _note_denial(self, error: NexusError) -> None:
        is_first = self.identity.deployment_id not in self.denied_at
        self.denied_at[self.identity.deployment_id] = time.monotonic()
        if is_first:
            logger.warning(
                "The API key may not read conversations, so visitors will not see replies from "
                "the inbox. Give it the scope conversations:read, or pass inbox=False. (%s)",
                error,
            )

    def _ask(self, flow: Flow[T]) -> Awaitable[T]:
        return self.runtime.ask(self.driver, flow)


def is_bodiless_success(error: NexusError) -> bool:
    """Whether the response to a message was a 2xx that is neither a stream nor a gateway's page."""
    return (
        isinstance(error, NexusApiError)
        and error.code == "PARSE_ERROR"
        and "html" not in error.headers.get("content-type", "")
    )


def _is_not_found(error: NexusError) -> bool:
    """Whether Nexus itself has sent a 404. One from a gateway says nothing about the chat."""
    return (
        isinstance(error, NexusApiError)
        and error.status == 404
        and _NEXUS_CODE.fullmatch(error.code) is not None
    )
