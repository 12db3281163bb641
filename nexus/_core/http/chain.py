"""The chain that every request passes: pacing, the connection limit, observers and retries."""

from __future__ import annotations

import math
import time
from contextvars import ContextVar
from typing import TYPE_CHECKING

from nexus._core.flow.slots import Slots
from nexus._core.flow.steps import Flow, Response, Send, Sleep
from nexus._core.http.config import Config
from nexus._core.http.observers import report_no_response, report_response
from nexus._core.http.response import api_error
from nexus._core.http.retry import RetryBudget, backoff, may_retry
from nexus._core.http.traffic import account_of
from nexus.errors import NexusApiError, NexusConnectionError, NexusRateLimitError

if TYPE_CHECKING:
    from nexus._core.http.pacing import Pacer

_RECENTLY = 1.0  # seconds; a success within this time shows that other calls are getting through
_POLL_INTERVAL = 0.02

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
        self._account = account_of(request)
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
                    if (delay := (yield from self._delay_after(error))) is None:
                        raise
                    yield from self._budget.wait(delay, self._request, error)
        except BaseException:
            if slots is not None:  # in case Ctrl-C struck just as `_attempt` was releasing it
                slots.release(self._ticket)
            raise
        finally:
            if self._is_paced:
                self._traffic.leave(self._ticket, self._account)

    def _attempt(self, slots: Slots | None) -> Flow[Response]:
        request, traffic, ticket = self._request, self._traffic, self._ticket
        try:
            while True:
                if self._account in traffic.pacers:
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
            traffic.in_flight[ticket] = self._account, self._sent_at
            response: Response = yield request
        except NexusConnectionError:
            report_no_response(request, time.monotonic() - self._sent_at)
            raise
        finally:
            if slots is not None:
                slots.release(ticket)
            traffic.in_flight.pop(ticket, None)

        now, status, response.attempts = time.monotonic(), response.status, self._budget.attempts
        if status < 500 and status != 429:
            traffic.note_success(self._account, now)
        if request.method != "GET":
            traffic.last_write = now
        report_response(self._config, request, response, now - self._sent_at)
        if status // 100 != 2:
            raise api_error(request, response)
        return response

    def _wait_for_rate_limit(self) -> Flow[None]:
        if self._config.max_retries > 0:
            budget, began, self._is_paced = self._budget, time.monotonic(), True
            pacer = self._traffic.join(self._ticket, self._account)
            yield from pacer.take_turn(self._ticket, budget.time_left, first=self._goes_first)
            budget.time_left = max(budget.time_left - (time.monotonic() - began), 0)

    def _has_new_pause(self, since: float) -> bool:
        """Whether a 429 came while this call was waiting for a connection."""
        pacer = self._traffic.pacers.get(self._account)
        return pacer is not None and pacer.paused_at > since and self._config.max_retries > 0

    def _delay_after(self, error: NexusApiError | NexusConnectionError) -> Flow[float | None]:
        """The wait before the next attempt, or `None` if there is to be none."""
        if self._config.max_retries == 0 or not may_retry(self._request, error):
            return None
        if not isinstance(error, NexusRateLimitError):
            return self._budget.spend(error)

        now, self._is_paced = time.monotonic(), True
        pacer = self._traffic.join(self._ticket, self._account)
        # While other calls get through, a 429 only means that it is not this call's turn yet.
        keep_retry = yield from self._are_others_getting_through(pacer, error)
        delay = self._budget.spend(error, keep_retry=keep_retry)
        if delay is not None:
            pause = backoff(1) if error.retry_after is None else error.retry_after
            pacer.pause(pause, self._sent_at)
            # If the server said when to come back, the first in line will get through. If not, the
            # first in line is a probe, and the calls take turns at that.
            self._refused_at, self._goes_first = now, error.retry_after is not None
        return delay

    def _are_others_getting_through(self, pacer: Pacer, error: NexusRateLimitError) -> Flow[bool]:
        """Whether the server has accepted another request of this account recently."""
        now, budget = time.monotonic(), self._budget
        since = min(max(self._began, self._refused_at), now - _RECENTLY)
        # For a lone caller, an earlier success was its own last call. A call that directly follows
        # a burst is not alone: the burst has used up the limit, and may have left no hint when to
        # come back.
        follows_burst = pacer.last_shared > since and not error.retry_after
        is_alone = len(pacer.calls) == 1 and not follows_burst
        if pacer.last_success > (max(since, self._began) if is_alone else since):
            return True
        time_to_spare = budget.time_left - (error.retry_after or 0)
        if budget.retries_left > 0 or time_to_spare < _RECENTLY:
            return False

        # A 429 comes at once, but a success can take seconds. So before this call gives up, it
        # waits a little for the requests in flight. One that is still not refused was accepted.
        while self._traffic.has_in_flight(self._account, since, now) and pacer.last_success < now:
            if time.monotonic() - now >= _RECENTLY:
                break
            yield Sleep(_POLL_INTERVAL)
        budget.time_left -= min(time.monotonic() - now, _RECENTLY)
        return pacer.last_success >= now or self._traffic.has_in_flight(self._account, since, now)
