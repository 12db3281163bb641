"""The steps that the routes' flows yield, besides `Sleep`.

A runner performs them: on threads for Flask and Django (`_threads`), and on the event loop for
Starlette. Unlike a client's driver, a runner throws every `Exception` from a step into the flow, so
a flow can clean up after a failed hook or query.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from nexus._core.flow.steps import Flow, ItemFlow, Step
from nexus._core.http.config import Config
from nexus._core.record import record

T = TypeVar("T")


class AnyDriver(Protocol):
    """The driver of either client. The async one returns awaitables."""

    config: Config

    def run(self, flow: Flow[Any]) -> Any: ...

    def pull(self, feed: ItemFlow[Any], /) -> Any: ...


@record
class Invoke(Step):
    """Return the result of a function that may block, such as one of the app's own."""

    function: Callable[[], object]


@record
class StoreQuery(Step):
    """Return the result of a function that uses the store."""

    function: Callable[[], object]


@record
class Ask(Step):
    """Return the result of a flow that talks to Nexus, which the client's driver runs."""

    driver: AnyDriver
    flow: Flow[Any]


@record
class Relay(Step):
    """Read a stream from Nexus to its end, and pass each item to `write`."""

    driver: AnyDriver
    feed: ItemFlow[bytes]
    write: Callable[[bytes], None]


@record
class Spawn(Step):
    """Start a flow that outlives the request. An exception from it is logged."""

    flow: Flow[object]


def query(function: Callable[[], T]) -> Flow[T]:
    """The `StoreQuery` step, with its result's type."""
    result: T = yield StoreQuery(function)
    return result
