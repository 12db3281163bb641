"""Performs the steps of flows on the running event loop, which it never blocks."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable
from typing import Any, ClassVar, TypeVar

from nexus._core.flow.steps import Flow, ItemFlow, Offload, Read, Send, Sleep, Step
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.failures import detached
from nexus._core.http.fetch import fetch
from nexus._core.http.streams import open_events
from nexus._core.paging.page import fetch_page, fetch_paged
from nexus._core.paging.styles import Style
from nexus.errors import NexusError
from nexus_async._aiohttp.transport import AsyncTransport
from nexus_async._page import AsyncPage
from nexus_async._stream import AsyncEventStream

T = TypeVar("T")


class AsyncDriver:
    """A configuration and the transport that serves it."""

    is_async: ClassVar[bool] = True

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
        return AsyncEventStream(self, await self.run(open_events(self.config, call)))

    def pull(self, feed: ItemFlow[T]) -> Awaitable[T | None]:
        """The next item of `feed`, or `None` at its end."""
        flow: Flow[T | None] = feed  # type: ignore[assignment]  # `run` stops at an item too
        return self.run(flow)

    async def run(self, flow: Flow[T]) -> T:
        """Perform the steps of `flow` until it returns, or hands over something else."""
        try:
            step = next(flow)
            while isinstance(step, Step):
                try:
                    result = await self._perform(step)
                except NexusError as error:
                    failure = detached(error)
                except BaseException:
                    flow.close()
                    raise
                else:
                    step = flow.send(result)
                    continue
                step = flow.throw(failure)
        except StopIteration as end:
            value: T = end.value
            return value
        return step

    def _perform(self, step: Step) -> Awaitable[Any]:
        if type(step) is Read:  # not `match`, whose cost would show in every chunk
            return self.transport.read(step)
        if type(step) is Send:
            return self.transport.send(step)
        if type(step) is Sleep:
            return asyncio.sleep(step.seconds)
        assert type(step) is Offload
        return asyncio.to_thread(step.function)
