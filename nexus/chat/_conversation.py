"""A chat of many turns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.chat.message import ChatMessage
from nexus._core.http.call import DEFAULT_REQUEST_TIMEOUT, FileInput
from nexus._requests.driver import Driver
from nexus.chat._stream import ChatStream
from nexus.models import ChatHistoryPage, ChatTurnStatus, UploadChatAttachmentsResponse


class Conversation:
    """One chat, whose token is renewed when it expires. It can be shared across threads."""

    def __init__(self, driver: Driver, access: RefreshingChatAccess) -> None:
        self._driver = driver
        self._access = access

    @property
    def chat_id(self) -> str:
        """Pass this to `conversation(chat_id=)` to continue later, once the chat has a message."""
        return self._access.chat_id

    def send(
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
        with self.stream(content, knowledge_ids=knowledge_ids, images=images) as stream:
            return stream.final_message()

    def stream(
        self,
        content: str,
        *,
        knowledge_ids: Sequence[str] | None = None,
        images: Sequence[str] | None = None,
        on_event_id: chunks.OnEventId = None,
    ) -> ChatStream:
        """Send a message now, and stream the answer.

        Args:
            content: The user's message.
            knowledge_ids: Up to 50 files for this turn, by their ids from `upload_attachments`.
            images: Up to 10 image URLs. Every later turn of the chat includes them again.
            on_event_id: Called with each new cursor, for a caller that stores it.
        """
        message = {"content": content, "knowledge_ids": knowledge_ids, "images": images}
        flow = conversation.say(self._access, message, on_event_id)
        return ChatStream(self._driver, self._driver.run(flow))

    def resume(
        self, *, last_event_id: str | None = None, on_event_id: chunks.OnEventId = None
    ) -> ChatStream:
        """Stream the newest turn, from its start or from a cursor.

        Args:
            last_event_id: A cursor that a stream gave you. By default the turn is read from its
                start.
            on_event_id: Called with each new cursor, for a caller that stores it.
        """
        flow = chunks.resume(self._access, last_event_id, on_event_id)
        return ChatStream(self._driver, self._driver.run(flow))

    def upload_attachments(
        self, files: Iterable[FileInput | tuple[str, FileInput]]
    ) -> UploadChatAttachmentsResponse:
        """Store files, so that their ids can go in `knowledge_ids`. Each has its own `status`.

        Args:
            files: Paths, open binary files, or `(name, content)` pairs.
        """
        return self._driver.run(conversation.attach(self._access, files))

    def history(self, *, before: str | None = None, limit: int | None = None) -> ChatHistoryPage:
        """The chat's messages. Iterate the result for all of them, oldest first.

        Args:
            before: Only the messages that are older than the one with this id.
            limit: The size of a page: 1 to 50, and 20 by default. `.messages` is the newest page.
        """
        return self._driver.paged(*conversation.history_call(self._access, before, limit))

    def status(self) -> ChatTurnStatus:
        """Whether the newest turn is running, and how it ended."""
        return self._driver.run(self._access.status())

    def stop(self, *, timeout: float = DEFAULT_REQUEST_TIMEOUT) -> ChatTurnStatus:
        """Stop the running turn, wait until it has ended, and return its status.

        Args:
            timeout: The most seconds that all of this may take.
        """
        return self._driver.run(self._access.stop_and_wait(timeout))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.chat_id}>"
