"""The bytes of one turn's stream, written once and read by any number of browsers.

The writer never waits for a reader, so a slow or absent browser cannot delay the storing of an
answer. Every reader starts from the first byte, so a replay needs no connection of its own to
Nexus. The writer and the readers may be on different threads.
"""

from __future__ import annotations

import asyncio
import bisect
import contextlib
import threading
import zlib
from collections.abc import AsyncGenerator, Callable, Iterator
from typing import Final

import attrs

from nexus.web._stream.events import KEEP_ALIVE

# A WSGI server learns that the browser has left only when a write fails, and the first write after
# a hang-up still succeeds. So a request's thread is free after twice this many seconds.
_PROBE_INTERVAL: Final = 0.75
# An event is ten times the size of its text, so older events are compressed, in blocks this large.
_BLOCK_SIZE: Final = 2_000


class Broadcast:
    """A growing log of server-sent events."""

    __slots__ = ("_blocks", "_lock", "_sequel", "_tail", "_tail_start", "_wakers", "closed")

    def __init__(self, start: bytes) -> None:
        self.closed = False
        self._blocks: list[tuple[int, bytes]] = []  # each with its position in the log
        self._tail, self._tail_start = start, 0
        self._wakers: list[Callable[[], object]] = []
        self._sequel: Broadcast | None = None
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        """Pass `data` on. A keep-alive reaches the current readers, but is not kept."""
        if data is not KEEP_ALIVE:
            with self._lock:
                if len(self._tail) > _BLOCK_SIZE:
                    self._blocks.append((self._tail_start, zlib.compress(self._tail, 1)))
                    self._tail, self._tail_start = b"", self._tail_start + len(self._tail)
                self._tail += data
        for wake in self._wakers.copy():
            wake()

    def close(self, last: bytes) -> None:
        """End the log with `last`, unless it has ended already."""
        with self._lock:
            self._tail += b"" if self.closed else last
            self.closed = True
        self.write(KEEP_ALIVE)  # which wakes the readers

    def continue_with(self, sequel: Broadcast) -> None:
        """End this log, and let its readers go on with `sequel` from its start."""
        self._sequel = sequel
        self.close(b"")

    def after(self, position: int) -> tuple[bytes, bool]:
        """The log from `position` on, and whether that is the end of it."""
        with self._lock:
            if position >= self._tail_start:
                return self._tail[position - self._tail_start :], self.closed
            first = bisect.bisect(self._blocks, position, key=lambda block: block[0]) - 1
            older = b"".join(zlib.decompress(block) for _, block in self._blocks[first:])
            return older[position - self._blocks[first][0] :] + self._tail, self.closed

    def read(self, view: Callable[[bytes], bytes]) -> Iterator[bytes]:
        """The stream from its start, for a WSGI server."""
        grown, position, is_last = threading.Event(), 0, False
        self._wakers.append(grown.set)
        try:
            while not is_last:
                grown.clear()
                data, is_last = self.after(position)
                position += len(data)
                yield view(data) or KEEP_ALIVE
                if not is_last:
                    grown.wait(_PROBE_INTERVAL)
        finally:
            self._wakers.remove(grown.set)
        if self._sequel:
            yield from self._sequel.read(view)

    async def read_async(self, view: Callable[[bytes], bytes]) -> AsyncGenerator[bytes]:
        """The stream from its start, for an ASGI server."""
        loop, loop_thread = asyncio.get_running_loop(), threading.get_ident()
        grown, position, is_last = loop.create_future(), 0, False

        def wake() -> None:
            if threading.get_ident() != loop_thread:
                with contextlib.suppress(RuntimeError):  # the reader's loop has closed
                    loop.call_soon_threadsafe(wake)
            elif not grown.done():
                grown.set_result(None)

        self._wakers.append(wake)
        try:
            while not is_last:
                grown = loop.create_future()
                data, is_last = self.after(position)
                position += len(data)
                yield view(data) or KEEP_ALIVE
                if not is_last:
                    await grown
        finally:
            self._wakers.remove(wake)
        if self._sequel:
            async with contextlib.aclosing(self._sequel.read_async(view)) as sequel:
                async for data in sequel:
                    yield data


@attrs.frozen
class Stream:
    """A broadcast as one browser gets it: `view` may change the events on their way."""

    broadcast: Broadcast
    view: Callable[[bytes], bytes]

    def read(self) -> Iterator[bytes]:
        return self.broadcast.read(self.view)

    def read_async(self) -> AsyncGenerator[bytes]:
        return self.broadcast.read_async(self.view)
