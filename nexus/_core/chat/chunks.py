"""A turn as typed chunks, and the verdict on it once they have all been read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from nexus._core.chat.access import ChatAccess
from nexus._core.chat.builder import MessageBuilder
from nexus._core.chat.message import ChatMessage
from nexus._core.chat.turn import TurnReader
from nexus._core.flow.callbacks import check_callback, notify
from nexus._core.flow.steps import Flow, Response
from nexus._core.http.fetch import open_stream
from nexus._core.serde.decode import decoder
from nexus._core.serde.encode import encode
from nexus.errors import NexusJobError
from nexus.models import ChatStreamChunk
from nexus.params import SendChatMessageBodyParam

OnEventId: TypeAlias = Callable[[str], object] | None


class ChunkReader(TurnReader[ChatStreamChunk]):
    """Decodes each frame, and folds it into the message as it goes by. It keeps no chunk."""

    def __init__(
        self, access: ChatAccess, response: Response, cursor: str | None, on_event_id: OnEventId
    ) -> None:
        super().__init__(access, response, cursor)
        self._on_event_id = on_event_id
        self._decode: Callable[[object], ChatStreamChunk] = decoder(ChatStreamChunk)
        self._builder = MessageBuilder()
        self._stopped: bool | None = None

    def final_message(self) -> Flow[ChatMessage]:
        """The message of a turn that was read to its end, and did not fail."""
        self.check_end(whole=True)
        message, error_text = self._builder.build(), self._builder.error_text
        if error_text is not None:
            if self._stopped is None:
                self._stopped = yield from self.was_stopped()
            if not self._stopped:
                raise NexusJobError(f"The turn failed: {error_text}", last=message)
        return message

    def _convert(self, frame: dict[str, Any], event_id: str | None) -> ChatStreamChunk:
        self._builder.add(frame)
        if event_id and self._on_event_id is not None:
            notify(self._on_event_id, event_id)
        return self._decode(frame)


def send(
    access: ChatAccess, fields: Mapping[str, object], on_event_id: OnEventId
) -> Flow[ChunkReader]:
    """Start a turn."""
    check_callback("on_event_id", on_event_id)
    call = access.send_call(encode(SendChatMessageBodyParam, fields))
    return ChunkReader(access, (yield from access.perform(open_stream, call)), None, on_event_id)


def resume(access: ChatAccess, cursor: str | None, on_event_id: OnEventId) -> Flow[ChunkReader]:
    """Join the newest turn after `cursor`, or from its start."""
    check_callback("on_event_id", on_event_id)
    response = yield from access.perform(open_stream, access.resume_call(cursor))
    return ChunkReader(access, response, cursor and cursor.strip(), on_event_id)
