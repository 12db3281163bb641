"""Runs the chat routes' flows on the event loop, with no thread for each stream.

Whatever blocks runs in one of two small pools. The store has its own, so that a slow function of
the app's cannot delay the storing of answers.
"""

from __future__ import annotations

import asyncio
import contextvars
import inspect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, TypeVar

from nexus._core.flow.steps import Flow, Sleep, Step
from nexus._core.log import logger
from nexus.web._steps import Ask, Invoke, Relay, Spawn, StoreQuery

T = TypeVar("T")

_APP_THREADS: Final = ThreadPoolExecutor(24, "nexus-hook")
_STORE_THREADS: Final = ThreadPoolExecutor(5, "nexus-store")  # the size of SQLAlchemy's pool

_tasks: set[asyncio.Task[Any]] = set()  # the loop itself holds only weak references


async def run_to_end(flow: Flow[T]) -> T:
    """Run a route. It goes on if the request is cancelled, so no message is left half sent."""
    return await asyncio.shield(_start(flow))


def _start(flow: Flow[T]) -> asyncio.Task[T]:
    task = asyncio.create_task(_run(flow), name="nexus-chat")
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


async def _run(flow: Flow[T]) -> T:
    try:
        step = next(flow)
        while True:
            try:
                result = await _perform(step)
            except Exception as error:
                step = flow.throw(error)
            else:
                step = flow.send(result)
    except StopIteration as end:
        value: T = end.value
        return value
    finally:
        flow.close()


async def _perform(step: Step) -> Any:
    match step:
        case Invoke() if inspect.iscoroutinefunction(step.function):
            return await step.function()
        case Invoke():
            result = await _in_thread(_APP_THREADS, step.function)
            return await result if inspect.isawaitable(result) else result  # from a lambda
        case StoreQuery():
            return await _in_thread(_STORE_THREADS, step.function)
        case Ask():
            return await step.driver.run(step.flow)
        case Relay():
            while data := await step.driver.pull(step.feed):
                step.write(data)
        case Spawn():
            _start(step.flow).add_done_callback(_log_failure)
        case _:
            assert isinstance(step, Sleep)
            await asyncio.sleep(step.seconds)
    return None


def _in_thread(pool: ThreadPoolExecutor, function: Callable[[], T]) -> asyncio.Future[T]:
    context = contextvars.copy_context()
    return asyncio.get_running_loop().run_in_executor(pool, context.run, function)


def _log_failure(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        logger.error("A chat's background work failed", exc_info=error)
