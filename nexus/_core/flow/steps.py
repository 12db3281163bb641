"""The language between the rules and the drivers.

A rule is a generator, a *flow*. It yields a step for each thing that would block and is sent the
step's result; a failed step is thrown into it as a `NexusError`. A driver, sync or async, performs
the steps and knows no rule. So each rule is written once.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from typing import Any, Protocol, TypeAlias, TypeVar

from nexus._core.record import record

T = TypeVar("T")


class Step:
    """Something that a driver does for a flow."""

    __slots__ = ()


Flow: TypeAlias = Generator[Step, Any, T]
"""A rule that ends with a `T`."""

ItemFlow: TypeAlias = Generator[Step | T, Any, None]
"""A rule that hands over `T`s, never `None`, between its steps."""


@record
class Send(Step):
    """Send one request, once, and give its `Response` within `timeout` seconds.

    The body is read within that time too, unless `stream` is set and the answer is a stream.
    """

    method: str
    path: str
    url: str
    headers: dict[str, str]
    body: bytes | None
    timeout: float
    stream: bool


class Connection(Protocol):
    """The unread body of a streamed answer. Only its own transport can read it."""

    def close(self) -> None:
        """Hang up at once, unless the body was read to its end. May be repeated."""


@record
class Response:
    """An answer, with either its whole `body` or an open `connection`."""

    status: int
    headers: Mapping[str, str]  # ignores case
    body: bytes = b""
    connection: Connection | None = None
    attempts: int = 1  # the requests that it took

    def close(self) -> None:
        if self.connection is not None:
            self.connection.close()


@record
class Read(Step):
    """Give the next bytes as soon as any arrive, or `b""` at the end; `timeout` bounds silence."""

    connection: Connection
    timeout: float


@record
class Sleep(Step):
    """Wait."""

    seconds: float


@record
class Offload(Step):
    """Give the result of a function that reads local files, and so may not run on an event loop."""

    function: Callable[[], object]
