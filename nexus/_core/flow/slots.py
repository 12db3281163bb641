"""A fair semaphore that threads and tasks, on any number of event loops, can share."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import partial

from nexus._core.flow.steps import Wait


class Slots:
    """Lets `size` holders in at a time, and queues the others in order of arrival.

    A holder is any object that stands for one call. `release` is safe at any point, and safe to
    repeat, so a `finally` block cleans up after a cancellation or Ctrl-C wherever that struck.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        # Reentrant, because garbage collection can close a flow, and so release, at any moment.
        self._lock = threading.RLock()
        self._holders: set[object] = set()
        self._queue: OrderedDict[object, Callable[[], object]] = OrderedDict()

    def __contains__(self, holder: object) -> bool:
        return holder in self._holders

    def try_acquire(self, holder: object) -> bool:
        """Take a slot if one is free."""
        with self._lock:
            if is_free := len(self._holders) < self._size:
                self._holders.add(holder)
            return is_free

    def wait(self, holder: object) -> Wait:
        """The step that waits in the queue for a slot."""
        return Wait(partial(self._enqueue, holder), timeout=None)

    def release(self, holder: object) -> None:
        """Give up the slot, or the place in the queue, if `holder` has one."""
        with self._lock:
            self._holders.discard(holder)
            if self._queue:
                self._queue.pop(holder, None)
                self._admit()

    def _enqueue(self, holder: object, wake: Callable[[], object]) -> None:
        with self._lock:
            self._queue[holder] = wake
            self._admit()

    def _admit(self) -> None:
        while self._queue:
            holder = next(iter(self._queue))
            if holder not in self._holders and len(self._holders) >= self._size:
                return
            # It leaves the queue last, so that the next `release` can finish an interrupted one.
            self._holders.add(holder)
            self._queue[holder]()
            self._queue.pop(holder, None)
