"""How the protocol is written once for threads and for asyncio.

Anything that may have to wait is a generator, called a *routine*. It yields an *effect*, which
describes the blocking work, and the pump sends the effect's result back in. No other code touches
the state machine between two yields. During an effect anything may change, so a routine checks its
condition again after it has waited.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from typing import Any, TypeAlias, TypeVar

from attrs import frozen

T = TypeVar("T")


@frozen
class Launch:
    """Start the CLI, unless another caller has already started it."""


@frozen
class WaitUntil:
    """Pause until `condition()` is true, for `timeout` seconds at most. Returns whether it is."""

    condition: Callable[[], object]
    timeout: float | None = None


@frozen(repr=False)
class CallOutcome:
    """What the user's code returned or raised."""

    value: Any = None
    error: BaseException | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


@frozen(repr=False)
class CallUserCode:
    """Run the user's code without blocking the rest of the session. Returns a `CallOutcome`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def perform(self) -> CallOutcome:
        try:
            return CallOutcome(self.function(*self.arguments))
        except BaseException as error:  # The CLI needs a response even after `sys.exit()`.
            return CallOutcome(error=error)


Effect: TypeAlias = Launch | WaitUntil | CallUserCode
Routine: TypeAlias = Generator[Effect, Any, T]


@frozen
class BackgroundJob:
    """A routine that the pump runs on a thread or task of its own.

    Closing the session cancels the task, unless the job `survives_close`.
    """

    routine: Routine[None]
    survives_close: bool = False


class TimeLimit:
    """A time limit that several waits share. `None` means that there is no limit."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = float("inf") if seconds is None else seconds
        self._end = time.monotonic() + self.seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())


NO_LIMIT = TimeLimit()


def wait_until(condition: Callable[[], object]) -> Routine[None]:
    """Return at a moment when `condition()` is true."""
    while not condition():
        yield WaitUntil(condition)
