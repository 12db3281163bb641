"""Waiting, and running flows side by side, on threads."""

from __future__ import annotations

import contextlib
import contextvars
import queue
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nexus._core.flow.middleware import intercept
from nexus._core.flow.steps import Flow, Offload, Read, Sleep, Step, Wait


def perform(step: Step) -> Any:
    """The result of a step that needs no network."""
    if type(step) is Sleep:
        return time.sleep(step.seconds)
    if type(step) is Offload:
        return step.attempt()
    assert type(step) is Wait
    # Not `threading.Event`, whose lock Ctrl-C can leave held.
    woken: queue.SimpleQueue[None] = queue.SimpleQueue()
    step.subscribe(partial(woken.put, None))
    with contextlib.suppress(queue.Empty):
        woken.get(timeout=step.timeout)
    return None


class _Abandoned(BaseException):
    """Ends a flow that nobody waits for, as cancellation ends a task."""


def run_all(run: Callable[..., None], flows: Sequence[Flow[None]]) -> None:
    """Run each flow on a thread. An error or Ctrl-C is raised at once, and no more steps start."""
    outcomes: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
    under_way: set[Step] = set()
    is_over = False

    def unless_over(step: Step) -> Flow[Any]:
        under_way.add(step)
        try:
            if is_over:
                raise _Abandoned
            return (yield step)
        finally:
            under_way.remove(step)

    def work(flow: Flow[None]) -> None:
        try:
            run(intercept(flow, unless_over))
            outcomes.put(None)
        except BaseException as error:
            outcomes.put(error)

    try:
        for flow in flows:
            # Daemons, unlike an executor's threads, do not hold up the exit after Ctrl-C.
            context = contextvars.copy_context()
            threading.Thread(target=context.run, args=(work, flow), daemon=True).start()
        for _ in flows:
            if (error := outcomes.get()) is not None:
                raise error
    finally:
        is_over = True
        for step in under_way.copy():
            if isinstance(step, Read):
                step.body.close()  # which wakes its thread
