"""What the routes need from the kind of server that they run in.

The routes are written once, as `async def`, and they await nothing but a `Runtime`. Starlette's
runtime works on the event loop. Here is the one for Flask and Django: each of its methods simply
blocks, so a coroutine never suspends, and `run` takes it to its end in one step, with no loop.
"""

from __future__ import annotations

import contextlib
import contextvars
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from typing import Any, Final, Protocol, TypeAlias, TypeVar

from nexus._core.flow.steps import Flow
from nexus._core.http.config import Config
from nexus._core.log import logger

T = TypeVar("T")

Work: TypeAlias = Callable[[], Coroutine[Any, Any, object]]

BACKGROUND_NAME: Final = "nexus-chat"
"""The name of each thread or task that outlives a request."""

SMALL_BYTES: Final = 2**16
"""So much JSON is parsed too quickly to hold up an event loop."""


class AnyDriver(Protocol):
    """The driver of either client. The async one returns awaitables."""

    config: Config

    def run(self, flow: Flow[Any]) -> Any: ...


class Runtime(Protocol):
    """Everything that can block."""

    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Call one of the app's functions, for a request."""

    async def call_after_turn(self, function: Callable[[T], object], turn: T) -> None:
        """Call `after_turn`. However slow it is, it takes nothing that a request needs."""

    async def offload(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a function of ours that blocks, such as a method of the store."""

    def ask(self, driver: AnyDriver, flow: Flow[T]) -> Awaitable[T]:
        """Make a call to Nexus."""

    async def sleep(self, seconds: float) -> None: ...

    def spawn(self, work: Work) -> object:
        """Start work that outlives the request, with its context variables. Errors are logged."""

    async def spawn_and_wait(self, work: Work, timeout: float) -> None:
        """Start such work, and wait for it for at most `timeout` seconds."""


class ThreadRuntime(Runtime):
    """Blocks the calling thread, and gives background work a thread of its own."""

    def __init__(
        self, background: Callable[[], contextlib.AbstractContextManager[object]] | None = None
    ) -> None:
        """`background` makes the context manager within which each of those threads works."""
        self._background = background or contextlib.nullcontext

    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        return function(*arguments)

    async def call_after_turn(self, function: Callable[[T], object], turn: T) -> None:
        await self.call(function, turn)

    async def offload(self, function: Callable[..., T], *arguments: object) -> T:
        return function(*arguments)

    async def ask(self, driver: AnyDriver, flow: Flow[T]) -> T:
        result: T = driver.run(flow)
        return result

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    def spawn(self, work: Work) -> threading.Thread:
        def target() -> None:
            with self._background():
                run(logged(work))

        # A daemon, so that a long turn cannot delay a restart.
        thread = threading.Thread(
            target=contextvars.copy_context().run, args=[target], name=BACKGROUND_NAME, daemon=True
        )
        thread.start()
        return thread

    async def spawn_and_wait(self, work: Work, timeout: float) -> None:
        self.spawn(work).join(timeout)


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """The result of a coroutine that awaits only a `ThreadRuntime`."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise AssertionError("The routes have awaited something other than their runtime")


async def logged(work: Work) -> None:
    try:
        await work()
    except Exception:
        logger.exception("A chat's background work failed")


def poll_delays() -> Iterator[float]:
    """The waits of a loop that polls for something which usually happens soon."""
    delay = 0.01
    while True:
        yield delay
        delay = min(delay * 1.5, 1.0)
