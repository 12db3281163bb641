"""The answer that a finished stream adds up to."""

from __future__ import annotations

import zlib
from collections import Counter

import attrs

from nexus._core.chat.builder import MessageBuilder
from nexus._core.chat.message import ChatMessage
from nexus.web._hooks import TurnOutcome
from nexus.web._stream.events import DONE, Chunk, chunks_in


@attrs.frozen
class Answer:
    """One answer, in each form that is needed.

    Attributes:
        message: As a client gives it, for `after_turn`.
        content: As the JSON that `ai` builds, for the history.
        replay: As the compressed stream.
    """

    outcome: TurnOutcome
    message: ChatMessage
    content: Chunk
    replay: bytes

    @property
    def id(self) -> str:
        return self.message.id or ""

    @classmethod
    def of(cls, events: bytes, outcome: TurnOutcome) -> Answer:
        builder = _PageBuilder()
        for chunk in chunks_in(events):
            builder.add(chunk)
        message = builder.build()

        content = {**message.to_dict(), "role": "assistant"}
        content.pop("finishReason", None)
        parts: list[Chunk] = []
        for position, part in enumerate([*content["parts"], None]):
            parts += [{"type": "step-start"}] * builder.steps_before[position]
            parts += [part] if part else []
        return cls(outcome, message, {**content, "parts": parts}, zlib.compress(events + DONE, 1))


class _PageBuilder(MessageBuilder):
    """Also notes where each step starts. `ai` has a part for that, and a `ChatMessage` has none."""

    def __init__(self) -> None:
        super().__init__()
        self.steps_before: Counter[int] = Counter()  # by the position of the next part

    def add(self, frame: Chunk) -> None:
        if frame["type"] == "start-step":
            self.steps_before[len(self._parts)] += 1
        elif frame["type"].startswith("tool-input") and "toolName" in frame:
            # If two tools shared a part, `tool_details` could show one's result as the other's.
            call_id = frame["toolCallId"]
            if self._tools.get(call_id, {}).get("toolName") != frame["toolName"]:
                self._tools_of_step.discard(call_id)
        super().add(frame)
