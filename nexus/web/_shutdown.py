"""Lets a worker that exits finish its `after_turn` hooks.

Once an answer is stored, no other worker will run its hook. A turn that is still being read needs
no such care, because the chat's next request fetches it. But it must not be stored after the wait,
when the process may end at any moment.
"""

from __future__ import annotations

import atexit
import contextlib
import threading
from collections.abc import Iterator
from typing import Final

_GRACE_SECONDS: Final = 20.0

_changed = threading.Condition()
_unfinished: set[object] = set()
_exits = 0  # not a flag, because a test may start the app again


class ExitingError(Exception):
    """The worker has finished waiting for hooks."""


def wait_for_hooks(timeout: float = _GRACE_SECONDS) -> bool:
    """Block until each `after_turn` that this process has begun is done, and say whether it is.

    This happens by itself under WSGI, and with `chat_router`. Any other ASGI app calls it as its
    lifespan ends, off the event loop: `await asyncio.to_thread(wait_for_hooks)`. A turn that is
    still running afterwards is left to its chat's next request, in any worker.

    Args:
        timeout: The most seconds to wait.
    """
    global _exits
    with _changed:
        are_done = _changed.wait_for(lambda: not _unfinished, timeout)
        _exits += 1
    return are_done


def exits() -> int:
    """How often `wait_for_hooks` has returned."""
    return _exits


@contextlib.contextmanager
def delaying_exit(exits_before: int) -> Iterator[None]:
    """`wait_for_hooks` waits for this block. Raises if it has returned since `exits_before`."""
    with _changed:
        if _exits != exits_before:
            raise ExitingError
        _unfinished.add(block := object())
    try:
        yield
    finally:
        with _changed:
            _unfinished.remove(block)
            _changed.notify_all()


atexit.register(wait_for_hooks)
