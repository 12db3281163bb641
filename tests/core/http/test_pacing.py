"""Calls that share a rate limit: a burst on a fake clock, and who waits, over real sockets."""

import contextvars
import heapq
import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from nexus import NexusApiError, NexusClient, NexusRateLimitError
from nexus._core.flow.steps import Response, Send, Sleep, Wait
from nexus._core.http.call import Call
from nexus._core.http.fetch import fetch
from tests.support.turns import TOKEN
from tests.support.wire import PATIENCE, ok, refusal

LATENCY = 0.02


class Simulation:
    """A driver on a fake clock. `serve(path)` gives a status, a Retry-After and a duration."""

    def __init__(self):
        self.now, self.sent, self.outcomes = 0.0, [], {}
        self._events, self._order = [], itertools.count()

    def run(self, serve, starts, **options):
        """Make a call to each path in `starts` at its time, and return the errors by path."""
        self._serve = serve
        config = NexusClient("key", "http://127.0.0.1", **options)._driver.config
        for path, start in starts.items():
            self._resume((path, fetch(config, Call("POST", path)), contextvars.Context()), start)
        while self._events:
            self.now, _, caller, result = heapq.heappop(self._events)
            self._advance(caller, result)
        assert self.outcomes.keys() == starts.keys()
        return {path: error for path, error in self.outcomes.items() if error}

    def times(self, path):
        return [at for at, each in self.sent if each == path]

    def _resume(self, caller, delay=0, result=None):
        heapq.heappush(self._events, (self.now + delay, next(self._order), caller, result))

    def _advance(self, caller, result):
        path, flow, context = caller
        try:
            step = context.run(flow.send, result)
        except (StopIteration, NexusApiError) as end:
            self.outcomes[path] = None if isinstance(end, StopIteration) else end
            return
        match step:
            case Sleep():
                self._resume(caller, step.seconds)
            case Wait():
                step.subscribe(partial(self._resume, caller))
            case Send():
                self.sent.append((self.now, path))
                status, retry_after, duration = self._serve(path)
                headers = {} if retry_after is None else {"retry-after": str(retry_after)}
                self._resume(caller, duration, Response(status, headers))


@pytest.fixture
def simulation(monkeypatch):
    simulation, seeded = Simulation(), random.Random(0)
    monkeypatch.setattr(time, "monotonic", lambda: simulation.now)
    monkeypatch.setattr(random, "SystemRandom", lambda: seeded)
    return simulation


def scripted(**replies):
    """Each path gets its 429s with these Retry-Afters, and then a success."""
    left = {f"/{path}": list(waits) for path, waits in replies.items()}
    return lambda path: (429, left[path].pop(0), LATENCY) if left.get(path) else (200, None, 0)


@pytest.mark.parametrize("retry_after", [1, 0, None])
@pytest.mark.parametrize(("duration", "max_retries"), [(LATENCY, 1), (LATENCY, 2), (4, 2)])
def test_400_callers_are_served_at_20_a_second(simulation, retry_after, duration, max_retries):
    by_second = Counter()

    def serve(path):
        by_second[int(simulation.now)] += 1
        is_served = by_second[int(simulation.now)] <= 20
        return (200, None, duration) if is_served else (429, retry_after, LATENCY)

    # A server that asks for no wait has to be asked more often.
    max_retries += 3 * (retry_after == 0)
    callers = {f"/{number}": 0 for number in range(400)}
    assert simulation.run(serve, callers, max_retries=max_retries) == {}
    assert simulation.now < 35
    assert len(simulation.sent) < (1100 if retry_after != 0 else 2200)


@pytest.mark.parametrize("retry_after", [1, 0, None])
def test_calls_that_are_all_refused_have_only_their_own_retries(simulation, retry_after):
    callers = {f"/{number}": number / 1000 for number in range(30)}
    errors = simulation.run(lambda path: (429, retry_after, LATENCY), callers)
    assert [error.attempts for error in errors.values()] == [3] * 30


def test_one_success_gives_back_one_retry(simulation):
    errors = simulation.run(scripted(a=[1] * 9), {"/earlier": 0, "/a": 0.5, "/b": 0.51})
    assert errors["/a"].attempts == 4


@pytest.mark.parametrize(("status", "attempts"), [(404, 4), (500, 3)])
def test_a_server_error_is_no_sign_that_calls_get_through(simulation, status, attempts):
    def serve(path):
        return (429, 1, LATENCY) if path == "/a" else (status, None, 0.1)

    simulation.run(serve, {"/a": 0, "/b": 0})
    assert simulation.outcomes["/a"].attempts == attempts


