"""Turns the frames from Nexus into the stream that a browser gets.

`ai` takes any stream that ends for a whole answer, stops reading at an `error` chunk, and rebuilds
a replayed message from its chunks alone. So every stream has this form:

    start               with the id under which the answer is stored
    ...                 the frames that `ai` can take, each as soon as it arrives
    message-metadata    with the outcome
    abort, finish, error
    [DONE]

The frames that may end a turn are held back, because only the end tells the outcome.
"""

from __future__ import annotations

import json
from collections import Counter
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any, Final, TypeAlias

from nexus._core.chat.access import ChatAccess
from nexus._core.chat.builder import MessageBuilder
from nexus._core.chat.message import ChatMessage
from nexus._core.chat.turn import TurnReader
from nexus._core.flow.steps import Response
from nexus._core.log import logger
from nexus._core.serde.jsontext import dumps
from nexus.models import ChatTurnOutcome
from nexus.web._broadcast import KEEP_ALIVE
from nexus.web._chunks import acceptable

Chunk: TypeAlias = dict[str, Any]

DONE: Final = b"data: [DONE]\n\n"
CUT: Final = {"type": "error", "errorText": "The connection was lost: this answer is incomplete."}

_TEXT_DELTA: Final = 'data: {"type":"text-delta","id":%s,"delta":%s}\n\n'
_FAILURES: Final = ("error", "data-nexus-error")
_MAY_END: Final = (*_FAILURES, "abort", "finish")
_ABORT: Final = {"type": "abort", "reason": "user-stop"}


class Transcriber(TurnReader[bytes]):
    """Reads a turn from its first frame, and yields the events between `start` and the outcome.

    Attributes:
        held: The chunks that are held back for `ending`.
        has_frames: Whether Nexus has sent any frame.
    """

    keep_alive = KEEP_ALIVE

    def __init__(self, access: ChatAccess, response: Response, *, needs_start: bool) -> None:
        """With `needs_start`, the `start` is written here too, with the id that Nexus gives."""
        super().__init__(access, response)
        self.held: list[Chunk] = []
        self.has_frames = False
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
        if len(frame) == 3 and not (self.held or self._needs_start):
            match frame:  # nearly every frame is one of these, and needs no other check
                case {"type": "text-delta", "id": str(block), "delta": str(delta)}:
                    return (_TEXT_DELTA % (_quoted(block), _quoted(delta))).encode()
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
            frame = {"type": "message-metadata", "messageMetadata": frame["messageMetadata"]}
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
            event = _event(chunk)
        except ValueError:  # NaN, which Python reads and a browser does not
            self._log_once(f"a {kind!r:.60} chunk")
            return b""

        if (
            self._has_error
            or kind in _MAY_END
            or (self.held and self.apparent_outcome == "stopped")
        ):
            self.held.append(chunk)
            return b""
        if self.held:  # the turn goes on, so those were no ending
            event, self.held = b"".join(map(_event, self.held)) + event, []
        return event

    def _log_once(self, what: str) -> None:
        if what not in self._logged:
            self._logged.add(what)
            logger.warning("Dropped %s, which useChat could fail on", what)


def opening(message_id: str) -> bytes:
    return _event({"type": "start", "messageId": message_id})


def ending(outcome: ChatTurnOutcome, held: list[Chunk]) -> bytes:
    """The outcome, and the chunks that were held back for it."""
    if outcome == "stopped":  # some providers report a stop as an error, which it is not
        held = [chunk for chunk in held if chunk["type"] not in _FAILURES]
        if not any(chunk["type"] == "abort" for chunk in held):
            held = [_ABORT, *held]
    events = []
    for chunk in [{"type": "message-metadata", "messageMetadata": {}}, *held]:
        if "messageMetadata" in chunk:  # `ai` merges each, and none may replace the outcome
            given = chunk["messageMetadata"] if isinstance(chunk["messageMetadata"], dict) else {}
            chunk = {**chunk, "messageMetadata": {**given, "outcome": outcome}}
        events.append(_event(chunk))
    return b"".join(events)


def answer_of(stream: bytes) -> tuple[ChatMessage, Chunk]:
    """The answer in these events: as a client gives it, and as the JSON that `ai` builds."""
    builder = _PageBuilder()
    # One array parses several times faster than its items. JSON text has no raw line break.
    items = stream.removeprefix(b"data: ").replace(b"\n\ndata: ", b",")
    for chunk in json.loads(b"[%b]" % items):
        builder.add(chunk)
    message = builder.build()

    content = {**message.to_dict(), "role": "assistant"}
    content.pop("finishReason", None)
    parts: list[Chunk] = []
    for position, part in enumerate([*content["parts"], None]):
        parts += [{"type": "step-start"}] * builder.steps_before[position]
        parts += [part] if part else []
    return message, {**content, "parts": parts}


class _PageBuilder(MessageBuilder):
    """Also notes where each step starts. `ai` has a part for that, and a `ChatMessage` has none."""

    def __init__(self) -> None:
        super().__init__()
        self.steps_before: Counter[int] = Counter()  # by the position of the next part

    def add(self, frame: Chunk) -> None:
        if frame["type"] == "start-step":
            self.steps_before[len(self._parts)] += 1
        super().add(frame)


def _event(chunk: Chunk) -> bytes:
    return f"data: {dumps(chunk)}\n\n".encode()
