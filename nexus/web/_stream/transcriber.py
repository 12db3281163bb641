"""Turns the frames from Nexus into the events that a browser gets.

The frames that may end a turn are held back, because only the end tells the outcome.
"""

from __future__ import annotations

from json.encoder import encode_basestring_ascii as _quoted
from typing import Final

from nexus._core.chat.access import ChatAccess
from nexus._core.chat.turn import TurnReader
from nexus._core.flow.steps import Response
from nexus._core.log import logger
from nexus.errors import NexusError
from nexus.models import ChatTurnOutcome
from nexus.web._stream.chunks import acceptable
from nexus.web._stream.events import FAILURES, KEEP_ALIVE, Chunk, event, metadata, opening

MAX_STREAM_BYTES: Final = 16 * 2**20

_TEXT_DELTA: Final = 'data: {"type":"text-delta","id":%s,"delta":%s}\n\n'
_MAY_END: Final = (*FAILURES, "abort", "finish")
_FRAMING: Final = ("start-step", "text-start", "text-end", "message-metadata", "finish-step")
_MAX_WARNINGS: Final = 20


class Transcriber(TurnReader[bytes]):
    """Reads a turn from its first frame, and yields the events between `start` and the outcome.

    Attributes:
        held: The chunks that are held back for `ending`.
        has_frames: Whether Nexus has sent any frame.
        has_content: Whether any frame has added to the answer, or has said that it failed.
    """

    keep_alive = KEEP_ALIVE

    def __init__(self, access: ChatAccess, response: Response, *, needs_start: bool) -> None:
        """With `needs_start`, the `start` is written here too, with the id that Nexus gives."""
        super().__init__(access, response)
        self.held: list[Chunk] = []
        self.has_frames = self.has_content = False
        self._size = 0
        self._needs_start = needs_start
        self._has_error = False
        self._logged: set[str] = set()

    @property
    def apparent_outcome(self) -> ChatTurnOutcome | None:
        """What the frames say. A stop can look like a failure, or like no ending at all."""
        last = {chunk["type"]: chunk for chunk in self.held}
        reason = last.get("finish", {}).get("finishReason")
        if "abort" in last:
            return "stopped"
        if self._has_error or reason == "error":
            return "failed"
        return "completed" if "finish" in last and reason != "other" else None

    def _convert(self, frame: Chunk, event_id: str | None) -> bytes | None:
        self.has_frames = True
        is_plain_delta = len(frame) == 3 and frame.get("type") == "text-delta"  # as nearly all are
        if is_plain_delta and not (self.held or self._needs_start):
            block, delta = frame.get("id"), frame.get("delta")
            if isinstance(block, str) and isinstance(delta, str):
                self.has_content |= bool(delta)
                return self._counted((_TEXT_DELTA % (_quoted(block), _quoted(delta))).encode())
        events = self._events(frame)
        if self._needs_start:
            self._needs_start = False
            given = frame.get("messageId") if frame.get("type") == "start" else None
            events = opening(str(given or event_id or "answer")) + events
        return events or None

    def _events(self, frame: Chunk) -> bytes:
        kind = str(frame.get("type"))
        if kind == "start":  # the stream has opened already, with an id that every worker knows
            if frame.get("messageMetadata") is None:
                return b""
            frame = metadata(frame["messageMetadata"])
        elif kind == "error":
            self._has_error = True
            if not isinstance(frame.get("errorText"), str):  # if dropped, it would read as success
                frame = {**frame, "errorText": "The agent could not answer."}

        if (chunk := acceptable(frame)) is None:
            self._log_once(f"a {kind!r:.60} chunk")
            return b""
        for key in frame.keys() - chunk.keys():
            self._log_once(f"the field {key!r:.60} of a {kind!r:.60} chunk")
        try:
            data = self._counted(event(chunk))
        except ValueError:  # NaN, which Python reads and a browser does not
            self._log_once(f"a {kind!r:.60} chunk")
            return b""

        is_empty = chunk["type"] in (*_FRAMING, "finish") or chunk.get("delta") == ""
        if not (is_empty or chunk.get("transient")):
            self.has_content = True
        if (
            self._has_error
            or kind in _MAY_END
            or (self.held and self.apparent_outcome == "stopped")
        ):
            self.held.append(chunk)
            return b""
        if self.held:  # the turn goes on, so those were no ending
            data, self.held = b"".join(map(event, self.held)) + data, []
        return data

    def _counted(self, data: bytes) -> bytes:
        self._size += len(data)
        if self._size > MAX_STREAM_BYTES:
            raise NexusError(f"The turn's stream is over {MAX_STREAM_BYTES >> 20} MiB.")
        return data

    def _log_once(self, what: str) -> None:
        if what not in self._logged and len(self._logged) < _MAX_WARNINGS:
            self._logged.add(what)
            logger.warning("Dropped %s, which useChat could fail on", what)
