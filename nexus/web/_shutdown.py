"""Lets a worker that exits finish its `after_turn` hooks.

Once an answer is stored, no other worker will run its hook. A turn that is still being read needs
no such care, because the chat's next request fetches it.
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


def wait_for_hooks(timeout: float = _GRACE_SECONDS) -> bool:
    """Block until each `after_turn` that this process has begun is done, and say whether it is.

    This happens by itself under WSGI, and with `chat_router`. Any other ASGI app calls it as its
    lifespan ends, off the event loop: `await asyncio.to_thread(wait_for_hooks)`.

    Args:
        timeout: The most seconds to wait.
    """
    with _changed:
        return _changed.wait_for(lambda: not _unfinished, timeout)


@contextlib.contextmanager
def delaying_exit() -> Iterator[None]:
    """`wait_for_hooks` waits for the end of this block."""
    with _changed:
        _unfinished.add(block := object())
    try:
        yield
    finally:
        with _changed:
            _unfinished.remove(block)
            _changed.notify_all()


atexit.register(wait_for_hooks)
