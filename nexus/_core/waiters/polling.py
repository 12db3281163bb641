"""The one polling rule, which every waiter of both clients follows.

The time limit is wall clock, and bounds the poll in flight too. A failure that may pass never ends
the wait: the job goes on whether or not we could see it. Any other failure is raised at once.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Generic, TypeVar

import attrs

from nexus._core.flow.callbacks import check_callback, notify
from nexus._core.flow.steps import Flow, Sleep
from nexus._core.http.call import Call
from nexus._core.http.config import Config, check_pause, check_seconds
from nexus._core.http.fetch import fetch
from nexus._core.http.urls import fill_route
from nexus._core.log import logger
from nexus._core.model import Model
from nexus.errors import (
    NexusConnectionError,
    NexusRateLimitError,
    NexusServerError,
    NexusTimeoutError,
)

T = TypeVar("T")

_LAST_POLL = 1.0
"""The most time that is kept back for a last poll, so that a job which ends in time is seen to."""


@attrs.frozen
class Poll(Generic[T]):
    """A call to repeat. The pause starts at `interval`, and doubles up to any `max_interval`."""

    config: Config
    call: Call[T]
    timeout: float
    interval: float
    on_poll: Callable[[T], object] | None
    max_interval: float | None = None

    def __attrs_post_init__(self) -> None:
        check_seconds("timeout", self.timeout)
        check_pause("interval", self.interval)
        if self.max_interval is not None:
            check_pause("max_interval", self.max_interval)
        check_callback("on_poll", self.on_poll)

    def until(self, is_done: Callable[[T], bool]) -> Flow[T]:
        """Poll until `is_done` accepts a state, and give that. It raises if the job has failed."""
        deadline = time.monotonic() + self.timeout
        last_poll_at = deadline - min(_LAST_POLL, self.timeout / 4)
        longest = self.interval if self.max_interval is None else self.max_interval
        interval = min(self.interval, longest)
        last = trouble = None
        while (left := deadline - time.monotonic()) > 0:
            asked_to_wait = 0.0
            try:
                state = yield from self._once(left)
            except (NexusConnectionError, NexusRateLimitError, NexusServerError) as error:
                logger.info("A poll of %s failed; the wait goes on: %s", self.call.route, error)
                trouble = error
                if not isinstance(error, NexusConnectionError):
                    asked_to_wait = error.retry_after or 0.0
            else:
                last, trouble = state, None
                if self.on_poll is not None:
                    notify(self.on_poll, state)
                # A payload that is no model has drifted, and counts as an unknown state.
                if isinstance(last, Model) and is_done(state):
                    return state
            now = time.monotonic()
            pause = min(interval, last_poll_at - now) if now < last_poll_at else interval
            pause = max(pause, asked_to_wait)
            if now + pause >= deadline:
                yield Sleep(max(deadline - now, 0.0))
                break
            yield Sleep(pause)
            interval = min(interval * 2, longest)
        raise NexusTimeoutError(self._late(last), timeout=self.timeout, last=last) from trouble

    def _once(self, left: float) -> Flow[T]:
        timeout = min(self.config.timeout or self.call.timeout, left)
        return fetch(attrs.evolve(self.config, timeout=timeout, max_retries=0), self.call)

    def _late(self, last: T | None) -> str:
        status = getattr(last, "status", None)
        seen = "no poll was answered" if last is None else f"its status is {status or 'not final'}"
        path = fill_route(self.call.route, self.call.path or {})
        return f"Gave up on {path} after {self.timeout:g} s: {seen}. It may yet finish."
