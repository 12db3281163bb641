"""The turns that this worker is sending or reading, and the watchdog that keeps their time limits.

A worker reads each turn from Nexus at most once, however many browsers listen. One watchdog serves
all of its turns, and runs only while there are any.
"""

from __future__ import annotations

import itertools
import threading
import time
from functools import partial
from typing import Final

from nexus._core.flow.steps import Flow, Sleep
from nexus._core.log import logger
from nexus.web._broadcast import Broadcast
from nexus.web._state import LEASE_SECONDS, OpenTurn, StoredChat
from nexus.web._steps import Spawn, StoreQuery, query
from nexus.web._store.base import ChatStore
from nexus.web._transcript import Transcriber, opening

TICK_SECONDS: Final = 1.0
_TICKS_PER_RENEWAL: Final = 5
_TICKS_PER_STOP_CHECK: Final = 15


class LiveTurn:
    """One open turn in this worker.

    Attributes:
        chat: The chat as this worker last saved or loaded it, with the turn open.
        asked: The turn as this worker first saw it. A DELETE does not erase its question.
        broadcast: The stream for browsers.
        reader: The stream from Nexus, once that is open.
        stop_deadline: When to stop reading, if the turn was stopped.
        is_stop_sent: Whether this worker has taken on telling Nexus to stop.
    """

    def __init__(self, chat: StoredChat) -> None:
        self.chat = chat
        self.asked = self.turn
        self.broadcast = Broadcast(b"" if self.turn.adopted else opening(self.turn.id))
        self.reader: Transcriber | None = None
        self.stop_deadline: float | None = None
        self.is_stop_sent = False
        self.reported_turn_id: str | None = None

    @property
    def turn(self) -> OpenTurn:
        assert self.chat.turn is not None
        return self.chat.turn

    @property
    def nexus_turn_id(self) -> str | None:
        """Nexus's id for the turn, once a frame or a response has given it."""
        return (self.reader and self.reader.turn_id) or self.reported_turn_id


class LiveTurns:
    """The live turns of one worker, by id. It is safe across threads."""

    def __init__(self, store: ChatStore) -> None:
        self._store = store
        self._turns: dict[str, LiveTurn] = {}
        self._watchdog: object = None
        self._lock = threading.Lock()

    def get(self, turn: OpenTurn) -> LiveTurn | None:
        return self._turns.get(turn.id)

    def add(self, live: LiveTurn) -> Flow[bool]:
        """Take on a turn, unless another request in this worker already has."""
        with self._lock:
            if self._turns.setdefault(live.turn.id, live) is not live:
                return False
            if self._watchdog is not None:
                return True
            self._watchdog = watchdog = object()
        try:
            yield Spawn(self._watch(watchdog))
        except BaseException:
            self._watchdog = None
            self.remove(live)
            raise
        return True

    def remove(self, live: LiveTurn) -> None:
        with self._lock:
            if self._turns.get(live.turn.id) is live:
                del self._turns[live.turn.id]

    def _watch(self, watchdog: object) -> Flow[None]:
        try:
            for tick in itertools.count(1):
                yield Sleep(TICK_SECONDS)
                with self._lock:
                    if not (turns := list(self._turns.values())):
                        self._watchdog = None
                        return
                try:
                    yield from self._check(turns, tick)
                except Exception:
                    logger.exception("The chat store could not be reached")
        finally:
            with self._lock:
                if self._watchdog is watchdog:  # its event loop is shutting down
                    self._watchdog = None

    def _check(self, turns: list[LiveTurn], tick: int) -> Flow[None]:
        now = time.time()
        for live in turns:
            if live.reader and live.stop_deadline is not None and now >= live.stop_deadline:
                live.reader.close()  # its recorder then stores the turn as stopped

        if tick % _TICKS_PER_RENEWAL == 0:
            for live in turns:
                if live.reader is None and live.turn.lease_end < now + LEASE_SECONDS * 0.75:
                    yield StoreQuery(partial(self._store.change_turn, live.chat, _renewed))

        if tick % _TICKS_PER_STOP_CHECK == 0:
            yield from self._learn_of_stops([live for live in turns if live.reader])

    def _learn_of_stops(self, turns: list[LiveTurn]) -> Flow[None]:
        """Another worker may have accepted a stop, or even have given the turn up already."""
        keys = [live.chat.key for live in turns]
        stored = yield from query(partial(self._store.open_turns, keys))
        deadlines = {turn.id: turn.stop_deadline for turn in stored}
        # A turn that is no longer open has usually just ended, and its last frames are on the way.
        shortly = time.time() + TICK_SECONDS * _TICKS_PER_STOP_CHECK
        for live in turns:
            live.stop_deadline = live.stop_deadline or deadlines.get(live.turn.id, shortly)


def _renewed(chat: StoredChat) -> StoredChat:
    return chat.with_turn(lease_end=time.time() + LEASE_SECONDS)
