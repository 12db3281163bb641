"""Performs the steps of flows. It knows no rule, and leaves the I/O to its transport's package."""

from __future__ import annotations

from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any, TypeVar

from nexus._core.flow.steps import Flow, ItemFlow, Read, Send, Step
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch, open_stream
from nexus._core.paging.page import fetch_page, fetch_paged
from nexus._core.paging.styles import Style
from nexus_async._aiohttp import concurrency
from nexus_async._aiohttp.transport import AsyncTransport
from nexus_async._page import AsyncPage

if TYPE_CHECKING:
    from nexus_async._stream import AsyncEventStream

T = TypeVar("T")


class AsyncDriver:
    """A configuration and the transport that serves it."""

    is_async = True

    def __init__(self, config: Config, transport: AsyncTransport) -> None:
        self.config = config
        self.transport = transport

    def call(self, call: Call[T]) -> Awaitable[T]:
        return self.run(fetch(self.config, call))

    async def page(self, call: Call[T]) -> AsyncPage[T]:
        return await self.run(fetch_page(self, call, AsyncPage))

    async def paged(self, call: Call[T], style: Style) -> T:
        return await self.run(fetch_paged(self, call, style))

    async def events(self, call: Call[T]) -> AsyncEventStream[T]:
        # Imported here, so that a program which never streams starts sooner.
        from nexus._core.http.streams import EventReader
        from nexus_async._stream import AsyncEventStream

        response = await self.run(open_stream(self.config, call))
        return AsyncEventStream(self, EventReader(self.config, response, call.result))

    def pull(self, feed: ItemFlow[T]) -> Awaitable[T | None]:
        """The next item of `feed`, or `None` at its end."""
        flow: Flow[T | None] = feed  # type: ignore[assignment]  # `run` stops at an item too
        return self.run(flow)

    async def run(self, flow: Flow[T]) -> T:
        """Perform the steps of `flow` until it returns, or yields an item."""
        running = concurrency.flows_of_this_loop()  # async only
        try:
            running.add(flow)  # async only
            step = next(flow)
            while isinstance(step, Step):
                result = await self._perform(step)
                step = flow.throw(result) if isinstance(result, Exception) else flow.send(result)
        except StopIteration as end:
            value: T = end.value
            return value
        except BaseException:
            flow.close()
            raise
        finally:  # async only
            running.discard(flow)  # async only
        return step

    def _perform(self, step: Step) -> Awaitable[Any]:
        """The result of `step`, or the exception to throw into its flow."""
        if type(step) is Read:  # not `match`, whose cost would show in every chunk
            return self.transport.read(step)
        if type(step) is Send:
            return self.transport.send(step)
        return concurrency.perform(step)
