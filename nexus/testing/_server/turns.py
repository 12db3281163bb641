"""An agent's turn: a log of frames that grows whether or not anyone reads it.

Frame `n` has the id `<turn>:<n>`, counted from 1. A turn lives on the server's event loop.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import re
import uuid
from collections.abc import AsyncIterator, Iterable

import attrs

from nexus.testing._server.messages import JsonObject

STOP_SHAPES: dict[str, list[JsonObject]] = {
    "abort": [
        {"type": "abort", "reason": "user-stop"},
        {"type": "finish", "finishReason": "other"},
    ],
    "error": [
        {"type": "data-nexus-error", "data": {"message": "The provider cancelled the request."}},
        {"type": "error", "errorText": "The provider cancelled the request."},
    ],
}


@attrs.frozen
class Reply:
    """The script of one turn. `LocalNexus.reply` describes the fields."""

    chunks: list[JsonObject]
    delay: float = 0
    hold_after: int | None = None
    drop_after: int | None = None
    stop_delay: float = 0.1
    stop_shape: str = "abort"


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


class Turn:
    """Plays a `Reply` into a log, and lets any number of readers follow the log."""

    def __init__(self, reply: Reply) -> None:
        self.id = str(uuid.uuid4())
        self.reply = reply
        self.frames: list[JsonObject] = []
        self.outcome: str | None = None
        self._grown = asyncio.Event()
        self._released = asyncio.Event()
        self._task = asyncio.create_task(self._play())

    def release(self) -> None:
        """Lift the hold, whether or not the turn has reached it."""
        self._released.set()

    def stop(self) -> None:
        """Say no more, and end after the stop delay. A turn that played on could finish first."""
        self._task.cancel()
        asyncio.get_running_loop().call_later(self.reply.stop_delay, self._end_stopped)

    def position(self, cursor: str | None) -> int:
        """How many frames a reader with that cursor has. Another turn's cursor counts for none."""
        found = re.fullmatch(rf"{self.id}:(\d{{1,15}})", cursor or "")
        return min(int(found[1]), len(self.frames)) if found else 0

    async def follow(
        self, sent: int, drop_after: int | None, keep_alive: float
    ) -> AsyncIterator[str]:
        """The events after the first `sent`, as they come, to the turn's end or the drop."""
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

    async def _play(self) -> None:
        for chunk in self.reply.chunks:
            await self._hold_if_due()
            if self.reply.delay:
                await asyncio.sleep(self.reply.delay)
            self._record([chunk])
        await self._hold_if_due()
        failed = any(frame.get("type") == "error" for frame in self.frames)
        self._record([], "failed" if failed else "completed")

    async def _hold_if_due(self) -> None:
        if len(self.frames) == self.reply.hold_after:
            await self._released.wait()

    def _end_stopped(self) -> None:
        if self.outcome is None:  # it may have been stopped twice
            self._record(STOP_SHAPES[self.reply.stop_shape], "stopped")

    def _record(self, frames: list[JsonObject], outcome: str | None = None) -> None:
        self.frames += frames
        self.outcome = outcome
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
    """The answer of a chat stream route. With no turn, the stream is empty."""

    turn: Turn | None
    after: int = 0
    drop_after: int | None = None
