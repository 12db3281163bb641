"""examples/ci_publish.py as a real process. It must publish only after a clean run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nexus import NexusClient

EXAMPLES = Path(__file__).parents[2] / "examples"
PROMPT = (EXAMPLES / "ci_agent" / "prompt.md").read_text(encoding="utf-8").strip()


def run(*arguments, **settings):
    command = [sys.executable, EXAMPLES / "ci_publish.py", *arguments]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES / "ci_agent", tmp_path / "agent")


@pytest.fixture
def release(server, folder):
    """Runs the script as a pipeline would, with the settings of the test's server."""
    return lambda: run(
        folder,
        NEXUS_BASE_URL=server.url,
        NEXUS_API_KEY=server.api_key,
        NEXUS_AGENT_ID=server.agent_id + "\n",
        NEXUS_WORKFLOW_ID="w1",
    )


@pytest.fixture
def admin(server):
    with NexusClient(server.api_key, server.url) as client:
        yield client


def live_prompts(admin, server):
    versions = admin.agents.versions
    live = [version for version in versions.list(server.agent_id) if version.is_production]
    return [versions.get(server.agent_id, version.id).prompt for version in live]


def test_one_command_runs_it_locally_whatever_the_environment_says(server):
    result = run(EXAMPLES / "ci_agent", "--local", NEXUS_BASE_URL=server.url, NEXUS_API_KEY="k")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Published version" in result.stdout
    assert server.requests == []


def test_a_clean_run_publishes_the_prompt_as_windows_saved_it(release, folder, server, admin):
    (folder / "prompt.md").write_text(PROMPT + "\n\n", encoding="utf-8-sig", newline="\r\n")
    result = release()
    assert (result.returncode, result.stderr) == (0, "")
    assert "Ready: hours.md\nReady: refunds.md\n" in result.stdout
    assert live_prompts(admin, server) == [PROMPT]


@pytest.mark.parametrize(
    ("route", "payload", "says"),
    [
        ("POST /documents/file", {"id": 5}, "id: expected"),
        ("GET /documents/{id}", {"status": "READY", "name": 5}, "name: expected"),
        ("POST /agents/{id}/versions", {"id": "v1", "isProduction": "no"}, "isProduction:"),
        ("GET /documents/{id}", {"status": "ERROR", "errorMessage": "unreadable"}, "unreadable"),
        ("GET /workflows/executions/{id}/poll", {"status": "FAILED"}, "FAILED"),
    ],
)
def test_drift_or_a_failure_ends_the_run_unpublished(release, server, admin, route, payload, says):
    server.respond(route, payload)
    result = release()
    assert result.returncode == 1
    assert result.stderr.startswith("error: ")
    assert says in result.stderr
    assert not any(request.path.endswith("/publish") for request in server.requests)
    assert PROMPT not in live_prompts(admin, server)


def test_drift_in_the_last_answer_fails_the_run_and_says_that_it_published(release, server):
    server.respond("POST /agents/{id}/versions/{id}/publish", {"id": 5})
    result = release()
    assert result.returncode == 1
    assert "differ from the contract" in result.stderr
    assert "Published version" in result.stdout


@pytest.mark.parametrize(
    ("content", "says"),
    [(b" \r\n", "is empty"), (PROMPT.encode("utf-16"), "not UTF-8"), (None, "No such file")],
    ids=["empty", "utf-16", "missing"],
)
def test_a_bad_prompt_file_is_refused_before_any_request(release, folder, server, content, says):
    (folder / "prompt.md").unlink()
    if content:
        (folder / "prompt.md").write_bytes(content)
    result = release()
    assert result.returncode == 1
    assert says in result.stderr
    assert server.requests == []


def test_missing_settings_fail_and_never_fall_back_to_the_local_server(folder, server):
    result = run(folder, NEXUS_BASE_URL=server.url, NEXUS_API_KEY="", NEXUS_AGENT_ID="a1")
    assert result.returncode == 1
    assert "set NEXUS_API_KEY, NEXUS_WORKFLOW_ID" in result.stderr
