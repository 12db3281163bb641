"""A chat of many turns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.chat.message import ChatMessage
from nexus._core.http.call import DEFAULT_REQUEST_TIMEOUT, FileInput
from nexus._requests.driver import Driver
from nexus.chat._stream import ChatStream
from nexus.models import ChatTurnStatus, UploadChatAttachmentsResponse


class Conversation:
    """One chat, kept through the expiry of its token. It can be shared across threads."""

    def __init__(self, driver: Driver, access: RefreshingChatAccess) -> None:
        self._driver = driver
        self._access = access

    @property
    def chat_id(self) -> str:
        """What `conversation(chat_id=)` takes to go on later, once the chat has a message."""
        return self._access.chat_id

    def send(
        self,
        content: str,
        *,
        knowledge_ids: Sequence[str] | None = None,
        images: Sequence[str] | None = None,
    ) -> ChatMessage:
        """Send a message, and wait for the whole answer."""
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
        """Send a message now, and stream the answer."""
        message = {"content": content, "knowledge_ids": knowledge_ids, "images": images}
        flow = conversation.say(self._access, message, on_event_id)
        return ChatStream(self._driver, self._driver.run(flow))

    def resume(
        self, *, last_event_id: str | None = None, on_event_id: chunks.OnEventId = None
    ) -> ChatStream:
        """Stream the newest turn from after `last_event_id`, or else from its start."""
        flow = chunks.resume(self._access, last_event_id, on_event_id)
        return ChatStream(self._driver, self._driver.run(flow))

    def upload_attachments(
        self, files: Iterable[FileInput | tuple[str, FileInput]]
    ) -> UploadChatAttachmentsResponse:
        """Store files, for their ids to go in `knowledge_ids`. Each has its own `status`."""
        return self._driver.run(conversation.attach(self._access, files))

    def status(self) -> ChatTurnStatus:
        """Whether the newest turn is running, and how it ended."""
        return self._driver.run(self._access.status())

    def stop(self, *, timeout: float = DEFAULT_REQUEST_TIMEOUT) -> ChatTurnStatus:
        """Stop the running turn, wait until it has ended, and give its status."""
        return self._driver.run(self._access.stop_and_wait(timeout))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.chat_id}>"
