"""State that a forked child must not share with its parent."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class PerProcess(Generic[T]):
    """A value that is built again after a fork.

    The child inherits the parent's sockets, and the locks and counts of threads that it does not
    have. It must use none of them.
    """

    def __init__(self, build: Callable[[], T]) -> None:
        self._build = build
        self._values = {os.getpid(): build()}

    def get(self) -> T:
        pid = os.getpid()
        if (value := self._values.get(pid)) is None:
            value = self._values.setdefault(pid, self._build())
        return value
