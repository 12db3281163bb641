"""Performs the steps of flows on the running event loop, which it never blocks."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Sequence
from typing import Any, ClassVar, TypeVar

from nexus._core.flow.steps import Flow, ItemFlow, Offload, Read, Send, Sleep, Step, Wait
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.http.streams import open_events
from nexus._core.paging.page import fetch_page, fetch_paged
from nexus._core.paging.styles import Style
from nexus_async._aiohttp.transport import AsyncTransport
from nexus_async._interrupts import interruptible
from nexus_async._page import AsyncPage
from nexus_async._stream import AsyncEventStream

T = TypeVar("T")

_running: dict[asyncio.AbstractEventLoop, set[Flow[Any]]] = {}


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
        """Perform the steps of `flow` until it returns, or yields an item."""
        running = _flows_of_this_loop()
        try:
            running.add(flow)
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
        finally:
            running.discard(flow)
        return step

    def _perform(self, step: Step) -> Awaitable[Any]:
        """The result of `step`, or the exception to throw into its flow."""
        if type(step) is Read:  # not `match`, whose cost would show in every chunk
            return self.transport.read(step)
        if type(step) is Send:
            return self.transport.send(step)
        if type(step) is Sleep:
            return asyncio.sleep(step.seconds)
        if type(step) is Wait:
            return _wait(step)
        assert type(step) is Offload
        return asyncio.to_thread(step.attempt)


def _flows_of_this_loop() -> set[Flow[Any]]:
    loop = asyncio.get_running_loop()
    if (flows := _running.get(loop)) is None:
        _close_abandoned_flows()
        flows = _running[loop] = set()
    return flows


def _close_abandoned_flows() -> None:
    """A loop can be closed with tasks pending. Closing their flows frees the slots they hold."""
    for loop in list(_running):
        if loop.is_closed():
            for flow in list(_running.pop(loop, ())):
                flow.close()


def _wait(step: Wait) -> Awaitable[object]:
    _close_abandoned_flows()
    loop, thread = asyncio.get_running_loop(), threading.get_ident()
    woken = loop.create_future()

    def wake() -> None:
        if woken.done() or loop.is_closed():
            return
        if threading.get_ident() == thread:
            woken.set_result(None)
        else:
            with contextlib.suppress(RuntimeError):  # the loop has closed just now
                loop.call_soon_threadsafe(wake)

    step.subscribe(wake)
    return woken if step.timeout is None else asyncio.wait([woken], timeout=step.timeout)


@interruptible
async def run_all(driver: AsyncDriver, flows: Sequence[Flow[None]]) -> None:
    """Run each flow in a task. The first error cancels the others, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for flow in flows:
                group.create_task(driver.run(flow))
    except ExceptionGroup as errors:
        first = errors.exceptions[0]
    else:
        return
    raise first
