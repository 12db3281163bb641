"""One pause for all the calls that share a rate limit."""

from __future__ import annotations

import math
import random
import time

# Seconds. Calls that start one after another stop at the next 429, where a crowd would all get one.
_JITTER = 0.25


class Pacer:
    """What the calls with one credential and organization know of their rate limit.

    Attributes:
        paused_until: When they may send again.
        last_success: When the server last accepted a request of theirs.
        in_flight: When each request that has no response yet was sent.
    """

    def __init__(self) -> None:
        self.paused_until = self.last_success = -math.inf
        self.in_flight: dict[object, float] = {}

    def pause(self, seconds: float) -> float:
        """Hold back all the calls for at least `seconds`, and return when those are over."""
        end = time.monotonic() + seconds
        self.paused_until = max(self.paused_until, end)
        return end

    def time_to_wait(self) -> float:
        """The rest of the pause, with jitter. It is negative if that is over."""
        return self.paused_until + random.SystemRandom().uniform(0, _JITTER) - time.monotonic()

    def got_through(self, since: float, refused_at: float) -> bool:
        """Whether the server accepted a request after `since`, or one sent before `refused_at`.

        A 429 comes at once, but a success can take minutes. So when a refused call has waited, an
        earlier request that is still in flight was accepted.
        """
        sent = self.in_flight.copy().values()  # other threads change the original
        return self.last_success > since or min(sent, default=math.inf) < refused_at
