"""The polling loop that every waiter of both clients runs.

The time limit covers everything, including a request that is queued or in flight. A transient
failure never ends the wait, because the job goes on whether or not we can see it. Any other failure
is raised at once.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar

import attrs

from nexus._core.flow.callbacks import check_callback, notify
from nexus._core.flow.middleware import DeadlineError, within
from nexus._core.flow.steps import Flow, Sleep
from nexus._core.http.call import Call
from nexus._core.http.config import Config, check_pause, check_seconds
from nexus._core.http.fetch import fetch
from nexus._core.http.urls import fill_route
from nexus._core.log import logger
from nexus._core.model import Model
from nexus.errors import (
    NexusConnectionError,
    NexusJobError,
    NexusRateLimitError,
    NexusServerError,
    NexusTimeoutError,
)

T = TypeVar("T")

_LAST_POLL = 1.0
"""The last poll starts at most this long before the deadline, in case the job has just finished."""


def fail(what: str, state: object) -> NoReturn:
    """Raise the error of a job that failed, with the reason in its `state` if there is one."""
    reasons = (
        getattr(state, "error_message", None),
        getattr(state, "abort_reason", None),
        getattr(getattr(state, "error", None), "message", None),
    )
    raise NexusJobError(": ".join([what, *(str(r) for r in reasons if r)]), last=state)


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

    def until(
        self,
        is_done: Callable[[T], bool],
        confirm: Callable[[T, Config], Flow[bool]] | None = None,
    ) -> Flow[T]:
        """Poll until a state shows that the job is done, and return that state.

        Args:
            is_done: Tests a state, and raises if the job has failed.
            confirm: Makes further requests about a state that `is_done` accepted, and can overrule
                it. Their failures are treated like those of a poll.
        """
        config = attrs.evolve(self.config, max_retries=0)  # The next poll is the retry.
        last_poll_at = time.monotonic() + self.timeout - min(_LAST_POLL, self.timeout / 4)
        longest = self.interval if self.max_interval is None else self.max_interval
        last: T | None = None
        failure: Exception | None = None
        seen = "no poll got a response"

        def keep_polling() -> Flow[T]:
            nonlocal last, failure, seen
            interval = min(self.interval, longest)
            while True:
                retry_after = 0.0
                try:
                    state = yield from fetch(config, self.call)
                    last, failure = state, None
                    seen = f"its status is {getattr(state, 'status', None) or 'not final'}"
                    if self.on_poll is not None:
                        notify(self.on_poll, state)
                    # A payload that is not a model breaks the contract: its state is unknown.
                    if isinstance(last, Model) and is_done(state):
                        seen += ", but not all of its parts are done"
                        if confirm is None or (yield from confirm(state, config)):
                            return state
                except (NexusConnectionError, NexusRateLimitError, NexusServerError) as error:
                    logger.info("A poll of %s failed; the wait goes on: %s", self.call.route, error)
                    failure = error
                    if not isinstance(error, NexusConnectionError):
                        retry_after = error.retry_after or 0.0
                to_last_poll = last_poll_at - time.monotonic()
                pause = min(interval, to_last_poll) if to_last_poll > 0 else interval
                yield Sleep(max(pause, retry_after))
                interval = min(interval * 2, longest)

        try:
            return (yield from within(self.timeout, keep_polling()))
        except DeadlineError:
            route, values = self.call.route, self.call.path
            path = fill_route(route, values) if values else route
            message = f"Gave up on {path} after {self.timeout:g} s: {seen}. It may yet finish."
            raise NexusTimeoutError(message, timeout=self.timeout, last=last) from failure
