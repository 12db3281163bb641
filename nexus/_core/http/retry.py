"""Which failures are retried, and how long to wait first.

A request is sent again only if that can do no harm. Either the server did not act on it (a 429, or
no connection was made), or its route is repeatable. A timeout is never retried, because the caller
has said how long to wait.
"""

from __future__ import annotations

import random
from typing import NamedTuple

from nexus._core.flow.callbacks import notify
from nexus._core.flow.steps import Flow, Send, Sleep
from nexus._core.http.config import Config
from nexus._core.log import logger
from nexus.errors import (
    NexusApiError,
    NexusConnectionError,
    NexusError,
    NexusRateLimitError,
    NexusTimeoutError,
)

_TRANSIENT_STATUSES = frozenset({429, 502, 503, 504})
_FIRST_DELAY = 0.25
_FIRST_DELAY_FOR_A_LIMIT = 1.0  # with no `Retry-After`, as a limit usually counts whole seconds
_LONGEST_DELAY = 5.0


class RetryNotice(NamedTuple):
    """What `on_retry` is told before a wait.

    Attributes:
        method: The HTTP verb.
        path: The path below the API's prefix, such as `/agents/a1`.
        attempt: The number of the attempt that failed, from 1.
        delay: The seconds until the next attempt, or longer if it then waits behind other calls.
        error: Why the attempt failed.
    """

    method: str
    path: str
    attempt: int
    delay: float
    error: NexusApiError | NexusConnectionError


class RetryBudget:
    """The retries and the waiting time that one call has left."""

    request: Send  # the latest one, from the first attempt on

    def __init__(self, config: Config, retries: int) -> None:
        self._on_retry = config.on_retry
        self.retries_left = retries
        self.time_left = config.max_total_retry_wait
        self.is_out_of_time = False
        self.attempts = 0

    def spend(self, error: NexusApiError | NexusConnectionError) -> float | None:
        """Pay for another attempt after `error`. Return the delay, or `None` if it is too much."""
        if self.is_out_of_time or self.retries_left <= 0:
            return None
        asked = error.retry_after if isinstance(error, NexusApiError) else None
        if asked is None or isinstance(error, NexusRateLimitError):
            delay = max(backoff(self.attempts, error), asked or 0)
        else:
            delay = asked
        if delay > self.time_left:
            self.is_out_of_time = True
            error.add_note(f"A wait of {delay:g} s more would pass max_total_retry_wait.")
            return None
        self.time_left -= delay
        self.retries_left -= 1
        return delay

    def wait(self, delay: float, error: NexusApiError | NexusConnectionError) -> Flow[None]:
        """Tell the log and `on_retry` about the retry, and wait for it."""
        method, path = self.request.method, self.request.path
        logger.info("Retrying %s %s in %.2f s: %s", method, path, delay, error)
        if self._on_retry is not None:
            notify(self._on_retry, RetryNotice(method, path, self.attempts, delay, error))
        yield Sleep(delay)


def may_retry(request: Send, error: NexusError) -> bool:
    """Whether it is both safe and useful to send `request` again after `error`."""
    if isinstance(error, NexusTimeoutError) or not is_transient(error):
        return False
    if isinstance(error, NexusConnectionError) and not error.request_sent:
        return True
    return request.repeatable or isinstance(error, NexusRateLimitError)


def is_transient(error: NexusError) -> bool:
    """Whether the same request might well succeed a little later."""
    if isinstance(error, NexusApiError):
        return error.status in _TRANSIENT_STATUSES
    return isinstance(error, NexusConnectionError)


def backoff(attempt: int, error: NexusError) -> float:
    """A delay that doubles with each attempt, with jitter."""
    is_unnamed_limit = isinstance(error, NexusRateLimitError) and error.retry_after is None
    first = _FIRST_DELAY_FOR_A_LIMIT if is_unnamed_limit else _FIRST_DELAY
    ceiling = min(first * 2.0 ** min(attempt - 1, 16), _LONGEST_DELAY)
    # Not the shared generator: a retry must not disturb a program's seeded sequence.
    return random.SystemRandom().uniform(ceiling / 2, ceiling)
