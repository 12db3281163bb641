"""A chat of many turns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.chat.message import ChatMessage
from nexus._core.http.call import DEFAULT_REQUEST_TIMEOUT, FileInput
from nexus.models import ChatHistoryPage, ChatTurnStatus, UploadChatAttachmentsResponse
from nexus_async._driver import AsyncDriver
from nexus_async.chat._stream import AsyncChatStream


class AsyncConversation:
    """One chat, whose token is renewed when it expires. It can be shared across tasks."""

    def __init__(self, driver: AsyncDriver, access: RefreshingChatAccess) -> None:
        self._driver = driver
        self._access = access

    @property
    def chat_id(self) -> str:
        """Pass this to `conversation(chat_id=)` to continue later, once the chat has a message."""
        return self._access.chat_id

    async def send(
        self,
        content: str,
        *,
        knowledge_ids: Sequence[str] | None = None,
        images: Sequence[str] | None = None,
    ) -> ChatMessage:
        """Send a message, and wait for the whole answer.

        Args:
            content: The user's message.
            knowledge_ids: Up to 50 files for this turn, by their ids from `upload_attachments`.
            images: Up to 10 image URLs. Every later turn of the chat includes them again.
        """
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
        """Send a message now, and stream the answer.

        Args:
            content: The user's message.
            knowledge_ids: Up to 50 files for this turn, by their ids from `upload_attachments`.
            images: Up to 10 image URLs. Every later turn of the chat includes them again.
            on_event_id: Called with each new cursor, for a caller that stores it.
        """
        message = {"content": content, "knowledge_ids": knowledge_ids, "images": images}
        flow = conversation.say(self._access, message, on_event_id)
        return AsyncChatStream(self._driver, await self._driver.run(flow))

    async def resume(
        self, *, last_event_id: str | None = None, on_event_id: chunks.OnEventId = None
    ) -> AsyncChatStream:
        """Stream the newest turn, from its start or from a cursor.

        Args:
            last_event_id: A cursor that a stream gave you. By default the turn is read from its
                start.
            on_event_id: Called with each new cursor, for a caller that stores it.
        """
        flow = chunks.resume(self._access, last_event_id, on_event_id)
        return AsyncChatStream(self._driver, await self._driver.run(flow))

    async def upload_attachments(
        self, files: Iterable[FileInput | tuple[str, FileInput]]
    ) -> UploadChatAttachmentsResponse:
        """Store files, so that their ids can go in `knowledge_ids`. Each has its own `status`.

        Args:
            files: Paths, open binary files, or `(name, content)` pairs.
        """
        return await self._driver.run(conversation.attach(self._access, files))

    async def history(
        self, *, before: str | None = None, limit: int | None = None
    ) -> ChatHistoryPage:
        """The chat's messages. Iterate the result for all of them, oldest first.

        Args:
            before: Only the messages that are older than the one with this id.
            limit: The size of a page: 1 to 50, and 20 by default. `.messages` is the newest page.
        """
        return await self._driver.paged(*conversation.history_call(self._access, before, limit))

    async def status(self) -> ChatTurnStatus:
        """Whether the newest turn is running, and how it ended."""
        return await self._driver.run(self._access.status())

    async def stop(self, *, timeout: float = DEFAULT_REQUEST_TIMEOUT) -> ChatTurnStatus:
        """Stop the running turn, wait until it has ended, and return its status.

        Args:
            timeout: The most seconds that all of this may take.
        """
        return await self._driver.run(self._access.stop_and_wait(timeout))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.chat_id}>"
