"""An agent's turn: a log of frames that grows whether or not anyone reads it.

Frame `n` has the id `<turn>:<n>`, counted from 1. A turn lives on the server's event loop.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import re
import uuid
from collections.abc import AsyncIterator, Callable, Iterable, Mapping

import attrs

from nexus.testing._server import callbacks
from nexus.testing._server.messages import JsonObject

_CANCELLED = "The provider cancelled the request."
STOP_SHAPES: dict[str, list[JsonObject]] = {
    "abort": [
        {"type": "abort", "reason": "user-stop"},
        {"type": "finish", "finishReason": "other"},
    ],
    "error": [
        {"type": "data-nexus-error", "data": {"code": "PROVIDER_ERROR", "message": _CANCELLED}},
        {"type": "error", "errorText": _CANCELLED},
    ],
}


@attrs.frozen
class AnswerScript:
    """The script of one turn. `LocalNexus.reply` describes the fields."""

    answer: list[JsonObject] | Callable[[str], object]
    delay: float = 0
    hold_after: int | None = None
    drop_after: int | None = None
    stop_delay: float = 0.1
    stop_shape: str = "abort"


def to_chunks(answer: object) -> list[JsonObject]:
    """The chunks of an answer that a test gave as text or as chunks."""
    if isinstance(answer, str):
        return text_chunks(answer)
    if isinstance(answer, Iterable) and not isinstance(answer, Mapping | bytes):
        chunks: list[JsonObject] = callbacks.json_copy(list(answer))
        if all(isinstance(chunk, dict) for chunk in chunks):
            return chunks
    raise TypeError(
        "reply() takes text, a list of chunks that are dicts, or a function that returns either."
    )


def text_chunks(text: str) -> list[JsonObject]:
    """The chunks of a plain answer: one delta for each word, with the space that follows it."""
    words = re.findall(r"\s*\S+\s*|\s+", text)
    return [
        {"type": "start"},
        {"type": "text-start", "id": "text-1"},
        *({"type": "text-delta", "id": "text-1", "delta": word} for word in words),
        {"type": "text-end", "id": "text-1"},
        {"type": "finish", "finishReason": "stop"},
    ]


def event(data: object, event_id: str | None = None) -> str:
    """One server-sent event."""
    id_line = f"id: {event_id}\n" if event_id else ""
    return f"{id_line}data: {json.dumps(data, ensure_ascii=False, separators=(',', ':'))}\n\n"


class TurnLog:
    """Plays an `AnswerScript` into a log, and lets any number of readers follow the log.

    `on_end` is called once, before any reader learns that the turn has ended.
    """

    def __init__(
        self, script: AnswerScript, user_text: str, on_end: Callable[[TurnLog], None]
    ) -> None:
        self.id = str(uuid.uuid4())
        self.script = script
        self._on_end = on_end
        self.frames: list[JsonObject] = []
        self.outcome: str | None = None
        self._grown = asyncio.Event()
        self._released = asyncio.Event()
        self._task = asyncio.create_task(self._play(user_text))

    def release(self) -> None:
        """Let the turn go past `hold_after`, whether or not it has got there."""
        self._released.set()

    def stop(self) -> None:
        """End the turn after the stop delay.

        No frame is added meanwhile. Otherwise the turn could finish first, and a test of a stop
        would depend on timing.
        """
        self._task.cancel()
        asyncio.get_running_loop().call_later(self.script.stop_delay, self._end_stopped)

    def position(self, cursor: str | None) -> int:
        """How many frames a reader with that cursor has. Another turn's cursor counts as 0."""
        found = re.fullmatch(rf"{self.id}:(\d{{1,15}})", cursor or "")
        return min(int(found[1]), len(self.frames)) if found else 0

    async def follow(
        self, sent: int, drop_after: int | None, keep_alive: float
    ) -> AsyncIterator[str]:
        """The events after the first `sent`, as they come, until the turn ends or `drop_after`."""
        for opener in _open_blocks(self.frames[:sent]):
            yield event(opener)
        while sent != drop_after:
            if fresh := self.frames[sent:drop_after]:
                numbered = enumerate(fresh, start=sent + 1)
                yield "".join(event(frame, f"{self.id}:{n}") for n, frame in numbered)
                sent += len(fresh)
            elif self.outcome:
                return
            elif not await self._grows_within(keep_alive):
                yield ": keepalive\n\n"
        raise ConnectionAbortedError

    async def _grows_within(self, seconds: float) -> bool:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                return await self._grown.wait()
        return False

    async def _play(self, user_text: str) -> None:
        chunks = await self._chunks(user_text)
        # A function's answer may be shorter than `hold_after`. It then waits after its last frame.
        hold = self.script.hold_after
        hold = None if hold is None else min(hold, len(chunks))
        for index, chunk in enumerate(chunks):
            if index == hold:
                await self._released.wait()
            if self.script.delay:
                await asyncio.sleep(self.script.delay)
            self._record([chunk])
        if hold == len(chunks):
            await self._released.wait()
        failed = any(chunk.get("type") == "error" for chunk in chunks)
        self._record([], "failed" if failed else "completed")

    async def _chunks(self, user_text: str) -> list[JsonObject]:
        if not callable(self.script.answer):
            return self.script.answer
        try:
            return await callbacks.call(self.script.answer, user_text, to_chunks)
        except callbacks.CallbackError as error:
            return [{"type": "start"}, {"type": "error", "errorText": str(error)}]

    def _end_stopped(self) -> None:
        if self.outcome is None:  # it may have been stopped twice
            self._record(STOP_SHAPES[self.script.stop_shape], "stopped")

    def _record(self, frames: list[JsonObject], outcome: str | None = None) -> None:
        self.frames += frames
        self.outcome = outcome
        if outcome:
            self._on_end(self)
        self._grown.set()  # wakes those who wait now; later readers wait for the next frame
        self._grown.clear()


def _open_blocks(frames: list[JsonObject]) -> Iterable[JsonObject]:
    """The opener of each block that is still open after these frames."""
    blocks: dict[tuple[str, str], JsonObject] = {}
    for frame in frames:
        match frame:
            case {"type": "text-start" | "reasoning-start" as kind, "id": str(block)}:
                blocks[kind.removesuffix("-start"), block] = frame
            case {"type": "text-end" | "reasoning-end" as kind, "id": str(block)}:
                blocks.pop((kind.removesuffix("-end"), block), None)
            case {"type": "tool-input-start", "toolCallId": str(call)}:
                blocks["tool", call] = frame
            case {"type": "tool-input-available" | "tool-input-error", "toolCallId": str(call)}:
                blocks.pop(("tool", call), None)
    return blocks.values()


@attrs.frozen
class TurnStream:
    """The response of a chat stream route. With no turn, it has only `[DONE]`, if `done`."""

    turn: TurnLog | None
    after: int = 0
    drop_after: int | None = None
    done: bool = True
