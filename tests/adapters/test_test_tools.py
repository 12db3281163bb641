"""The pytest plugin, and a clock that a test has frozen."""

import subprocess
import sys

import pytest

from tests.support.wire import ok


@pytest.mark.parametrize("autoload", ["", "1"], ids=["autoload", "no autoload"])
def test_a_project_may_name_the_pytest_plugin(tmp_path, monkeypatch, autoload):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", autoload)
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["nexus_pytest"]')
    command = [sys.executable, "-m", "pytest", "--fixtures"]
    assert b"nexus_client" in subprocess.check_output(command, cwd=tmp_path)


FROZEN = """
import asyncio, datetime, sys, freezegun

def wait(client):
    try:
        asyncio.run(client.documents.wait("d1", timeout=0.05, interval=0.01))
    except nexus.NexusTimeoutError:
        return
    sys.exit("It did not time out.")

with freezegun.freeze_time("2026-01-01", real_asyncio=True):
    import nexus.models, nexus_async

    client = nexus.NexusClient("key", sys.argv[1])
    wait(client)
    wait(nexus_async.AsyncNexusClient("key", sys.argv[1]))
    assert client.documents.get("d1").created_at.year == 2025
    nexus.models.AgentDetail.from_dict({}).to_dict()
assert isinstance(client.agents.get("a1").created_at, datetime.datetime)
assert client.workflows.get("w1").created_at.year == 2025
"""


def test_waits_run_out_and_times_are_parsed_during_and_after_a_frozen_clock(wire):
    wire.script(ok({"status": "PROCESSING", "createdAt": "2025-01-02T03:04:05Z"}))
    subprocess.run([sys.executable, "-c", FROZEN, wire.url], check=True)
