"""What the calls of one client, and of its `with_options` copies, share while they run."""

from __future__ import annotations

import math
import random
import time
import weakref

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Send
from nexus._core.http.credentials import API_KEY_HEADER, ORGANIZATION_HEADER, TOKEN_HEADER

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


class Traffic:
    """The connection limits, and a `Pacer` for each account that has a call in progress.

    Attributes:
        writes: How many requests other than a GET have got a response.
        posts: How many POSTs have succeeded. Each may have added an item to a list.
        deprecated_routes: Those that the log has warned of.
    """

    def __init__(self, max_connections: int) -> None:
        # Separate limits, so that slow calls can never keep quick ones waiting.
        self._quick, self._slow = Slots(max_connections), Slots(max_connections)
        # Weak, so that chat tokens do not pile up here.
        self._pacers: weakref.WeakValueDictionary[int, Pacer] = weakref.WeakValueDictionary()
        self._last: tuple[int, Pacer] | None = None
        self.writes = self.posts = 0
        self.deprecated_routes: dict[str, object] = {}

    def slots_for(self, request: Send) -> Slots | None:
        """The limit that applies to `request`. A stream has none, as it can stay open for hours."""
        return None if request.stream else self._slow if request.long_running else self._quick

    def pacer_for(self, request: Send) -> Pacer:
        """The pacer of the account whose rate limit `request` counts against."""
        get = request.headers.get
        account = hash((get(API_KEY_HEADER) or get(TOKEN_HEADER), get(ORGANIZATION_HEADER)))
        # The last one is kept, unless it has paused: a new one is 2% of the cost of an async call.
        if (last := self._last) is None or last[0] != account or last[1].paused_until > -math.inf:
            self._last = last = None
            self._last = last = account, self._pacers.setdefault(account, Pacer())
        return last[1]
