"""Calls that share a rate limit wait together, and then start again one by one.

Without this, every call that gets a 429 comes back at the same moment, and most of them get another
429. The server does not publish its limit, so the pace is learned. A *round* lasts from the end of
one pause to the end of the next, and each round starts a few times faster than the last one's
average. That uses up the server's allowance early, with few requests in flight when it runs out.
"""

from __future__ import annotations

import math
import time

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Flow, Sleep

_FIRST_RATE = 100.0  # requests a second, until a round has measured better
_PROBE_RATE = 20.0  # each round without a success halves a rate that is above this
_HEADROOM = 5.0  # a round's starting rate, as a multiple of the last round's average
_SPEED_UP = 1.04  # for each success, so that pacing fades away once the limit stops mattering


class Pacer:
    """The pace of the calls that have one credential and organization.

    Its numbers are estimates, so they are updated without a lock.
    """

    def __init__(self) -> None:
        self.calls: set[object] = set()
        self.last_success = -math.inf
        self.last_shared = -math.inf  # when a call last ended while others were being paced
        self.paused_at = self._paused_until = -math.inf
        self._line = Slots(1)
        self._next_start = -math.inf
        self._rate = math.inf
        self._round_began = -math.inf
        self._successes = 0

    def note_success(self, now: float) -> None:
        self.last_success = now
        self._successes += 1
        self._rate *= _SPEED_UP

    def pause(self, seconds: float, sent_at: float) -> None:
        """Hold back all calls for `seconds`, because a request sent at `sent_at` got a 429."""
        self.paused_at = time.monotonic()
        end = self.paused_at + seconds
        self._paused_until = max(self._paused_until, end)
        if sent_at > self._round_began:  # the first 429 of this round
            if not self._successes and self._rate > _PROBE_RATE:
                self._rate /= 2  # some servers count refused requests against the limit too
            self._rate = min(self._rate, _FIRST_RATE)
            if self._successes:
                average = self._successes / (end - self._round_began)
                self._rate = max(_HEADROOM * average, self._rate / 2)
            self._round_began, self._successes = end, 0

    def take_turn(self, call: object, time_left: float, *, first: bool) -> Flow[None]:
        """Wait until `call` may start, but no longer than `time_left`.

        A pause that is longer than that is not waited for at all. The call goes ahead, and the
        server's own response tells its caller how long to wait. A lone call has already waited.
        """
        deadline, line = time.monotonic() + time_left, self._line
        if len(self.calls) == 1 or self._paused_until > deadline:
            return
        try:
            if not line.try_acquire(call):
                yield line.wait(call, time_left, first=first)
            # Only the call at the front sleeps. The pause can grow while it does.
            while time.monotonic() < (start := self._earliest_start()) < deadline:
                yield Sleep(max(start - time.monotonic(), 0))
            self._next_start = time.monotonic() + 1 / self._rate
        finally:
            line.release(call)

    def leave(self, call: object) -> None:
        self.calls.discard(call)
        self._line.release(call)

    def _earliest_start(self) -> float:
        return max(self._paused_until, self._next_start)
