"""One turn's answer, as it arrives."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import cast

from nexus._core.chat.chunks import ChunkReader
from nexus._core.chat.message import ChatMessage
from nexus._core.chat.turn import stop_after
from nexus.models import ChatStreamChunk
from nexus_async._interrupts import interruptible  # async only
from nexus_async._stream import AsyncEventStream


class AsyncChatStream(AsyncEventStream[ChatStreamChunk]):
    """The typed chunks of a turn, each exactly once. A dropped connection resumes by itself.

    Iteration, `text_stream` and `final_message()` share one pass over the turn.
    """

    _reader: ChunkReader

    @property
    def last_event_id(self) -> str | None:
        """The cursor of the last chunk that was yielded. `resume` takes it."""
        return self._reader.cursor

    @property
    async def text_stream(self) -> AsyncIterator[str]:
        """The text deltas alone. At the end it raises `NexusJobError` if the turn failed."""
        while (text := await self._next_text()) is not None:
            yield text
        if rest := self._reader.last_text():
            yield rest
        await self.final_message()

    async def final_message(self) -> ChatMessage:
        """Read to the end, and return the whole message, with all that was read before.

        A turn that was stopped returns what it had said. One that failed raises `NexusJobError`.
        """
        while await self._next_text() is not None:
            pass
        return await self._driver.run(self._reader.final_message())

    @interruptible  # async only
    async def display(self) -> ChatMessage:
        """Print the text as it arrives, in a notebook or a terminal, and return the final message.

        Ctrl-C, a notebook's interrupt or a cancellation stops the turn on the server first.
        """
        from nexus._notebook.printer import Printer

        try:
            async with self:
                with Printer() as printer:
                    async for text in self.text_stream:
                        printer.write(text)
        except (asyncio.CancelledError, KeyboardInterrupt) as interrupt:
            await self._driver.run(stop_after(interrupt, self._reader))
            raise
        return await self.final_message()

    async def _next_text(self) -> str | None:
        reader = self._reader
        reader.check_free()
        reader.wants_text = True
        try:
            return cast("str | None", await self._next_item())
        finally:
            reader.wants_text = False
