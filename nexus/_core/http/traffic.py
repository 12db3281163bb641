"""What the calls of one client, and of its `with_options` copies, share while they run."""

from __future__ import annotations

import math
import threading
import time
from typing import TYPE_CHECKING

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Send
from nexus._core.http.credentials import API_KEY_HEADER, ORGANIZATION_HEADER, TOKEN_HEADER

if TYPE_CHECKING:
    from nexus._core.http.pacing import Pacer


class Traffic:
    """The connection limits, and a `Pacer` for each account that is being rate limited.

    A pacer exists from a 429 until the last call that has to wait for it ends. So a call pays for
    pacing only when there is some, and chat tokens do not pile up here.

    Attributes:
        pacers: The pacer of each account that has one.
        in_flight: For each call that is waiting for a response, its account and when it was sent.
        last_write: When a request other than a GET last got a response.
    """

    def __init__(self, max_connections: int) -> None:
        # Separate limits, so that slow calls can never keep quick ones waiting.
        self._quick, self._slow = Slots(max_connections), Slots(max_connections)
        self.pacers: dict[int, Pacer] = {}
        self.in_flight: dict[object, tuple[int, float]] = {}
        self.last_write = -math.inf
        # An account and a time each. A new pacer starts from these.
        self._last_success = self._last_shared = 0, -math.inf
        self._lock = threading.RLock()

    def slots_for(self, request: Send) -> Slots | None:
        """The limit that applies to `request`. A stream has none, as it can stay open for hours."""
        return None if request.stream else self._slow if request.long_running else self._quick

    def note_success(self, account: int, now: float) -> None:
        self._last_success = account, now
        if (pacer := self.pacers.get(account)) is not None:
            pacer.note_success(now)

    def has_in_flight(self, account: int, since: float, until: float) -> bool:
        """Whether a request that was sent between these times still has no response."""
        requests = self.in_flight.copy().values()  # other threads change the original
        return any(owner == account and since < sent <= until for owner, sent in requests)

    def join(self, call: object, account: int) -> Pacer:
        """Count `call` among those that are being paced, until `leave`."""
        from nexus._core.http.pacing import Pacer  # most programs never get a 429

        with self._lock:
            if (pacer := self.pacers.get(account)) is None:
                pacer = self.pacers[account] = Pacer()
                if self._last_success[0] == account:
                    pacer.last_success = self._last_success[1]
                if self._last_shared[0] == account:
                    pacer.last_shared = self._last_shared[1]
            pacer.calls.add(call)
            return pacer

    def leave(self, call: object, account: int) -> None:
        with self._lock:
            if (pacer := self.pacers.get(account)) is None:
                return
            if len(pacer.calls) > 1:
                pacer.last_shared = time.monotonic()
                self._last_shared = account, pacer.last_shared
            pacer.leave(call)
            if not pacer.calls:
                del self.pacers[account]


def account_of(request: Send) -> int:
    """Whose rate limit `request` counts against. It is a hash, so it shows no credential."""
    get = request.headers.get
    return hash((get(API_KEY_HEADER) or get(TOKEN_HEADER), get(ORGANIZATION_HEADER)))
