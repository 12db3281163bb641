"""Runs the chat routes on the event loop, with no thread for each stream.

Whatever blocks runs in a small pool. There are three, so that a slow `after_turn` cannot delay a
request, and none of the app's functions can delay the storing of an answer.
"""

from __future__ import annotations

import asyncio
import contextvars
import inspect
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Final, TypeVar

from nexus._core.flow.steps import Flow
from nexus._core.log import logger
from nexus.web._runtime import BACKGROUND_NAME, AnyDriver, Runtime, Work, logged

T = TypeVar("T")

_STUCK_SECONDS: Final = 5.0


class _HookPool:
    """Calls the app's functions. If every thread hangs in one, new threads take over."""

    def __init__(self, size: int, name: str) -> None:
        self._new_threads = partial(ThreadPoolExecutor, size, name)
        self._threads = self._new_threads()
        self._last_start = 0.0

    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        if inspect.iscoroutinefunction(function):
            return await function(*arguments)
        while True:
            job = self._threads.submit(
                contextvars.copy_context().run, self._run, function, arguments
            )
            await asyncio.wait([done := asyncio.wrap_future(job)], timeout=_STUCK_SECONDS)
            if not job.cancel():  # a thread has taken it
                result = await done
                return await result if inspect.isawaitable(result) else result  # from a lambda
            if time.monotonic() >= self._last_start + _STUCK_SECONDS:
                logger.warning("Each thread for the chat's hooks is stuck, so new ones start.")
                self._threads, self._last_start = self._new_threads(), time.monotonic()

    def _run(self, function: Callable[..., T], arguments: tuple[object, ...]) -> T:
        self._last_start = time.monotonic()
        try:
            return function(*arguments)
        except StopIteration as error:  # a future cannot carry it, and would never end
            raise RuntimeError("A function raised StopIteration") from error


_REQUEST_HOOKS: Final = _HookPool(24, "nexus-hook")
_AFTER_TURN_HOOKS: Final = _HookPool(16, "nexus-after-turn")
_STORE_THREADS: Final = ThreadPoolExecutor(5, "nexus-store")  # the size of SQLAlchemy's pool

_tasks: set[asyncio.Task[Any]] = set()  # the loop itself holds only weak references


class LoopRuntime(Runtime):
    """Never blocks the running event loop."""

    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        return await _REQUEST_HOOKS.call(function, *arguments)

    async def call_after_turn(self, function: Callable[[T], object], turn: T) -> None:
        await _AFTER_TURN_HOOKS.call(function, turn)

    async def offload(self, function: Callable[..., T], *arguments: object) -> T:
        call = partial(contextvars.copy_context().run, function, *arguments)
        return await asyncio.get_running_loop().run_in_executor(_STORE_THREADS, call)

    def ask(self, driver: AnyDriver, flow: Flow[T]) -> Awaitable[T]:
        # Not awaited here, because each chunk of a stream resumes every coroutine above it.
        result: Awaitable[T] = driver.run(flow)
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
