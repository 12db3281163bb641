"""A deadline is wall-clock time to the body's last byte, however the peer spends it."""

import asyncio
import contextlib
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus import DEFAULT_REQUEST_TIMEOUT, LONG_RUNNING_TIMEOUT, NexusTimeoutError
from nexus_async import AsyncNexusClient
from tests.support.wire import (
    FRAMINGS,
    HOLD,
    Wire,
    drip,
    endless,
    header_block,
    ok,
    respond,
    wait_until,
)

TIMEOUT = 0.08
SLOW = {
    "silence": [HOLD],
    "headers": [b"HTTP/1.1 200 OK\r\nX-Slow: ", drip()],
    "interim responses": [drip(b"HTTP/1.1 100 Continue\r\n\r\n")],
    "chunk size": [header_block(), b"1;", drip(b"x")],
    "error body": endless(503),
    "redirect body": endless(302, {"Location": "/elsewhere"}),
    **{f"{framing} body": endless(framing=framing) for framing in FRAMINGS},
}


@contextlib.contextmanager
def times_out():
    started = time.monotonic()
    with pytest.raises(NexusTimeoutError) as caught:
        yield
    assert time.monotonic() - started >= TIMEOUT
    assert (caught.value.timeout, caught.value.attempts) == (TIMEOUT, 1)


@pytest.mark.parametrize("slow", SLOW)
def test_a_slow_response_times_out_and_is_not_retried(connect, wire, slow):
    wire.script(SLOW[slow])
    with times_out():
        connect(wire.url, timeout=TIMEOUT).agents.get("a1")
    wire.wait_for_hang_up()
    assert wire.accepted <= 1


@pytest.mark.parametrize("slow", ["headers", "chunked body"])
def test_the_deadline_holds_over_tls(connect, secure_wire, slow):
    secure_wire.script(SLOW[slow])
    with times_out():
        connect(secure_wire.url, timeout=TIMEOUT).agents.get("a1")


@pytest.mark.parametrize("slow", ["silence", "chunked body", "length body", "redirect body"])
def test_the_deadline_holds_in_the_callers_session(connect, wire, new_session, slow):
    wire.script(SLOW[slow])
    with times_out():
        connect(wire.url, timeout=TIMEOUT, session=new_session()).agents.get("a1")


def test_the_deadline_holds_over_a_slow_proxy(connect, secure_wire, monkeypatch):
    with contextlib.closing(Wire()) as proxy:
        proxy.script(SLOW["headers"])
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        with times_out():
            connect(secure_wire.url, timeout=TIMEOUT).agents.get("a1")


def test_the_deadline_holds_over_a_handshake_that_never_ends(connect, secure_wire):
    with socket.create_server(("127.0.0.1", 0)) as mute, times_out():
        connect(f"https://127.0.0.1:{mute.getsockname()[1]}", timeout=TIMEOUT).agents.get("a1")


def test_the_deadline_holds_over_an_upload_that_is_read_slowly(connect, wire):
    over = threading.Event()

    def sip(sock):
        while sock.recv(2**16) and not over.wait(0.02):
            pass

    wire.reads_bodies = False
    wire.script([sip, HOLD])
    with times_out():
        connect(wire.url, timeout=TIMEOUT).documents.upload_file(file=bytes(2**25), file_name="a")
    over.set()
    wire.wait_for_hang_up()


def test_a_reused_connection_gets_a_fresh_deadline(connect, wire, skip_ahead):
    api = connect(wire.url)
    wire.script(ok(1), [0.05, *ok(2)])
    api.request("GET", "/x")
    skip_ahead(31)(None)
    assert api.request("GET", "/x") == 2
    assert wire.accepted == 1


OPERATIONS = {
    "agents.get": (lambda api: api.agents.get("a1"), 30),
    "request": (lambda api: api.request("POST", "/x"), 30),
    "tools.execute": (lambda api: api.tools.execute("t1", action="a", input={}), 600),
    "upload": (lambda api: api.documents.upload_file(file=b"text", file_name="a.txt"), 600),
    "analytics.export_csv": (lambda api: api.analytics.export_csv(), 600),
}


def taking(step):
    return respond(200, b"{", step, b" ", 0.005, b" ", 0.005, b"}")


@pytest.mark.parametrize("operation", OPERATIONS)
def test_each_operation_has_its_own_deadline(api, wire, skip_ahead, operation):
    call, deadline = OPERATIONS[operation]
    assert deadline in (DEFAULT_REQUEST_TIMEOUT, LONG_RUNNING_TIMEOUT)
    wire.script(
        taking(skip_ahead(deadline - 15)),
        [skip_ahead(deadline + 1), *endless()],
    )
    call(api)
    with pytest.raises(NexusTimeoutError) as caught:
        call(api)
    assert caught.value.timeout == deadline


def test_timeout_wins_over_a_long_deadline_in_the_copy_alone(api, wire, skip_ahead):
    call, _ = OPERATIONS["tools.execute"]
    wire.script([HOLD])
    with times_out():
        call(api.with_options(timeout=TIMEOUT))
    wire.script(taking(skip_ahead(100)))
    call(api)


def test_calls_at_once_each_keep_their_own_deadline(api, wire):
    over = threading.Event()
    wire.script(lambda request: [HOLD] if request.path == "/slow" else [over, *ok("fine")])
    with ThreadPoolExecutor() as pool:
        patient = pool.submit(api.request, "GET", "/x")
        wait_until(lambda: wire.requests)
        late = [
            pool.submit(api.with_options(timeout=n / 50).request, "GET", "/slow") for n in (2, 1, 4)
        ]
        assert [call.exception().timeout for call in late] == [0.04, 0.02, 0.08]
        over.set()
    assert patient.result() == "fine"


def test_a_deadline_is_not_confused_with_the_callers_own(wire):
    async def main():
        async with AsyncNexusClient("key", wire.url, timeout=TIMEOUT) as client:
            with pytest.raises(NexusTimeoutError):
                await client.request("GET", "/x")
            assert asyncio.current_task().cancelling() == 0
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(client.with_options(timeout=60).request("GET", "/x"), 0.05)

    wire.script([HOLD])
    asyncio.run(main())


def test_a_call_starts_no_thread(api, wire):
    api.request("GET", "/warm")
    before, during = set(threading.enumerate()), []
    wire.script([lambda sock: during.extend(threading.enumerate()), *ok({})])
    api.request("GET", "/x")
    assert set(during) <= before
