"""Performs the steps of flows on the calling thread."""

from __future__ import annotations

import contextlib
import contextvars
import queue
import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from nexus._core.flow.intercept import intercept
from nexus._core.flow.steps import Flow, ItemFlow, Offload, Read, Send, Sleep, Step, Wait
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.paging.page import fetch_page, fetch_paged
from nexus._core.paging.styles import Style
from nexus._page import Page
from nexus._requests.transport import Transport

if TYPE_CHECKING:
    from nexus._stream import EventStream

T = TypeVar("T")


class Driver:
    """A configuration and the transport that serves it."""

    is_async: ClassVar[bool] = False

    def __init__(self, config: Config, transport: Transport) -> None:
        self.config = config
        self.transport = transport

    def call(self, call: Call[T]) -> T:
        return self.run(fetch(self.config, call))

    def page(self, call: Call[T]) -> Page[T]:
        return self.run(fetch_page(self, call, Page))

    def paged(self, call: Call[T], style: Style) -> T:
        return self.run(fetch_paged(self, call, style))

    def events(self, call: Call[T]) -> EventStream[T]:
        # Imported here, so that a program which never streams starts sooner.
        from nexus._core.http.streams import open_events
        from nexus._stream import EventStream

        return EventStream(self, self.run(open_events(self.config, call)))

    def pull(self, feed: ItemFlow[T]) -> T | None:
        """The next item of `feed`, or `None` at its end."""
        flow: Flow[T | None] = feed  # type: ignore[assignment]  # `run` stops at an item too
        return self.run(flow)

    def run(self, flow: Flow[T]) -> T:
        """Perform the steps of `flow` until it returns, or yields an item."""
        try:
            step = next(flow)
            while isinstance(step, Step):
                result = self._perform(step)
                step = flow.throw(result) if isinstance(result, Exception) else flow.send(result)
        except StopIteration as end:
            value: T = end.value
            return value
        except BaseException:
            flow.close()
            raise
        return step

    def _perform(self, step: Step) -> Any:
        """The result of `step`, or the exception to throw into its flow."""
        if type(step) is Read:  # not `match`, whose cost would show in every chunk
            return self.transport.read(step)
        if type(step) is Send:
            return self.transport.send(step)
        if type(step) is Sleep:
            return time.sleep(step.seconds)
        if type(step) is Wait:
            return _wait(step)
        assert type(step) is Offload
        return step.attempt()


def _wait(step: Wait) -> None:
    # Not `threading.Event`, whose lock Ctrl-C can leave held.
    woken: queue.SimpleQueue[None] = queue.SimpleQueue()
    step.subscribe(partial(woken.put, None))
    with contextlib.suppress(queue.Empty):
        woken.get(timeout=step.timeout)


class _Abandoned(BaseException):
    """Ends a flow that nobody waits for, as cancellation ends a task."""


def run_all(driver: Driver, flows: Sequence[Flow[None]]) -> None:
    """Run each flow on a thread. An error or Ctrl-C is raised at once, and no more steps start."""
    outcomes: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
    under_way: set[Step] = set()
    is_over = False

    def perform(step: Step) -> Flow[Any]:
        under_way.add(step)
        try:
            if is_over:
                raise _Abandoned
            return (yield step)
        finally:
            under_way.remove(step)

    def run(flow: Flow[None]) -> None:
        try:
            outcomes.put(driver.run(intercept(flow, perform)))
        except BaseException as error:
            outcomes.put(error)

    try:
        for flow in flows:
            # Daemons, unlike an executor's threads, do not hold up the exit after Ctrl-C.
            context = contextvars.copy_context()
            threading.Thread(target=context.run, args=(run, flow), daemon=True).start()
        for _ in flows:
            if (error := outcomes.get()) is not None:
                raise error
    finally:
        is_over = True
        for step in under_way.copy():
            if isinstance(step, Read):
                step.body.close()  # which wakes its thread
