"""The pytest plugin, and a clock that a test has frozen."""

import subprocess
import sys

import freezegun
import pytest

from nexus import NexusTimeoutError
from tests.support.wire import ok


@pytest.mark.parametrize("autoload", ["", "1"], ids=["autoload", "no autoload"])
def test_a_project_may_name_the_pytest_plugin(tmp_path, monkeypatch, autoload):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", autoload)
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["nexus_pytest"]')
    command = [sys.executable, "-m", "pytest", "--fixtures"]
    assert b"nexus_client" in subprocess.check_output(command, cwd=tmp_path)


def test_a_wait_runs_out_under_a_frozen_clock(api, wire):
    wire.script(ok({"status": "PROCESSING"}))
    frozen = freezegun.freeze_time("2026-01-01", real_asyncio=True)
    with frozen, pytest.raises(NexusTimeoutError):
        api.documents.wait("d1", timeout=0.05, interval=0.01)
