"""The steps that a flow asks of a driver.

A *flow* is a generator that holds one rule of the SDK. For each operation that would block, it
yields a step, and the driver sends back the result. If a step fails, the driver throws the error
into the flow. The sync and async drivers only perform steps, so each rule is written once.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from nexus._core.record import record

if TYPE_CHECKING:
    from nexus._core.http.tracing import TurnSpan

T = TypeVar("T")


class Step:
    """An operation that a driver performs for a flow."""

    __slots__ = ()


Flow: TypeAlias = Generator[Step, Any, T]
"""A flow that returns a `T`."""

ItemFlow: TypeAlias = Generator[Step | T, Any, None]
"""A flow that yields items of type `T`, never `None`, between its steps."""


@record
class Send(Step):
    """Send one request, once, and return its `Response` within `timeout` seconds.

    The response body is read within that time too, unless `stream` is set and the response is a
    stream. The transports ignore `route`, `repeatable` and `long_running`; the request chain
    reads them.

    An `external` request is not for the API, and may go to another origin. It gets no header,
    cookie or auth from a caller's session.
    """

    method: str
    route: str
    path: str
    url: str
    headers: dict[str, str]
    body: bytes | Iterable[bytes] | None  # each iteration starts from the top
    timeout: float
    stream: bool
    repeatable: bool
    long_running: bool
    external: bool = False


class OpenBody(Protocol):
    """The unread body of a streamed response. Only its own transport can read it."""

    def close(self) -> None:
        """Close the connection, unless the body was read to its end. Safe to call again."""


@record
class Response:
    """An HTTP response, with either its whole `body` or an `open_body`."""

    status: int
    headers: Mapping[str, str]  # ignores case
    body: bytes = b""
    open_body: OpenBody | None = None
    attempts: int = 1  # the requests that it took
    span: TurnSpan | None = None  # set if this response begins a traced chat turn

    def close(self) -> None:
        if self.open_body is not None:
            self.open_body.close()


@record
class Read(Step):
    """Return the next bytes as soon as any arrive, or `b""` at the end of the body.

    `timeout` is the longest silence that is allowed.
    """

    body: OpenBody
    timeout: float


@record
class Sleep(Step):
    """Wait for a fixed time."""

    seconds: float


@record
class Wait(Step):
    """Wait until another thread or task wakes this one, or for at most `timeout` seconds.

    The driver passes its wake-up function to `subscribe`. That function can be called from any
    thread, and more than once.
    """

    subscribe: Callable[[Callable[[], object]], None]
    timeout: float | None


@record
class Offload(Step):
    """Return the result of a blocking function, which must not run on an event loop."""

    function: Callable[[], object]

    def attempt(self) -> object:
        """The function's result, or the exception that it raised."""
        try:
            return self.function()
        except Exception as error:
            return error
