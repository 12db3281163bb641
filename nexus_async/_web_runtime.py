"""Runs the chat routes on the event loop, with no thread for each stream.

Whatever blocks runs in a small pool. There are three, so that a slow `after_turn` cannot delay a
request, and none of the app's functions can delay the storing of an answer.
"""

from __future__ import annotations

import asyncio
import contextvars
import inspect
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, TypeVar

from nexus._core.flow.steps import Flow
from nexus.web._runtime import BACKGROUND_NAME, AnyDriver, Runtime, Work, logged

T = TypeVar("T")

_REQUEST_THREADS: Final = ThreadPoolExecutor(24, "nexus-hook")
_AFTER_TURN_THREADS: Final = ThreadPoolExecutor(16, "nexus-after-turn")
_STORE_THREADS: Final = ThreadPoolExecutor(5, "nexus-store")  # the size of SQLAlchemy's pool

_tasks: set[asyncio.Task[Any]] = set()  # the loop itself holds only weak references


class LoopRuntime(Runtime):
    """Never blocks the running event loop."""

    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        return await _call(_REQUEST_THREADS, function, *arguments)

    async def call_after_turn(self, function: Callable[[T], object], turn: T) -> None:
        await _call(_AFTER_TURN_THREADS, function, turn)

    async def offload(self, function: Callable[..., T], *arguments: object) -> T:
        return await _in_thread(_STORE_THREADS, function, *arguments)

    async def ask(self, driver: AnyDriver, flow: Flow[T]) -> T:
        result: T = await driver.run(flow)
        return result

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def spawn(self, work: Work) -> asyncio.Task[None]:
        return start_task(logged(work))

    async def spawn_and_wait(self, work: Work, timeout: float) -> None:
        await asyncio.wait([self.spawn(work)], timeout=timeout)


def start_task(coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    task = asyncio.create_task(coroutine, name=BACKGROUND_NAME)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


async def _call(pool: ThreadPoolExecutor, function: Callable[..., Any], *arguments: object) -> Any:
    if inspect.iscoroutinefunction(function):
        return await function(*arguments)
    result = await _in_thread(pool, function, *arguments)
    return await result if inspect.isawaitable(result) else result  # from a lambda


def _in_thread(
    pool: ThreadPoolExecutor, function: Callable[..., T], *arguments: object
) -> asyncio.Future[T]:
    def call() -> T:
        try:
            return function(*arguments)
        except StopIteration as error:  # a future cannot carry it, and would never end
            raise RuntimeError("A function raised StopIteration") from error

    return asyncio.get_running_loop().run_in_executor(pool, contextvars.copy_context().run, call)
