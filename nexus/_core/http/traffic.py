"""What the calls of one client, and of its `with_options` copies, share while they run."""

from __future__ import annotations

import math
import weakref

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Send
from nexus._core.http.credentials import API_KEY_HEADER, ORGANIZATION_HEADER, TOKEN_HEADER
from nexus._core.http.pacing import Pacer


class Traffic:
    """The connection limits, and a `Pacer` for each account that has a call in progress.

    Attributes:
        last_write: When a request other than a GET last got a response.
        posts: How many POSTs have succeeded. Each may have added an item to a list.
        deprecated_routes: Those that the log has warned of.
    """

    def __init__(self, max_connections: int) -> None:
        # Separate limits, so that slow calls can never keep quick ones waiting.
        self._quick, self._slow = Slots(max_connections), Slots(max_connections)
        # Weak, so that chat tokens do not pile up here.
        self._pacers: weakref.WeakValueDictionary[int, Pacer] = weakref.WeakValueDictionary()
        self._last: tuple[int, Pacer] | None = None
        self.last_write, self.posts = -math.inf, 0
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
