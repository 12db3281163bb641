"""The first calls, configuration, timeouts and errors, on both clients."""

import socket

import aiohttp
import pytest
import requests

import nexus
from nexus.contract.v1 import V1_RESPONSE_CONTRACT
from tests.support.blocking import Blocking


@pytest.fixture
def silent_url():
    """A port that takes connections and never responds."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_quick_start(client):
    before = client.agents.list(status="ACTIVE")
    agent = client.agents.create(first_name="Support", last_name="Bot", role="Customer Support")
    after = client.agents.list(status="ACTIVE")

    assert after.meta.total == before.meta.total + 1
    assert agent.id in [one.id for one in after.data]


def test_options(connect, server):
    client = connect(server.url, api_key=server.api_key, timeout=30, default_headers={"X-App": "a"})
    client.agents.list()

    headers = server.requests[0].headers
    assert (headers["api-key"], headers["x-app"]) == (server.api_key, "a")


def test_a_session_of_ones_own(connect, server, flavour, loop):
    if flavour == "sync":
        session = requests.Session()
        session.headers["X-Own"] = "yes"
        closing = session
    else:
        session = loop.call(aiohttp.ClientSession, headers={"X-Own": "yes"})
        closing = Blocking(session, loop)
    with closing:
        connect(server.url, api_key=server.api_key, session=session).agents.list()

    assert server.requests[0].headers["x-own"] == "yes"


def test_the_environment_supplies_the_key_and_url(connect, server, monkeypatch):
    monkeypatch.setenv("NEXUS_API_KEY", server.api_key)
    monkeypatch.setenv("NEXUS_BASE_URL", server.url)

    assert connect(None, api_key=None).agents.get(server.agent_id).id == server.agent_id


def test_no_key_at_all(connect, server):
    with pytest.raises(nexus.NexusError, match="NEXUS_API_KEY"):
        connect(server.url, api_key=None)


def test_a_mismatch_is_reported_and_the_payload_left_alone(connect, server):
    reports = []
    client = connect(
        server.url,
        api_key=server.api_key,
        response_contract=V1_RESPONSE_CONTRACT,
        on_response_contract=reports.append,
    )
    drifted = client.agents.get(server.agent_id).to_dict() | {"lastName": 7, "mood": "new"}
    server.respond("GET /agents/{id}", drifted)

    assert client.agents.get(server.agent_id).to_dict() == drifted
    assert [report.state for report in reports] == ["passed", "mismatch"]
    assert "lastName" in nexus.format_contract_report(reports[1])


def test_a_reporter_with_no_manifest_is_told_so_on_every_read(connect, server):
    reports = []
    client = connect(server.url, api_key=server.api_key, on_response_contract=reports.append)
    client.agents.list()
    client.folders.list()

    assert [report.state for report in reports] == ["unchecked", "unchecked"]
    assert "V1_RESPONSE_CONTRACT" in reports[0].reason


def test_a_raised_ceiling_starts_from_the_exported_deadlines(connect, server):
    assert (nexus.DEFAULT_REQUEST_TIMEOUT, nexus.LONG_RUNNING_TIMEOUT) == (30, 600)
    client = connect(server.url, api_key=server.api_key, timeout=nexus.LONG_RUNNING_TIMEOUT * 2)

    assert client.tools.execute("tool-gmail", action="gmail-send-email").success


@pytest.mark.parametrize(
    "call",
    [lambda client: client.agents.get("a1"), lambda client: client.tools.execute("t1", action="a")],
    ids=["ordinary", "long-running"],
)
def test_a_timeout_on_the_client_overrides_every_deadline(connect, silent_url, call):
    with pytest.raises(nexus.NexusTimeoutError) as caught:
        call(connect(silent_url, timeout=0.05))

    assert caught.value.timeout == 0.05
    assert isinstance(caught.value, nexus.NexusConnectionError)


def test_an_api_error(client):
    with pytest.raises(nexus.NexusApiError) as caught:
        client.agents.get("non-existent-id")

    error = caught.value
    assert type(error) is nexus.NexusNotFoundError
    assert (error.code, error.message, error.status) == ("NOT_FOUND", "Agent not found", 404)


def test_a_wrong_key(connect, server):
    with pytest.raises(nexus.NexusAuthenticationError) as caught:
        connect(server.url, api_key="nxs_wrong").agents.list()

    assert isinstance(caught.value, nexus.NexusApiError)
    assert len(server.requests) == 1


def test_a_network_error(connect):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        client = connect(f"http://127.0.0.1:{deaf.getsockname()[1]}", max_retries=0)
        with pytest.raises(nexus.NexusConnectionError) as caught:
            client.agents.list()

    assert not isinstance(caught.value, nexus.NexusTimeoutError)
