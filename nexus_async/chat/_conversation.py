"""A chat of many turns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.chat.message import ChatMessage
from nexus._core.http.call import DEFAULT_REQUEST_TIMEOUT, FileInput
from nexus.models import ChatTurnStatus, UploadChatAttachmentsResponse
from nexus_async._aiohttp.driver import AsyncDriver
from nexus_async.chat._stream import AsyncChatStream


class AsyncConversation:
    """One chat, kept through the expiry of its token. It can be shared across tasks."""

    def __init__(self, driver: AsyncDriver, access: RefreshingChatAccess) -> None:
        self._driver = driver
        self._access = access

    @property
    def chat_id(self) -> str:
        """What `conversation(chat_id=)` takes to go on later, once the chat has a message."""
        return self._access.chat_id

    async def send(
        self,
        content: str,
        *,
        knowledge_ids: Sequence[str] | None = None,
        images: Sequence[str] | None = None,
    ) -> ChatMessage:
        """Send a message, and wait for the whole answer."""
        async with await self.stream(content, knowledge_ids=knowledge_ids, images=images) as stream:
            return await stream.final_message()

    async def stream(
        self,
        content: str,
        *,
        knowledge_ids: Sequence[str] | None = None,
        images: Sequence[str] | None = None,
        on_event_id: chunks.OnEventId = None,
    ) -> AsyncChatStream:
        """Send a message now, and stream the answer."""
        message = {"content": content, "knowledge_ids": knowledge_ids, "images": images}
        flow = conversation.say(self._access, message, on_event_id)
        return AsyncChatStream(self._driver, await self._driver.run(flow))

    async def resume(
        self, *, last_event_id: str | None = None, on_event_id: chunks.OnEventId = None
    ) -> AsyncChatStream:
        """Stream the newest turn from after `last_event_id`, or else from its start."""
        flow = chunks.resume(self._access, last_event_id, on_event_id)
        return AsyncChatStream(self._driver, await self._driver.run(flow))

    async def upload_attachments(
        self, files: Iterable[FileInput | tuple[str, FileInput]]
    ) -> UploadChatAttachmentsResponse:
        """Store files, for their ids to go in `knowledge_ids`. Each has its own `status`."""
        return await self._driver.run(conversation.attach(self._access, files))

    async def status(self) -> ChatTurnStatus:
        """Whether the newest turn is running, and how it ended."""
        return await self._driver.run(self._access.status())

    async def stop(self, *, timeout: float = DEFAULT_REQUEST_TIMEOUT) -> ChatTurnStatus:
        """Stop the running turn, wait until it has ended, and give its status."""
        return await self._driver.run(self._access.stop_and_wait(timeout))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.chat_id}>"
