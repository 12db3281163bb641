"""Wall-clock deadlines for requests, with no extra thread.

A socket's timeout starts again at each read, so a peer that drips bytes outlasts it. Here every
read and write first sets the timeout to the time that is left.
"""

from __future__ import annotations

import http.client
import socket
import time
from contextvars import ContextVar
from typing import Any

current_deadline: ContextVar[float] = ContextVar("current_deadline")
"""The deadline of the request that is being sent. requests has no way to pass it down."""


def time_left(deadline: float) -> float:
    """The seconds until `deadline`. Raises `TimeoutError` if there are none."""
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


class TimedReader(socket.SocketIO):
    """The raw reader under a response. It obeys a deadline, and then a limit on silence."""

    _sock: socket.socket
    deadline: float | None = None
    is_paused = False
    at_end = False

    @classmethod
    def of(cls, response: http.client.HTTPResponse) -> TimedReader | None:
        """The reader of `response`, put under the current deadline. A mock has none."""
        reader = getattr(response.fp, "raw", None)
        if type(reader) is socket.SocketIO:
            # Changed in place, because the buffer above it may already hold a part of the body.
            reader.__class__ = cls
            reader.deadline = current_deadline.get()  # type: ignore[attr-defined]
        return reader if isinstance(reader, cls) else None

    def limit_silence(self, seconds: float) -> None:
        """Replace the deadline with a limit on each single read."""
        self.deadline = None
        if not self.closed:  # once it is, the socket may be serving another request
            self._sock.settimeout(seconds)

    def readinto(self, buffer: Any) -> int | None:
        if self.is_paused:
            return None  # to the buffer above, this means that nothing has arrived yet
        if self.deadline is not None:
            self._sock.settimeout(time_left(self.deadline))
        size = super().readinto(buffer)
        self.at_end = size == 0
        return size
