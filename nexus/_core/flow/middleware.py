"""Flows that wrap another flow, and see each of its steps."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from typing import Any, TypeVar

from nexus._core.flow.steps import Flow, ItemFlow, Send, Sleep, Step, Wait
from nexus.errors import NexusTimeoutError

T = TypeVar("T")


def intercept(flow: Flow[T], perform: Callable[[Step], Flow[Any]]) -> Flow[T]:
    """Run `flow`, with `perform(step)` in place of each step that it yields."""
    with contextlib.closing(flow):
        try:
            step = next(flow)
            while True:
                try:
                    result = yield from perform(step)
                except Exception as error:
                    step = flow.throw(error)
                else:
                    step = flow.send(result)
        except StopIteration as end:
            value: T = end.value
            return value


def for_each(feed: ItemFlow[T], take: Callable[[T], object]) -> Flow[None]:
    """Run `feed` to its end, and give each of its items to `take`."""
    # Not through `intercept`, whose generator for each step would show in every chunk.
    with contextlib.closing(feed), contextlib.suppress(StopIteration):
        item = next(feed)
        while True:
            try:
                result = (yield item) if isinstance(item, Step) else take(item)
            except Exception as error:
                item = feed.throw(error)
            else:
                item = feed.send(result)


class DeadlineError(Exception):
    """The time given to `within` has run out. Its caller says what that means to the user."""


def within(seconds: float, flow: Flow[T]) -> Flow[T]:
    """Run `flow`, or raise `DeadlineError` once `seconds` have passed.

    A request's own timeout covers one attempt. This also covers retries, queues and pauses: it cuts
    short the step that would pass the deadline. Sleeps are also counted, so that the time runs out
    in a test that has frozen the clock.
    """
    deadline, unslept = time.monotonic() + seconds, seconds

    def perform(step: Step) -> Flow[Any]:
        nonlocal unslept
        if (left := min(deadline - time.monotonic(), unslept)) <= 0:
            raise DeadlineError
        if isinstance(step, Send | Wait) and (step.timeout is None or step.timeout > left):
            step.timeout = left
            with contextlib.suppress(NexusTimeoutError):
                return (yield step)
        elif isinstance(step, Sleep) and step.seconds >= left:
            yield Sleep(left)
        else:
            unslept -= step.seconds if isinstance(step, Sleep) else 0
            return (yield step)
        raise DeadlineError

    return (yield from intercept(flow, perform))
