"""What is sent again, how often and when; above all, what never is."""

import email.utils
import random
import socket
import threading
import time

import pytest

from nexus import (
    NexusApiError,
    NexusConnectionError,
    NexusRateLimitError,
    NexusServerError,
)
from tests.support.blocking import unwrap
from tests.support.wire import FIN, RST, bytes_of, ok, refusal, respond, tunnel

REPEATABLE = ["GET", "PUT"]
WRITES = ["POST", "PATCH", "DELETE"]
DROPS = {
    "closed": [FIN],
    "reset": [RST],
    "cut in the headers": [bytes_of(ok({}))[:30], FIN],
    "cut in the body": [bytes_of(ok({}))[:-3], RST],
}


@pytest.mark.parametrize("method", REPEATABLE)
@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_gateway_failure_is_retried(api, wire, waits, method, status):
    wire.script(refusal(status), refusal(status), ok("fine"), refusal(status))
    assert api.request(method, "/x") == "fine"
    with pytest.raises(NexusServerError) as caught:
        api.request(method, "/x")
    assert caught.value.attempts == 3
    assert len(wire.requests) == 6


@pytest.mark.parametrize("status", [400, 401, 404, 408, 409, 500, 501])
def test_other_failures_are_final(api, wire, status):
    wire.script(refusal(status, retry_after=0))
    with pytest.raises(NexusApiError) as caught:
        api.request("GET", "/x")
    assert caught.value.attempts == len(wire.requests) == 1


def test_the_wait_doubles_with_jitter_up_to_five_seconds(api, wire, waits):
    wire.script(refusal(503))
    seeded = random.getstate()
    with pytest.raises(NexusServerError):
        api.with_options(max_retries=8).request("GET", "/x")
    for wait, ceiling in zip(waits, [0.25, 0.5, 1, 2, 4, 5, 5, 5], strict=True):
        assert ceiling / 2 <= wait <= ceiling
    assert len(set(waits)) == 8
    assert random.getstate() == seeded


@pytest.mark.parametrize(
    ("status", "asked", "ranges"),
    [
        (429, None, [(0.5, 1), (1, 2), (2, 4), (2.5, 5)]),
        (429, 0, [(0.125, 0.25), (0.25, 0.5), (0.5, 1), (1, 2)]),
        (429, 0.5, [(0.5, 0.5), (0.5, 0.5), (0.5, 1), (1, 2)]),
        (503, 0, [(0, 0)] * 4),
    ],
)
def test_after_a_429_the_wait_is_at_least_the_backoff(api, wire, waits, status, asked, ranges):
    wire.script(*[refusal(status, asked)] * 4, ok({}))
    api.with_options(max_retries=4).request("GET", "/x")
    for wait, (least, most) in zip(waits, ranges, strict=True):
        assert least <= wait <= most


def test_attempts_are_counted_when_the_last_response_is_a_false_success(api, wire, waits):
    for last in respond(200, b"<html>"), refusal(200):
        wire.script(refusal(503), last)
        with pytest.raises(NexusApiError) as caught:
            api.request("GET", "/x")
        assert caught.value.attempts == 2


@pytest.mark.parametrize("drop", DROPS)
@pytest.mark.parametrize("retries", [0, 2])
def test_a_lost_connection_is_retried_by_us_alone(api, wire, waits, drop, retries):
    for method in REPEATABLE:
        wire.script(ok({}), DROPS[drop])
        api.request("GET", "/warm")  # libraries like to repeat what failed on a reused socket
        with pytest.raises(NexusConnectionError) as caught:
            api.with_options(max_retries=retries).request(method, "/x")
        assert caught.value.attempts == len(wire.requests) - 1 == retries + 1


@pytest.mark.parametrize("failure", [*DROPS, "503"])
@pytest.mark.parametrize("own_session", [False, True])
def test_a_write_is_never_sent_twice(connect, wire, new_session, failure, own_session):
    api = connect(wire.url, session=new_session() if own_session else None)
    for method in WRITES:
        wire.script(ok({}), DROPS.get(failure, refusal(503, retry_after=0)), ok({}))
        api.request("GET", "/warm")
        with pytest.raises(NexusConnectionError if failure in DROPS else NexusServerError):
            api.request(method, "/x", body={})
        assert wire.methods == ["GET", method]
        assert wire.requests[0].connection == wire.requests[1].connection


@pytest.mark.parametrize("failure", [[RST], refusal(503)], ids=["reset", "503"])
def test_a_route_can_differ_from_its_verb(api, wire, waits, failure):
    wire.script(failure, ok({}))
    api.skills.query_collection("c1", query="hours")
    assert wire.methods == ["POST", "POST"]

    wire.script(failure, ok({}))
    with pytest.raises((NexusConnectionError, NexusServerError)):
        api.roles.transition_system_lifecycle("r1", "s1", lifecycle="LIVE")
    assert wire.methods == ["PUT"]


