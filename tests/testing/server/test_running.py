"""Starting and stopping: in a `with`, in an event loop, from the shell and as pytest fixtures."""

import asyncio
import contextlib
import gc
import inspect
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from nexus import NexusClient, NexusConnectionError
from nexus.testing import LocalNexus
from nexus_async import AsyncNexusClient


def python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=100, **options)


def test_leaving_the_block_cuts_open_streams_and_leaves_nothing_behind(caplog):
    before = set(threading.enumerate())
    with LocalNexus() as server, NexusClient(server.api_key, base_url=server.url) as client:
        server.reply("never finished", hold_after=1)
        token = client.chat.create_session(server.deployment_id).token
        raw = client.chat.stream_raw(server.deployment_id, {"content": "Hi"}, token=token)
        server.__exit__(None, None, None)
        with pytest.raises(NexusConnectionError):
            list(raw)
    assert "LocalNexus" not in [thread.name for thread in set(threading.enumerate()) - before]
    assert list(server.chats.values()) == [["Hi"]]
    assert caplog.records == []


def test_a_connection_made_at_the_last_moment_is_closed_too(caplog):
    for _ in range(10):
        with LocalNexus() as server:
            late = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=30)
        with late, contextlib.suppress(ConnectionResetError):
            assert late.recv(1) == b""
    gc.collect()  # a leaked socket would warn here
    assert caplog.records == []


def test_servers_share_nothing(server):
    with LocalNexus() as other, NexusClient(other.api_key, base_url=other.url) as client:
        server.fail("GET /agents", 500)
        assert [agent.id for agent in client.agents.list()] == [other.agent_id]
    assert server.requests == []


def test_it_runs_inside_an_event_loop():
    async def main():
        with LocalNexus() as server:
            async with AsyncNexusClient(server.api_key, base_url=server.url) as client:
                return (await client.agents.get(server.agent_id)).role

    assert asyncio.run(main()) == "Echo"


def test_a_silent_turn_sends_keep_alives():
    with (
        LocalNexus(keep_alive=0.01) as server,
        NexusClient(server.api_key, base_url=server.url) as client,
    ):
        server.reply("slow", hold_after=0)
        token = client.chat.create_session(server.deployment_id).token
        with client.chat.stream_raw(server.deployment_id, {"content": "Hi"}, token=token) as raw:
            assert next(iter(raw)).startswith(b": keepalive\n\n")


def test_misuse_is_named(server):
    with pytest.raises(RuntimeError, match="with LocalNexus"):
        _ = LocalNexus().url
    with pytest.raises(RuntimeError, match="started once"), server:
        pass
    with pytest.raises(OSError, match="in use"), LocalNexus(port=urlsplit(server.url).port):
        pass


def test_the_server_shares_no_code_with_the_client():
    sources = Path(inspect.getfile(LocalNexus)).parent.glob("*.py")
    imports = r"^\s*(?:from|import) (nexus(?!\.testing\._server)\S*)"
    used = {name for path in sources for name in re.findall(imports, path.read_text("utf-8"), re.M)}
    assert used == {"nexus._lazy"}


def test_the_module_serves_until_interrupted():
    # A shell's background job inherits an ignored SIGINT, and this test may run in one.
    start = (
        "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "runpy.run_module('nexus.testing', run_name='__main__')"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", start], **pipes) as process:
        try:
            shown = dict(process.stdout.readline().strip().split("=") for _ in range(4))
            url = "{NEXUS_BASE_URL}/api/public/v1/deployments/{NEXUS_DEPLOYMENT_ID}".format(**shown)
            response = requests.get(url, headers={"api-key": shown["NEXUS_API_KEY"]}, timeout=30)
            assert response.json()["data"]["agentId"] == shown["NEXUS_AGENT_ID"]
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30), process.returncode) == (("", ""), 0)


def test_the_module_says_why_it_cannot_start(server):
    result = python("-m", "nexus.testing", "--port", str(urlsplit(server.url).port))
    assert result.returncode == 1
    assert result.stderr.startswith("Cannot start the server:")


def test_only_the_server_needs_aiohttp():
    result = python(
        "-c",
        "import sys; sys.modules['aiohttp'] = None\n"
        "from nexus.testing import ScriptedCortex; print(ScriptedCortex.__name__)\n"
        "from nexus.testing import LocalNexus",
    )
    assert result.stdout == "ScriptedCortex\n"
    assert "needs aiohttp, which comes with the 'testing' extra" in result.stderr


def test_the_fixtures_come_by_entry_point_and_import_nothing_until_used(tmp_path, server):
    (tmp_path / "test_user.py").write_text(
        """
import sys

def test_nothing_is_loaded():
    assert "nexus_pytest" in sys.modules
    assert not {"nexus", "requests", "aiohttp"} & sys.modules.keys()

def test_a_change(nexus_server, nexus_client):
    nexus_client.folders.create(name="Support")
    assert nexus_server.requests[0].json == {"name": "Support"}

def test_is_forgotten(nexus_client):
    assert nexus_client.folders.list().folders == []
"""
    )
    only_ours = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "HTTP_PROXY": server.url}
    result = python(
        "-m", "pytest", "-p", "nexus_pytest", "-W", "error", cwd=tmp_path, env=only_ours
    )
    assert "3 passed" in result.stdout, result.stdout
    assert server.requests == []  # the machine's proxy was not used
