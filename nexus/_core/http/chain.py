"""The chain that every request passes: pacing, the connection limit, observers and retries."""

from __future__ import annotations

import time
from contextvars import ContextVar

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Flow, Response, Send
from nexus._core.http.config import Config
from nexus._core.http.observers import report_no_response, report_response
from nexus._core.http.pacing import Pacer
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

    _pacer: Pacer

    def __init__(self, config: Config, request: Send, budget: RetryBudget) -> None:
        self._config = config
        self._request = request
        self._budget = budget
        self._ticket = object()  # stands for this call in the queues, and keeps nothing alive
        self._began = self._sent_at = self._refused_at = time.monotonic()
        self._goes_first = False

    def run(self) -> Flow[Response]:
        request, ticket, traffic = self._request, self._ticket, self._config.traffic.get()
        # A call from a session's hook would wait for ever for the slot that its caller holds.
        outer = _last_slot.get(None)
        slots = None if outer and outer[1] in outer[0] else traffic.slots_for(request)
        self._pacer = traffic.join(ticket, request)
        try:
            while True:
                try:
                    return (yield from self._attempt(slots))
                except (NexusApiError, NexusConnectionError) as error:
                    error.attempts = self._budget.attempts
                    if (delay := self._delay_after(error)) is None:
                        raise
                    yield from self._budget.wait(delay, request, error)
        finally:
            if slots is not None:
                slots.release(ticket)  # in case Ctrl-C struck just as `_attempt` was releasing it
            traffic.leave(ticket, request, self._pacer)

    def _attempt(self, slots: Slots | None) -> Flow[Response]:
        request, budget = self._request, self._budget
        try:
            if self._pacer.is_limited or not (slots is None or slots.try_acquire(self._ticket)):
                yield from self._wait_for_turn(slots)
            if slots is not None:
                _last_slot.set((slots, self._ticket))
            budget.attempts += 1
            self._sent_at = time.monotonic()
            response: Response = yield request
        except NexusConnectionError:
            report_no_response(request, time.monotonic() - self._sent_at)
            raise
        finally:
            if slots is not None:
                slots.release(self._ticket)

        now, response.attempts = time.monotonic(), budget.attempts
        if response.status < 500 and response.status != 429:
            self._pacer.note_success(now)
        report_response(self._config, request, response, now - self._sent_at)
        if response.status // 100 != 2:
            raise api_error(request, response)
        return response

    def _wait_for_turn(self, slots: Slots | None) -> Flow[None]:
        """Wait for the rate limit, and then for a connection. Only the first uses up the budget."""
        pacer, budget, ticket = self._pacer, self._budget, self._ticket
        is_paced = self._config.max_retries > 0
        while True:
            if is_paced and pacer.is_limited:
                began = time.monotonic()
                yield from pacer.take_turn(ticket, budget.time_left, first=self._goes_first)
                budget.time_left = max(budget.time_left - (time.monotonic() - began), 0)
            if slots is None or slots.try_acquire(ticket):
                return
            known_pause = pacer.paused_until
            yield slots.wait(ticket)
            if not is_paced or pacer.paused_until == known_pause:
                return
            slots.release(ticket)  # a pause began meanwhile, and others can use the connection

    def _delay_after(self, error: NexusApiError | NexusConnectionError) -> float | None:
        """The wait before the next attempt, or `None` if there is to be none."""
        if self._config.max_retries == 0 or not may_retry(self._request, error):
            return None
        if not isinstance(error, NexusRateLimitError):
            return self._budget.spend(error)

        # While other calls get through, a 429 only means that it is not this call's turn yet.
        now = time.monotonic()
        since = max(self._began, min(self._refused_at, now - _RECENTLY))
        delay = self._budget.spend(error, keep_retry=self._pacer.last_success > since)
        if delay is not None:
            pause = backoff(1) if error.retry_after is None else error.retry_after
            self._pacer.pause(pause, self._sent_at)
            # If the server said when to come back, the first in line will get through. If not, the
            # first in line is a probe, and the calls take turns at that.
            self._refused_at, self._goes_first = now, error.retry_after is not None
        return delay
