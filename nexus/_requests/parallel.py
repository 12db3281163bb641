"""Runs several flows at once, each on a thread."""

from __future__ import annotations

import contextvars
import queue
import threading
from collections.abc import Sequence
from typing import Any

from nexus._core.flow.intercept import intercept
from nexus._core.flow.steps import Flow, Read, Step
from nexus._requests.driver import Driver


class _Abandoned(BaseException):
    """Ends a flow that nobody waits for, as cancellation ends a task."""


def run_all(driver: Driver, flows: Sequence[Flow[None]]) -> None:
    """Run `flows` to their ends. An error or Ctrl-C is raised at once, and no more steps start."""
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
