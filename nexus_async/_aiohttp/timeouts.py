"""Timeouts that share one timer on each event loop.

`asyncio.timeout` sets and cancels a timer each time, which adds 5% to a small call and 30% to a
chat chunk. Here, starting and stopping a timeout is only a change to a dict. The timer is set for
the earliest deadline. If that operation has ended when it fires, it is set again for the next.
"""

from __future__ import annotations

import asyncio
import contextvars
import weakref
from collections.abc import Callable


class Timeouts:
    """The timeouts of the operations that are waiting on one loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._deadlines: dict[Callable[[], object], float] = {}
        self._timer: asyncio.TimerHandle | None = None

    @staticmethod
    def current() -> Timeouts:
        """Those of the running loop. They live as long as their timer or a user does."""
        loop = asyncio.get_running_loop()
        return _by_loop.get(id(loop)) or _by_loop.setdefault(id(loop), Timeouts(loop))

    def start(self, seconds: float, expire: Callable[[], object]) -> None:
        """Call `expire` after `seconds`, unless it is stopped first."""
        deadline = self._deadlines[expire] = self._loop.time() + seconds
        if self._timer is None or deadline < self._timer.when():
            self._set_timer(deadline)

    def stop(self, expire: Callable[[], object]) -> bool:
        """End a timeout, and return whether it had expired."""
        return self._deadlines.pop(expire, None) is None

    def _set_timer(self, when: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        # An empty context, so that the timer keeps no variable of a finished request alive.
        self._timer = self._loop.call_at(when, self._fire, context=contextvars.Context())

    def _fire(self) -> None:
        self._timer, now = None, self._loop.time()
        for expire in [expire for expire, deadline in self._deadlines.items() if deadline <= now]:
            del self._deadlines[expire]
            expire()
        if self._deadlines:
            self._set_timer(min(self._deadlines.values()))


_by_loop: weakref.WeakValueDictionary[int, Timeouts] = weakref.WeakValueDictionary()
