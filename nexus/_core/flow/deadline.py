"""One deadline for all the steps of a flow."""

from __future__ import annotations

import contextlib
import time
from typing import Any, TypeVar

from nexus._core.flow.steps import Flow, Send, Sleep, Wait
from nexus.errors import NexusTimeoutError

T = TypeVar("T")


class DeadlineError(Exception):
    """The time given to `within` has run out. Its caller says what that means to the user."""


def within(seconds: float, flow: Flow[T]) -> Flow[T]:
    """Run `flow`, or raise `DeadlineError` once `seconds` have passed.

    A request's own timeout covers one attempt. This also covers retries, queues and pauses: it cuts
    short the step that would pass the deadline. Sleeps are also counted, so that the time runs out
    in a test that has frozen the clock.
    """
    deadline, unslept = time.monotonic() + seconds, seconds
    with contextlib.closing(flow):
        try:
            step = next(flow)
            while (left := min(deadline - time.monotonic(), unslept)) > 0:
                if isinstance(step, Sleep):
                    if step.seconds >= left:
                        yield Sleep(left)
                        break
                    unslept -= step.seconds
                is_shortened = False
                if isinstance(step, Send | Wait) and (step.timeout is None or step.timeout > left):
                    step.timeout, is_shortened = left, True
                try:
                    result: Any = yield step
                except Exception as error:
                    if is_shortened and isinstance(error, NexusTimeoutError):
                        break
                    step = flow.throw(error)
                else:
                    step = flow.send(result)
        except StopIteration as end:
            value: T = end.value
            return value
    raise DeadlineError
