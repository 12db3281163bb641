"""Lets a notebook's interrupt through to a coroutine that is waiting."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def interruptible(
    function: Callable[P, Coroutine[Any, Any, T]],
) -> Callable[P, Coroutine[Any, Any, T]]:
    """Keep the loop awake during `function`: ipykernel sees an interrupt only when it wakes."""

    @functools.wraps(function)
    async def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        ticking = asyncio.create_task(_tick())
        try:
            return await function(*args, **kwargs)
        finally:
            ticking.cancel()

    return wrapper


async def _tick() -> None:
    while True:  # noqa: ASYNC110
        await asyncio.sleep(0.1)
