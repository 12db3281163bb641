"""The chain that every request passes: pacing, the connection limit, observers and retries."""

from __future__ import annotations

import math
import time
from contextvars import ContextVar

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Flow, Response, Send, Sleep
from nexus._core.http.config import Config
from nexus._core.http.observers import report_response
from nexus._core.http.response import api_error
from nexus._core.http.retry import RetryBudget, backoff, may_retry
from nexus._core.log import logger
from nexus.errors import NexusApiError, NexusConnectionError, NexusRateLimitError

_last_slot: ContextVar[tuple[Slots, object]] = ContextVar("last_slot")
"""The slot that this thread or task took last. While it is held, a request is on its way."""


def exchange(config: Config, request: Send, budget: RetryBudget | None = None) -> Flow[Response]:
    """Send `request` until it gets a 2xx response, or raise the error that is not retried."""
    return _Exchange(config, request, budget or RetryBudget(config, config.max_retries)).run()


class _Exchange:
    """All the attempts at one request."""

    def __init__(self, config: Config, request: Send, budget: RetryBudget) -> None:
        self._config = config
        self._request = budget.request = request
        self._budget = budget
        self._traffic = config.traffic.get()
        self._pacer = self._traffic.pacer_for(request)
        self._ticket = object()  # stands for this call in the queues, and keeps nothing alive
        self._last_try = time.monotonic()  # when the call began, or ended a wait after a 429
        self._waited_until = -math.inf  # the end of the last pause that this call has dealt with

    def run(self) -> Flow[Response]:
        # A call from a session's hook would wait for ever for the slot that its caller holds.
        outer = _last_slot.get(None)
        slots = None if outer and outer[1] in outer[0] else self._traffic.slots_for(self._request)
        try:
            while True:
                try:
                    return (yield from self._attempt(slots))
                except (NexusApiError, NexusConnectionError) as error:
                    error.attempts = self._budget.attempts
                    if not (yield from self._wait_to_retry(error)):
                        raise
        except BaseException:
            if slots is not None:  # in case Ctrl-C struck just as `_attempt` was releasing it
                slots.release(self._ticket)
            del self._pacer  # the traceback keeps this object, and must not keep a pause alive
            raise

    def _attempt(self, slots: Slots | None) -> Flow[Response]:
        request, ticket = self._request, self._ticket
        try:
            while True:
                while self._pacer.paused_until > self._waited_until:
                    yield from self._wait_for_pause()
                if slots is None or slots.try_acquire(ticket):
                    break
                yield slots.wait(ticket)
                if self._pacer.paused_until <= max(self._waited_until, time.monotonic()):
                    break
                slots.release(ticket)  # calls with another credential can use it meanwhile
            if slots is not None:
                _last_slot.set((slots, ticket))
            self._budget.attempts += 1
            sent_at = self._pacer.in_flight[ticket] = time.monotonic()
            response: Response = yield request
        except NexusConnectionError:
            elapsed = time.monotonic() - sent_at
            logger.debug("%s %s: no response in %.3f s", request.method, request.path, elapsed)
            raise
        finally:
            if slots is not None:
                slots.release(ticket)
            self._pacer.in_flight.pop(ticket, None)

        now, status, response.attempts = time.monotonic(), response.status, self._budget.attempts
        if status < 500 and status != 429:
            self._pacer.last_success = now
        if request.method != "GET":
            self._traffic.writes += 1
            self._traffic.posts += request.method == "POST" and status < 300
        report_response(self._config, request, response, now - sent_at)
        if status // 100 != 2:
            raise api_error(request, response)
        return response

    def _wait_for_pause(self) -> Flow[None]:
        """Share another call's wait, if this one has the time. If not, it is sent at once."""
        self._waited_until = self._pacer.paused_until
        seconds = self._pacer.time_to_wait()
        if self._config.max_retries > 0 and 0 < seconds <= self._budget.time_left:
            self._budget.time_left -= seconds
            yield Sleep(seconds)

    def _wait_to_retry(self, error: NexusApiError | NexusConnectionError) -> Flow[bool]:
        """Wait for the next attempt, and return whether there is to be one."""
        budget, now = self._budget, time.monotonic()
        if self._config.max_retries == 0 or not may_retry(self._request, error):
            return False
        if (delay := budget.spend(error)) is None:
            return False
        if not isinstance(error, NexusRateLimitError):
            yield from budget.wait(delay, error)
            return True

        # The others wait as long as a first retry would. This call's own wait covers that.
        pause = min(delay, max(error.retry_after or 0, backoff(1, error)))
        self._waited_until = max(self._waited_until, self._pacer.pause(pause))
        yield from budget.wait(delay, error)
        # While other calls get through, a 429 only means that it is not this call's turn yet.
        if self._pacer.got_through(self._last_try, refused_at=now):
            budget.retries_left += 1
        self._last_try = time.monotonic()
        return True
