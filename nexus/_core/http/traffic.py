"""What the calls of one client, and of its `with_options` copies, share while they run."""

from __future__ import annotations

import threading

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Send
from nexus._core.http.credentials import API_KEY_HEADER, ORGANIZATION_HEADER, TOKEN_HEADER
from nexus._core.http.pacing import Pacer


class Traffic:
    """The connection limits, and a `Pacer` for each credential that has a call in progress."""

    def __init__(self, max_connections: int) -> None:
        # Separate limits, so that slow calls can never keep quick ones waiting.
        self._quick, self._slow = Slots(max_connections), Slots(max_connections)
        self._pacers: dict[object, Pacer] = {}
        self._lock = threading.RLock()

    def slots_for(self, request: Send) -> Slots | None:
        """The limit that applies to `request`. A stream has none, as it can stay open for hours."""
        return None if request.stream else self._slow if request.long_running else self._quick

    def join(self, call: object, request: Send) -> Pacer:
        """Count `call` among the calls in progress, until `leave`."""
        with self._lock:
            pacer = self._pacers.get(_account(request))
            if pacer is None:
                pacer = self._pacers[_account(request)] = Pacer()
            pacer.calls.add(call)
            return pacer

    def leave(self, call: object, request: Send, pacer: Pacer) -> None:
        """The last call to leave takes the pacer along, so chat tokens do not pile up here."""
        with self._lock:
            pacer.leave(call)
            if not pacer.calls:
                self._pacers.pop(_account(request), None)


def _account(request: Send) -> object:
    """Whose rate limit `request` counts against. It holds a credential: keep it in no variable."""
    get = request.headers.get
    return get(API_KEY_HEADER) or get(TOKEN_HEADER), get(ORGANIZATION_HEADER)
