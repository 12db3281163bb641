"""The turns that this worker is sending or reading, and the loop that keeps their time limits.

A worker reads each turn from Nexus at most once, however many browsers listen. One loop serves all
of its turns, and runs only while there are any.
"""

from __future__ import annotations

import itertools
import threading
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Final

from nexus._core.log import logger
from nexus.web._runtime import Runtime
from nexus.web._store.base import ChatStore

if TYPE_CHECKING:
    from nexus.web._turn.turn import Turn

TICK_SECONDS: Final = 1.0
_TICKS_PER_RENEWAL: Final = 5
_TICKS_PER_FULL_CHECK: Final = 15


class Watchdog:
    """The live turns of one worker, by id. It is safe across threads."""

    def __init__(self) -> None:
        self._turns: dict[str, Turn] = {}
        self._loop: object = None  # stands for the loop that is running, if any
        self._busy_stores: set[ChatStore] = set()
        self._lock = threading.Lock()

    def get(self, turn_id: str) -> Turn | None:
        return self._turns.get(turn_id)

    def add(self, turn: Turn, runtime: Runtime) -> Turn:
        """Watch a turn and return it, or return the one with its id that is watched already."""
        with self._lock:
            if self._loop is None:
                runtime.spawn(partial(self._watch, runtime, loop := object()))
                self._loop = loop
            return self._turns.setdefault(turn.id, turn)

    def remove(self, turn: Turn) -> None:
        with self._lock:
            if self._turns.get(turn.id) is turn:
                del self._turns[turn.id]

    async def _watch(self, runtime: Runtime, loop: object) -> None:
        try:
            for tick in itertools.count(1):
                await runtime.sleep(TICK_SECONDS)
                with self._lock:
                    if not (turns := list(self._turns.values())):
                        self._loop = None
                        return
                for turn in turns:
                    turn.keep_time_limits()
                if tick % _TICKS_PER_FULL_CHECK == 0:
                    self._check_stores(runtime, turns)
                elif tick % _TICKS_PER_RENEWAL == 0:
                    self._check_stores(runtime, [turn for turn in turns if not turn.has_started])
        finally:
            with self._lock:
                if self._loop is loop:  # the event loop is shutting down
                    self._loop = None

    def _check_stores(self, runtime: Runtime, turns: list[Turn]) -> None:
        """In the background, so that a database that hangs cannot stop the clock."""
        by_store = defaultdict(list)
        for turn in turns:
            by_store[turn.store].append(turn)
        for store in by_store.keys() - self._busy_stores:
            runtime.spawn(partial(self._check_store, runtime, store, by_store[store]))

    async def _check_store(self, runtime: Runtime, store: ChatStore, turns: list[Turn]) -> None:
        """Renew leases, and learn what other workers have done to these turns."""
        self._busy_stores.add(store)
        try:
            for turn in turns:
                await turn.renew_lease()
            found = await runtime.offload(store.open_turns, [turn.key for turn in turns])
        except Exception:
            logger.exception("The chat store could not be reached")
            return
        finally:
            self._busy_stores.discard(store)
        by_id = {stored.id: stored for stored in found}
        for turn in turns:
            turn.notice(by_id.get(turn.id))
