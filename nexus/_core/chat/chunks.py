"""A turn as typed chunks or as text, and its message once it has all been read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from nexus._core.chat.access import ChatAccess
from nexus._core.chat.builder import MessageBuilder, well_formed
from nexus._core.chat.message import ChatMessage
from nexus._core.chat.turn import TurnReader
from nexus._core.flow.callbacks import check_callback, notify
from nexus._core.flow.steps import Flow, Response
from nexus._core.serde.decode import decoder
from nexus._core.serde.encode import encode
from nexus.errors import NexusJobError
from nexus.models import ChatStreamChunk
from nexus.params import SendChatMessageBodyParam

OnEventId: TypeAlias = Callable[[str], object] | None


class ChunkReader(TurnReader[Any]):
    """Adds each frame to the message as it goes by, and keeps no chunk.

    Attributes:
        wants_text: Whether the next item is to be a piece of text, and not a typed chunk. Most
            readers want only the text, and building a model for each delta would be wasted.
    """

    def __init__(
        self, access: ChatAccess, response: Response, cursor: str | None, on_event_id: OnEventId
    ) -> None:
        super().__init__(access, response, cursor)
        self.wants_text = False
        self._halves: dict[str, str] = {}  # by block: the start of a character that was cut
        self._on_event_id = on_event_id
        self._decode: Callable[[object], ChatStreamChunk] = decoder(ChatStreamChunk)
        self._builder = MessageBuilder()

    def final_message(self) -> Flow[ChatMessage]:
        """The message of a turn that was read to its end, and did not fail."""
        self.check_end(whole=True)
        message = self._builder.build()
        if self.failure_text is not None and not (yield from self.was_stopped()):
            raise NexusJobError(f"The turn failed: {self.failure_text}", last=message)
        return message

    def last_text(self) -> str:
        """What is left of the text when the stream ends."""
        rest, self._halves = "".join(self._halves.values()), {}
        return well_formed(rest)

    def _convert(self, frame: dict[str, Any], event_id: str | None) -> ChatStreamChunk | str | None:
        self._builder.add(frame)
        if event_id and self._on_event_id is not None:
            notify(self._on_event_id, event_id)
        if not self.wants_text:
            return self._decode(frame)
        kind, delta = frame.get("type"), frame.get("delta")
        if kind == "text-end":
            return well_formed(self._halves.pop(str(frame.get("id")), "")) or None
        if kind != "text-delta" or not isinstance(delta, str):
            return None
        if delta.isascii() and not self._halves:
            return delta
        text = self._halves.pop(block := str(frame.get("id")), "") + delta
        if "\ud800" <= text[-1:] <= "\udbff":
            text, self._halves[block] = text[:-1], text[-1]
        return well_formed(text) or None


def send(
    access: ChatAccess, fields: Mapping[str, object], on_event_id: OnEventId
) -> Flow[ChunkReader]:
    """Start a turn."""
    check_callback("on_event_id", on_event_id)
    response = yield from access.start_turn(encode(SendChatMessageBodyParam, fields))
    return ChunkReader(access, response, None, on_event_id)


def resume(access: ChatAccess, cursor: str | None, on_event_id: OnEventId) -> Flow[ChunkReader]:
    """Join the newest turn after `cursor`, or from its start."""
    check_callback("on_event_id", on_event_id)
    response = yield from access.resume_turn(cursor)
    return ChunkReader(access, response, cursor and cursor.strip(), on_event_id)
