"""The chain that every request passes: pacing, the connection limit, observers and retries."""

from __future__ import annotations

import math
import time
from contextvars import ContextVar

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Flow, Response, Send
from nexus._core.http.config import Config
from nexus._core.http.observers import report_no_response, report_response
from nexus._core.http.response import api_error
from nexus._core.http.retry import RetryBudget, backoff, may_retry
from nexus.errors import NexusApiError, NexusConnectionError, NexusRateLimitError

_RECENTLY = 1.0  # seconds: so recent a success shows that other calls are getting through

_last_slot: ContextVar[tuple[Slots, object]] = ContextVar("last_slot")
"""The slot that this thread or task took last. While it is held, a request is on its way."""


def exchange(config: Config, request: Send, budget: RetryBudget | None = None) -> Flow[Response]:
    """Send `request` until it gets a 2xx response, or raise the error that is not retried."""
    return _Exchange(config, request, budget or RetryBudget(config, config.max_retries)).run()


class _Exchange:
    """All the attempts at one request."""

    _is_paced = False  # whether it has joined a pacer
    _goes_first = False
    _sent_at = _refused_at = -math.inf

    def __init__(self, config: Config, request: Send, budget: RetryBudget) -> None:
        self._config = config
        self._request = request
        self._budget = budget
        self._traffic = config.traffic.get()
        self._ticket = object()  # stands for this call in the queues, and keeps nothing alive
        self._began = time.monotonic()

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
                    if (delay := self._delay_after(error)) is None:
                        raise
                    yield from self._budget.wait(delay, self._request, error)
        except BaseException:
            if slots is not None:  # in case Ctrl-C struck just as `_attempt` was releasing it
                slots.release(self._ticket)
            raise
        finally:
            if self._is_paced:
                self._traffic.leave(self._ticket, self._request)

    def _attempt(self, slots: Slots | None) -> Flow[Response]:
        request, traffic, ticket = self._request, self._traffic, self._ticket
        try:
            while True:
                if traffic.pacer_for(request) is not None:
                    yield from self._wait_for_rate_limit()
                if slots is None or slots.try_acquire(ticket):
                    break
                queued_at = time.monotonic()
                yield slots.wait(ticket)
                if not self._has_new_pause(queued_at):
                    break
                slots.release(ticket)  # calls with another credential can use it meanwhile
            if slots is not None:
                _last_slot.set((slots, ticket))
            self._budget.attempts += 1
            self._sent_at = time.monotonic()
            response: Response = yield request
        except NexusConnectionError:
            report_no_response(request, time.monotonic() - self._sent_at)
            raise
        finally:
            if slots is not None:
                slots.release(ticket)

        now, status, response.attempts = time.monotonic(), response.status, self._budget.attempts
        if status < 500 and status != 429:
            traffic.note_success(request, now)
        report_response(self._config, request, response, now - self._sent_at)
        if status // 100 != 2:
            raise api_error(request, response)
        return response

    def _wait_for_rate_limit(self) -> Flow[None]:
        if self._config.max_retries > 0:
            budget, began, self._is_paced = self._budget, time.monotonic(), True
            pacer = self._traffic.join(self._ticket, self._request)
            yield from pacer.take_turn(self._ticket, budget.time_left, first=self._goes_first)
            budget.time_left = max(budget.time_left - (time.monotonic() - began), 0)

    def _has_new_pause(self, since: float) -> bool:
        """Whether a 429 came while this call was waiting for a connection."""
        pacer = self._traffic.pacer_for(self._request)
        return pacer is not None and pacer.paused_at > since and self._config.max_retries > 0

    def _delay_after(self, error: NexusApiError | NexusConnectionError) -> float | None:
        """The wait before the next attempt, or `None` if there is to be none."""
        if self._config.max_retries == 0 or not may_retry(self._request, error):
            return None
        if not isinstance(error, NexusRateLimitError):
            return self._budget.spend(error)

        now, self._is_paced = time.monotonic(), True
        pacer = self._traffic.join(self._ticket, self._request)
        # While other calls get through, a 429 only means that it is not this call's turn yet.
        since = max(self._began, min(self._refused_at, now - _RECENTLY))
        delay = self._budget.spend(error, keep_retry=pacer.last_success > since)
        if delay is not None:
            pause = backoff(1) if error.retry_after is None else error.retry_after
            pacer.pause(pause, self._sent_at)
            # If the server said when to come back, the first in line will get through. If not, the
            # first in line is a probe, and the calls take turns at that.
            self._refused_at, self._goes_first = now, error.retry_after is not None
        return delay
