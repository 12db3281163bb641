"""The live suite passes on `LocalNexus`, and keeps its promises. No test here leaves loopback."""

import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from nexus import NexusClient
from nexus.testing import LocalNexus
from tests.live.__main__ import LOOPBACK, main

ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{24}")


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """Even a broken guard must not reach another host."""
    resolve = socket.getaddrinfo

    def getaddrinfo(host, *args, **kwargs):
        if host not in ("127.0.0.1", "127.1"):
            pytest.fail(f"The suite looked up {host}")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server(monkeypatch):
    """A server that the suite finds in its environment, as it would find an account."""
    # Python acts on a signal that comes just before a read only once that read returns.
    with LocalNexus(processing_time=0, keep_alive=0.2) as server:
        monkeypatch.setenv("NEXUS_BASE_URL", server.url)
        monkeypatch.setenv("NEXUS_API_KEY", server.api_key)
        yield server


@pytest.fixture
def client(server):
    with NexusClient() as client:
        yield client


def inventory(client):
    lists = [
        *(client.agents.list, client.deployments.list, client.conversations.list),
        *(client.workflows.list, client.skills.list_tasks, client.skills.list_collections),
        *(client.documents.list, client.golden_conversations.list),
    ]
    return [row.to_dict() for list_rows in lists for row in list_rows()]


def results(table):
    return [line.split(" | ")[2] for line in table.splitlines()[4:]]


def test_by_default_everything_holds_on_a_local_server_even_with_a_key(monkeypatch, capsys):
    monkeypatch.setenv("NEXUS_API_KEY", "nxs_real_key")
    code, table = main([]), capsys.readouterr().out
    assert (code, set(results(table))) == (0, {"holds"}), table
    assert "on LocalNexus" in table


def test_another_host_needs_the_flag(server, monkeypatch, capsys):
    # The suite does not know this spelling of loopback, so it stands for any other host.
    monkeypatch.setenv("NEXUS_BASE_URL", server.url.replace("127.0.0.1", "127.1"))
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "--account" in capsys.readouterr().err
    assert server.requests == []
    assert main(["--account", "--only", "jobs"]) == 0


@pytest.mark.parametrize(
    "url",
    ["http://localhost.example", "http://127.0.0.1@example", r"http://127.0.0.1:1\@example", "::1"],
)
def test_a_url_that_only_looks_local_is_not_loopback(url):
    assert not LOOPBACK.fullmatch(url)


def test_the_notice_comes_before_any_request(server, capsys):
    said = []
    server.respond("POST /agents", lambda _: said.append(capsys.readouterr().err))
    main(["--only", "chat"])
    assert re.search("create an agent.*costs money", said[0], re.DOTALL)


def test_it_deletes_what_it_made_and_touches_nothing_else(server, client, capsys):
    client.chat.conversation(server.deployment_id).send("Hello")
    client.documents.create_text(name="Theirs", content="Text")
    client.skills.create_collection(name="sdk-live-theirs")
    before = inventory(client)
    server.requests.clear()

    assert main([]) == 0, capsys.readouterr().out
    writes = [f"{one.path} {one.json}" for one in server.requests if one.method != "GET"]
    assert [one for one in writes for row in before if row["id"] in one] == []
    assert inventory(client) == before


def test_it_deletes_no_other_agent_if_a_search_is_ignored(server, client):
    server.respond("GET /agents", [client.agents.get(server.agent_id)])
    assert main(["--only", "jobs"]) == 0
    assert client.agents.get(server.agent_id).role == "Echo"


@pytest.mark.parametrize("route", ["POST /agents", "POST /workflows", "POST /skills/tasks"])
def test_it_deletes_a_thing_whose_response_was_lost(server, client, capsys, route):
    before = inventory(client)
    server.fail(route, 504, after=True)
    assert main(["--only", "jobs"]) == 1
    assert "NexusServerError (504)" in capsys.readouterr().out
    assert inventory(client) == before


def test_a_failed_delete_is_reported_and_stops_no_other(server, client, capsys):
    server.fail("DELETE /agents/{id}", 400)
    assert main(["--only", "jobs"]) == 1
    assert "| FAILS | may be left: agents |" in capsys.readouterr().out
    assert [task.name for task in client.skills.list_tasks()] == ["Ticket summary"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_cleans_up_after_a_signal_and_a_second_one(server, client, number):
    before, command = inventory(client), [sys.executable, "-m", "tests.live", "--only", "chat"]
    ended = threading.Event()
    server.reply(lambda _: process.send_signal(number) or (ended.wait(60) and "Late"))
    server.respond("GET /deployments", lambda _: process.send_signal(number) or [])
    root = Path(__file__).parents[2]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=root, **pipes) as process:
        table, errors = process.communicate()
    ended.set()
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert results(table)[0] == "not checked"
    assert client.conversations.list().data == []
    assert [agent.id for agent in client.agents.list()] == [before[0]["id"]]
    assert sum(one.method == "DELETE" and "deployments" in one.path for one in server.requests) == 1


def test_the_table_has_none_of_the_servers_words(server, capsys):
    secret = f"Acme's secret {server.api_key} at {server.url}/{server.agent_id}"
    server.respond("POST /skills/tasks/{id}/execute", {"output": [secret], "outputType": 7})
    server.respond("POST /webhooks/{id}", lambda _: {}[secret])
    server.respond("GET /workflows/{id}/nodes/{id}/test-payload", {"received": secret})
    server.respond("POST /deployments/{id}/chat-session", lambda _: {}[secret])
    assert main(["--only", "jobs", "--only", "chat"]) == 1

    table, progress = capsys.readouterr()
    assert "AssertionError at jobs.py" in table
    assert "NexusServerError (500)" in table
    assert "POST /skills/tasks/{taskId}/execute: outputType expected a string" in table
    assert not re.search(rf"Acme|nxs_|127\.0|http|{ID.pattern}", table + progress)
    assert "sdk-live" not in table


def test_a_missing_feature_is_not_a_failure(server, capsys):
    server.fail("GET /prompt-eval/runs", 403, times=9)
    server.fail("GET /prompt-eval/golden-conversations", 403, times=9)
    assert main(["--only", "gitops"]) == 0
    assert results(capsys.readouterr().out).count("not checked") == 2
