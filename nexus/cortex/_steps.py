"""What the protocol asks of a pump.

A rule is a generator, a *flow*: it yields steps and is sent their results. Between two steps a flow
has the protocol to itself. Across a step anything may change, so it checks again after a `Wait`.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import Any, TypeAlias, TypeVar

from attrs import frozen

T = TypeVar("T")


@frozen
class Launch:
    """Start the CLI, unless another caller has."""


@frozen
class Wait:
    """Pause until `until()` holds, or for `timeout` seconds. The result says whether it held."""

    until: Callable[[], object]
    timeout: float | None = None


@frozen(repr=False)
class Outcome:
    """What the user's code returned or raised."""

    value: Any = None
    error: BaseException | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


@frozen(repr=False)
class Invoke:
    """Run the user's code, while everything else goes on. The result is an `Outcome`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def perform(self) -> Outcome:
        try:
            return Outcome(self.function(*self.arguments))
        except BaseException as error:  # even `sys.exit()` in a callback must end in an answer
            return Outcome(error=error)


Step: TypeAlias = Launch | Wait | Invoke
Flow: TypeAlias = Generator[Step, Any, T]


def wait_until(condition: Callable[[], object]) -> Flow[None]:
    """Return at a moment when `condition()` holds."""
    while not condition():
        yield Wait(condition)
