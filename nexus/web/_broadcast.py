"""The bytes of one turn's stream, written once and read by any number of browsers.

The writer never waits for a reader, so a slow or absent browser cannot delay the storing of an
answer. Every reader starts from the first byte, so a replay needs no connection of its own to
Nexus. The writer and the readers may be on different threads.
"""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import AsyncGenerator, Callable, Iterator
from typing import Final

KEEP_ALIVE: Final = b": keep-alive\n\n"

# A WSGI server learns that the browser has left only when a write fails, and the first write after
# a hang-up still succeeds. So a request's thread is free after twice this many seconds.
_PROBE_INTERVAL: Final = 0.75


class Broadcast:
    """A growing log of server-sent events."""

    def __init__(self, log: bytes = b"") -> None:
        self.log = bytearray(log)
        self.closed = False
        self._wakers: set[Callable[[], None]] = set()

    def write(self, data: bytes) -> None:
        """Pass `data` on. A keep-alive reaches the current readers, but is not kept."""
        if data is not KEEP_ALIVE:
            self.log += data
        for wake in tuple(self._wakers):
            wake()

    def close(self) -> None:
        self.closed = True
        self.write(KEEP_ALIVE)

    def read(self) -> Iterator[bytes]:
        """The stream from its start, for a WSGI server."""
        grown, position = threading.Event(), 0
        with self._waking(grown.set):
            while True:
                grown.clear()
                data, is_last = self._after(position)
                position += len(data)
                if data or not is_last:
                    yield data or KEEP_ALIVE
                if is_last:
                    return
                grown.wait(_PROBE_INTERVAL)

    async def read_async(self) -> AsyncGenerator[bytes]:
        """The stream from its start, for an ASGI server."""
        grown, position = asyncio.Event(), 0
        loop, loop_thread = asyncio.get_running_loop(), threading.get_ident()

        def wake() -> None:
            if threading.get_ident() == loop_thread:
                grown.set()
            else:
                with contextlib.suppress(RuntimeError):  # the reader's loop has closed
                    loop.call_soon_threadsafe(grown.set)

        with self._waking(wake):
            while True:
                grown.clear()
                data, is_last = self._after(position)
                position += len(data)
                if data or not is_last:
                    yield data or KEEP_ALIVE
                if is_last:
                    return
                await grown.wait()

    def _after(self, position: int) -> tuple[bytes, bool]:
        is_last = self.closed  # read first, or a last write from another thread could be missed
        return bytes(self.log[position:]), is_last

    @contextlib.contextmanager
    def _waking(self, wake: Callable[[], None]) -> Iterator[None]:
        self._wakers.add(wake)
        try:
            yield
        finally:
            self._wakers.discard(wake)
