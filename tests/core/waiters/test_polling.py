"""The rule that all waiters share: the pauses, the time limit, and which failures end a wait."""

import contextlib
import json
import socket
import socketserver
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import nexus

ROUTE = "GET /documents/{id}"
READY, PENDING = {"status": "READY"}, {"status": "PENDING"}


@pytest.fixture
def flaky():
    """Starts a server that takes one step for each request: `drop`, `hang`, or a payload."""
    with contextlib.ExitStack() as stack:

        def start(*steps):
            pending = list(steps)

            class Handler(socketserver.StreamRequestHandler):
                def handle(self):
                    while self.rfile.readline().strip():
                        pass
                    step = pending.pop(0) if len(pending) > 1 else pending[0]
                    with contextlib.suppress(OSError):
                        if step == "hang":
                            self.rfile.read()
                        elif step != "drop":
                            head = b"HTTP/1.0 200 OK\r\n\r\n"
                            self.wfile.write(head + json.dumps(step).encode())

            server = stack.enter_context(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
            threading.Thread(target=server.serve_forever, args=[0.01]).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_address[1]}"

        yield start


def test_the_wait_goes_on_after_dropped_connections(flaky, connect):
    client = connect(flaky(*["drop"] * 5, PENDING, "drop", READY))
    assert client.documents.wait("d1", interval=0).status == "READY"


def test_a_poll_that_hangs_is_given_up_after_the_clients_timeout(flaky, connect):
    client = connect(flaky("hang", READY), timeout=0.2)
    assert client.documents.wait("d1", interval=0.001).status == "READY"


def test_the_time_limit_bounds_the_poll_in_flight(flaky, connect):
    client = connect(flaky(PENDING, "hang"))
    started = time.monotonic()
    with pytest.raises(nexus.NexusTimeoutError, match="PENDING") as raised:
        client.documents.wait("d1", timeout=1, interval=0.001)
    assert 1 <= time.monotonic() - started < 15  # the call's own deadline is 30 s
    assert (raised.value.timeout, raised.value.last.status) == (1, "PENDING")


def test_the_time_limit_bounds_a_poll_that_waits_for_a_connection(connect):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        client = connect(f"http://127.0.0.1:{listener.getsockname()[1]}", max_connections=1)
        other_call = pool.submit(client.with_options(max_retries=0).agents.get, "a1")
        with listener.accept()[0]:
            with pytest.raises(nexus.NexusTimeoutError, match="no poll got a response"):
                client.documents.wait("d1", timeout=0.1)
            assert not other_call.done()
            listener.close()
        assert isinstance(other_call.exception(), nexus.NexusConnectionError)


@pytest.mark.parametrize("status", [400, 401, 403, 404])
def test_a_permanent_failure_is_raised_at_once(client, server, status):
    server.fail(ROUTE, status)
    with pytest.raises(nexus.NexusApiError) as raised:
        client.documents.wait("d1")
    assert (raised.value.status, len(server.requests)) == (status, 1)


def test_retry_after_is_honoured_within_the_time_limit(client, server):
    server.fail(ROUTE, 429, retry_after=3600)
    with pytest.raises(nexus.NexusTimeoutError) as raised:
        client.documents.wait("d1", timeout=0.3, interval=0.001)
    assert len(server.requests) <= 1
    assert raised.value.last is None


def test_the_pause_doubles_up_to_its_limit(connect, server, monkeypatch):
    pauses = []

    def record(seconds):
        pauses.append(seconds)
        return nexus._core.flow.steps.Sleep(0)

    monkeypatch.setattr("nexus._core.waiters.polling.Sleep", record)
    client = connect(server.url, api_key=server.api_key)
    server.respond(ROUTE, *[PENDING] * 5, READY)
    client.documents.wait("d1")
    server.respond("GET /credentials/connect/{id}", *[PENDING] * 3, {"status": "COMPLETED"})
    client.credentials.wait_for_connection("h1")
    assert pauses == [2, 4, 8, 15, 15, 2, 2, 2]


def test_a_long_pause_does_not_sleep_through_the_end(client, server):
    server.respond(ROUTE, PENDING, READY)
    assert client.documents.wait("d1", timeout=2, interval=60).status == "READY"


def test_an_on_poll_that_raises_is_ignored(client, server):
    server.respond("GET /documents/{id}", READY)
    assert client.documents.wait("d1", on_poll=lambda state: 1 / 0).status == "READY"


@pytest.mark.parametrize(
    "option", [{"timeout": 0}, {"interval": -1}, {"max_interval": "5"}, {"on_poll": 7}]
)
def test_an_unusable_option_is_refused_by_name(client, server, option):
    with pytest.raises((TypeError, ValueError), match=next(iter(option))):
        client.documents.wait("d1", **option)
    assert server.requests == []
