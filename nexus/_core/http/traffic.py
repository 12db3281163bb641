"""What the calls of one client, and of its `with_options` copies, share while they run."""

from __future__ import annotations

import math
import threading

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Send
from nexus._core.http.credentials import API_KEY_HEADER, ORGANIZATION_HEADER, TOKEN_HEADER
from nexus._core.http.pacing import Pacer


class Traffic:
    """The connection limits, and a `Pacer` for each credential that is being rate limited.

    A pacer exists from a 429 until the last call that has to wait for it ends. So a call pays for
    pacing only when there is some, and chat tokens do not pile up here.
    """

    def __init__(self, max_connections: int) -> None:
        # Separate limits, so that slow calls can never keep quick ones waiting.
        self._quick, self._slow = Slots(max_connections), Slots(max_connections)
        self._pacers: dict[object, Pacer] = {}
        self._last_success: tuple[object, float] = None, -math.inf
        self._lock = threading.RLock()

    def slots_for(self, request: Send) -> Slots | None:
        """The limit that applies to `request`. A stream has none, as it can stay open for hours."""
        return None if request.stream else self._slow if request.long_running else self._quick

    def pacer_for(self, request: Send) -> Pacer | None:
        return self._pacers.get(_account(request)) if self._pacers else None

    def note_success(self, request: Send, now: float) -> None:
        self._last_success = _account(request), now
        if self._pacers and (pacer := self.pacer_for(request)) is not None:
            pacer.note_success(now)

    def join(self, call: object, request: Send) -> Pacer:
        """Count `call` among those that are being paced, until `leave`."""
        with self._lock:
            pacer = self._pacers.setdefault(_account(request), Pacer())
            if self._last_success[0] == _account(request):
                pacer.last_success = self._last_success[1]
            pacer.calls.add(call)
            return pacer

    def leave(self, call: object, request: Send) -> None:
        with self._lock:
            if (pacer := self.pacer_for(request)) is not None:
                pacer.leave(call)
                if not pacer.calls:
                    del self._pacers[_account(request)]


def _account(request: Send) -> object:
    """Whose rate limit `request` counts against. It holds a credential: keep it in no variable."""
    get = request.headers.get
    return get(API_KEY_HEADER) or get(TOKEN_HEADER), get(ORGANIZATION_HEADER)