def test_a_call_that_is_always_refused_ends_while_others_get_through(simulation):
    callers = {"/a": 0} | {f"/{number}": number / 10 for number in range(900)}
    errors = simulation.run(scripted(a=[1] * 99), callers, max_retries=5)
    assert (list(errors), errors["/a"].attempts > 10) == (["/a"], True)
    assert 55 <= simulation.times("/a")[-1] <= 61


def test_others_wait_for_the_longest_pause_even_if_it_grows_meanwhile(simulation):
    def serve(path):
        first = {"/a": (429, 5, 0.1), "/b": (429, 9, 2), "/c": (429, 1, 3)}
        return first[path] if path in first and len(simulation.times(path)) == 1 else (200, None, 0)

    simulation.run(serve, {"/a": 0, "/b": 0, "/c": 0, "/late": 1, "/after": 11.3})
    assert all(11 <= simulation.times(path)[-1] <= 11.25 for path in ("/a", "/b", "/c", "/late"))
    assert simulation.times("/after") == [11.3]


def test_a_lone_call_waits_exactly_what_it_was_told(simulation):
    simulation.run(scripted(a=[2, 3]), {"/a": 0})
    assert simulation.times("/a") == pytest.approx([0, 2 + LATENCY, 5 + 2 * LATENCY])


def test_others_do_not_wait_for_one_calls_growing_backoff(simulation):
    simulation.run(scripted(a=[None] * 4), {"/a": 0} | {f"/{n}": n for n in range(12)})
    assert all(simulation.times(f"/{n}")[0] - n <= 1.25 for n in range(12))


def test_a_call_in_the_queue_for_a_connection_shares_a_new_pause(simulation):
    simulation.run(scripted(a=[5]), {"/a": 0, "/queued": 0}, max_connections=1)
    assert simulation.times("/queued")[0] >= 5


def test_shared_waits_count_towards_the_total(simulation):
    errors = simulation.run(scripted(a=[40], b=[30]), {"/a": 0, "/b": 1})
    assert (list(errors), errors["/b"].attempts) == (["/b"], 1)


def test_a_pause_that_is_too_long_to_wait_for_is_not_shared(simulation):
    def serve(path):
        return (429, 3600, 0) if path == "/a" else (200, None, 10)

    simulation.run(serve, {"/slow": 0, "/a": 1, "/b": 2})
    assert simulation.times("/b") == [2]


def test_who_shares_a_pause(api, wire, monkeypatch):
    paused, wake_ups, shared = threading.Event(), [], []

    def hold(wake):
        wake_ups.append(wake)
        paused.set()

    def pauses(call, *args, **kwargs):
        shared.clear()
        call(*args, **kwargs)
        return bool(shared)

    monkeypatch.setattr("nexus._core.http.retry.Sleep", lambda seconds: Wait(hold, PATIENCE))
    monkeypatch.setattr("nexus._core.http.chain.Sleep", lambda s: shared.append(s) or Sleep(0))
    wire.script(refusal(429, 50), ok({}))
    with ThreadPoolExecutor() as pool:
        refused = pool.submit(api.request, "GET", "/x")
        assert paused.wait(PATIENCE)
        assert pauses(api.with_options(timeout=40).request, "GET", "/x")
        assert not pauses(api.chat.status, "d1", token=TOKEN)
        for option in {"organization_id": "o2"}, {"max_retries": 0}, {"max_total_retry_wait": 1}:
            assert not pauses(api.with_options(**option).request, "GET", "/x")
        wake_ups[0]()
    assert refused.result() == {}


def test_a_burst_is_served_whole(api, wire):
    together = threading.Barrier(8, timeout=PATIENCE)
    wire.script(*[[lambda sock: together.wait(), *refusal(429, 0)]] * 8, ok("fine"))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: api.request("POST", "/x"), range(8))) == ["fine"] * 8


def test_a_call_that_has_failed_leaves_no_pause_behind(api, wire, waits, monkeypatch):
    monkeypatch.setattr("nexus._core.http.chain.Sleep", lambda seconds: pytest.fail("it waited"))
    wire.script(ok({}), *[refusal(429, 25)] * 3, ok("fine"))
    api.request("GET", "/x")
    with pytest.raises(NexusRateLimitError) as kept:
        api.request("GET", "/x")
    assert (kept.value.attempts, api.request("GET", "/x")) == (3, "fine")
