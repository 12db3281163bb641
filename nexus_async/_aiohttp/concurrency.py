"""Waiting, and running flows side by side, on an event loop that is never blocked."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any

from nexus._core.flow.steps import Flow, Offload, Sleep, Step, Wait
from nexus_async._interrupts import interruptible

_running: dict[asyncio.AbstractEventLoop, set[Flow[Any]]] = {}


def flows_of_this_loop() -> set[Flow[Any]]:
    """Where the driver records the flows that it is running."""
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


def perform(step: Step) -> Awaitable[Any]:
    """The result of a step that needs no network."""
    if type(step) is Sleep:
        return asyncio.sleep(step.seconds)
    if type(step) is Offload:
        return asyncio.to_thread(step.attempt)
    assert type(step) is Wait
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
async def run_all(
    run: Callable[..., Coroutine[Any, Any, None]], flows: Sequence[Flow[None]]
) -> None:
    """Run each flow in a task. The first error cancels the others, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for flow in flows:
                group.create_task(run(flow))
    except ExceptionGroup as errors:
        first = errors.exceptions[0]
    else:
        return
    raise first