@pytest.mark.parametrize("own_session", [False, True])
def test_a_refused_certificate_shows_that_nothing_was_sent(
    connect, secure_wire, new_session, monkeypatch, own_session
):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    api = connect(secure_wire.url, max_retries=0, session=new_session() if own_session else None)
    with pytest.raises(NexusConnectionError, match="CERTIFICATE_VERIFY_FAILED") as caught:
        api.request("POST", "/x")
    assert not caught.value.request_sent


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("own_session", [False, True])
def test_a_request_that_never_left_is_retried(connect, new_session, waits, method, own_session):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(NexusConnectionError) as caught:
            connect(url, session=new_session() if own_session else None).request(method, "/x")
    assert (caught.value.attempts, caught.value.request_sent) == (3, False)


def test_a_write_is_retried_after_a_refused_tunnel_but_not_after_an_open_one(
    connect, wire, secure_wire, waits, monkeypatch
):
    monkeypatch.setenv("HTTPS_PROXY", wire.url)
    wire.script([*respond(502), FIN], tunnel(secure_wire))
    secure_wire.script([FIN])
    with pytest.raises(NexusConnectionError) as caught:
        connect(secure_wire.url).request("POST", "/x")
    assert (caught.value.attempts, caught.value.request_sent) == (2, True)
    assert secure_wire.methods == ["POST"]


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("end", [FIN, RST])
@pytest.mark.parametrize("way", ["plain", "TLS", "own session"])
def test_a_socket_that_closed_while_idle_costs_no_error(
    request, connect, new_session, loop, method, end, way
):
    wire = request.getfixturevalue("secure_wire" if way == "TLS" else "wire")
    api = connect(wire.url, max_retries=0, session=new_session() if way == "own session" else None)
    idle = threading.Event()
    wire.script([*ok(1), idle, end], ok(2))
    api.request("GET", "/warm")

    def send_before_the_loop_can_notice():
        idle.set()
        wire.wait_for_hang_up()
        return unwrap(api).request(method, "/x")

    assert loop.call(send_before_the_loop_can_notice) == 2
    assert wire.methods == ["GET", method]


@pytest.mark.parametrize("method", REPEATABLE + WRITES)
def test_a_429_resends_any_method_after_calling_on_retry(connect, wire, waits, method):
    notices = []

    def on_retry(notice):
        notices.append((notice, list(waits)))
        raise RuntimeError("ignored")

    wire.script(refusal(429, retry_after=3), ok("fine"))
    assert connect(wire.url, on_retry=on_retry).request(method, "/x", body={"a": 1}) == "fine"
    assert [request.json for request in wire.requests] == [{"a": 1}] * 2
    [(notice, waits_before)] = notices
    assert (notice.method, notice.path, notice.attempt, notice.delay) == (method, "/x", 1, 3)
    assert isinstance(notice.error, NexusRateLimitError)
    assert (waits_before, waits) == ([], [3])


def test_the_wait_is_real_and_outside_the_deadline(connect, wire, skip_ahead):
    wire.script(refusal(429, retry_after=0.15), ok("fine"))
    started = time.perf_counter()
    api = connect(wire.url, on_retry=lambda notice: skip_ahead(100)(None))
    assert api.request("POST", "/x") == "fine"
    assert time.perf_counter() - started >= 0.15


def http_date(seconds_from_now):
    return email.utils.formatdate(time.time() + seconds_from_now, usegmt=True)


def test_retry_after_may_be_a_fraction_or_a_date(api, wire, waits):
    wire.script(refusal(429, 1.5), refusal(503, http_date(50)), ok({}))
    api.request("GET", "/x")
    assert waits[0] == 1.5
    assert 30 < waits[1] <= 50


@pytest.mark.parametrize("junk", ["soon", "-5", "inf", "nan", "1e9", "", "٣", "past"])
def test_a_junk_retry_after_means_backoff(api, wire, waits, junk):
    wire.script(refusal(429, http_date(-60) if junk == "past" else junk), ok({}))
    api.request("POST", "/x")
    assert 0.5 <= waits[0] <= 1


@pytest.mark.parametrize(("asked", "waited"), [(3600, []), (10**20, []), (40, [40])])
def test_waits_that_would_pass_the_budget_raise_at_once(api, wire, waits, asked, waited):
    wire.script(refusal(429, asked))
    with pytest.raises(NexusRateLimitError) as caught:
        api.request("GET", "/x")
    assert caught.value.retry_after == asked
    assert caught.value.attempts == len(waited) + 1
    assert waits == waited
