"""One turn's answer, as it arrives."""

from __future__ import annotations

from collections.abc import AsyncIterator

from nexus._core.chat.answer import Answer
from nexus._core.chat.message import ChatMessage
from nexus.models import ChatStreamChunk
from nexus_async._stream import AsyncEventStream


class AsyncChatStream(AsyncEventStream[ChatStreamChunk]):
    """The typed chunks of a turn, each exactly once. A dropped connection resumes by itself.

    Iteration, `text_stream` and `final_message()` share one pass over the turn.
    """

    _source: Answer

    @property
    def last_event_id(self) -> str | None:
        """The cursor of the last chunk that was handed over: what `resume` takes."""
        return self._source.cursor

    @property
    async def text_stream(self) -> AsyncIterator[str]:
        """The text deltas alone. At the end it raises `NexusJobError` if the turn failed."""
        async for chunk in self:
            if chunk.type == "text-delta":
                yield chunk.delta
        await self.final_message()

    async def final_message(self) -> ChatMessage:
        """Read to the end, and give the whole message, with all that was read before.

        A turn that was stopped gives what it had said. One that failed raises `NexusJobError`.
        """
        async for _ in self:
            pass
        return await self._driver.run(self._source.final_message())
