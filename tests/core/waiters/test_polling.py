"""The rule that all waiters share: the pauses, the time limit, and which failures end a wait."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import nexus
from nexus._core.flow.steps import Sleep
from tests.support.wire import FIN, HOLD, ok

ROUTE = "GET /documents/{id}"
READY, PENDING = {"status": "READY"}, {"status": "PENDING"}


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between polls, which are noted here in place of being waited."""
    pauses = []

    def note(seconds):
        pauses.append(seconds)
        return Sleep(0)

    monkeypatch.setattr("nexus._core.waiters.polling.Sleep", note)
    return pauses


def test_the_wait_goes_on_after_dropped_connections(api, wire):
    wire.script(*[[FIN]] * 5, ok(PENDING), [FIN], ok(READY))
    assert api.documents.wait("d1", interval=0).status == "READY"


def test_a_poll_that_hangs_is_given_up_after_the_clients_timeout(connect, wire):
    wire.script([HOLD], ok(READY))
    assert connect(wire.url, timeout=0.1).documents.wait("d1", interval=0).status == "READY"


def test_the_time_limit_bounds_the_poll_in_flight(connect, wire, skip_ahead):
    wire.script(ok(PENDING), [HOLD])
    client = connect(wire.url, timeout=3600)
    with pytest.raises(nexus.NexusTimeoutError, match="PENDING") as raised:
        client.documents.wait("d1", timeout=100, interval=0, on_poll=skip_ahead(99.8))
    assert (raised.value.timeout, raised.value.last.status) == (100, "PENDING")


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


def test_the_pause_doubles_up_to_its_limit(client, server, pauses):
    server.respond(ROUTE, *[PENDING] * 5, READY)
    client.documents.wait("d1")
    server.respond("GET /credentials/connect/{id}", *[PENDING] * 3, {"status": "COMPLETED"})
    client.credentials.wait_for_connection("h1")
    assert pauses == [2, 4, 8, 15, 15, 2, 2, 2]


def test_a_long_pause_does_not_sleep_through_the_end(client, server, pauses):
    server.respond(ROUTE, PENDING, READY)
    assert client.documents.wait("d1", timeout=100, interval=600).status == "READY"
    assert 0 < sum(pauses) <= 99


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
