"""When a request is sent again.

A request that the server may have acted on is repeated only if its verb makes that harmless. A 429
says that the server did not act, so it alone repeats a POST or a PATCH.
"""

from __future__ import annotations

import random
import time
from typing import NamedTuple

from nexus._core.flow.callbacks import notify
from nexus._core.flow.steps import Flow, Response, Send, Sleep
from nexus._core.http.config import Config
from nexus._core.http.response import api_error
from nexus._core.log import logger
from nexus.errors import (
    NexusApiError,
    NexusConnectionError,
    NexusError,
    NexusRateLimitError,
    NexusTimeoutError,
)

_IDEMPOTENT = frozenset({"GET", "HEAD", "OPTIONS", "PUT", "DELETE"})
_TRANSIENT_STATUSES = frozenset({429, 502, 503, 504})
_FIRST_DELAY = 0.25
_LONGEST_DELAY = 5.0


class RetryNotice(NamedTuple):
    """What `on_retry` is told before a wait.

    Attributes:
        method: The HTTP verb.
        path: The path below the API's prefix, such as `/agents/a1`.
        attempt: The number of the try that failed, from 1.
        delay: The seconds until the next try.
        error: Why the try failed.
    """

    method: str
    path: str
    attempt: int
    delay: float
    error: NexusApiError | NexusConnectionError


def exchange(config: Config, request: Send) -> Flow[Response]:
    """Send `request` until it gets a 2xx answer, or may not be sent again."""
    attempt, waited = 0, 0.0
    while True:
        attempt += 1
        try:
            response = yield from send_once(request)
            response.attempts = attempt
            return response
        except (NexusApiError, NexusConnectionError) as error:
            error.attempts = attempt
            if attempt > config.max_retries or not _may_repeat(request, error):
                raise
            delay = delay_after(error, attempt)
            waited += delay
            if waited > config.max_total_retry_wait:
                error.add_note(f"A wait of {delay:g} s more would pass max_total_retry_wait.")
                raise
            logger.info("Retrying %s %s in %.2f s: %s", request.method, request.path, delay, error)
            if config.on_retry is not None:
                notice = RetryNotice(request.method, request.path, attempt, delay, error)
                notify(config.on_retry, notice)
        yield Sleep(delay)


def send_once(request: Send) -> Flow[Response]:
    """Send `request`, and give its answer if that is a 2xx."""
    started = time.monotonic()
    outcome: object = "no answer"
    try:
        response: Response = yield request
        outcome = response.status
    finally:
        elapsed = time.monotonic() - started
        logger.debug("%s %s: %s in %.3f s", request.method, request.path, outcome, elapsed)
    if response.status // 100 != 2:
        raise api_error(request, response)
    return response


def is_transient(error: NexusError) -> bool:
    """Whether the same request might well succeed a little later."""
    if isinstance(error, NexusApiError):
        return error.status in _TRANSIENT_STATUSES
    return isinstance(error, NexusConnectionError)


def delay_after(error: NexusError, attempt: int) -> float:
    """The wait that the server asked for, else one that doubles, with jitter."""
    if isinstance(error, NexusApiError) and error.retry_after is not None:
        return error.retry_after
    ceiling = min(_FIRST_DELAY * 2.0 ** min(attempt - 1, 16), _LONGEST_DELAY)
    # Not the shared generator: a retry must not disturb a program's seeded sequence.
    return random.SystemRandom().uniform(ceiling / 2, ceiling)


def _may_repeat(request: Send, error: NexusError) -> bool:
    if isinstance(error, NexusRateLimitError):
        return True
    is_late = isinstance(error, NexusTimeoutError)
    return request.method in _IDEMPOTENT and is_transient(error) and not is_late
