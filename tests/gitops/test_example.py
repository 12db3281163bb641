"""examples/ci_publish.py and examples/ci_agent. The script must publish only after a clean run."""

import runpy
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def release(project, as_main, server):
    workflow_id = server.workflow(lambda request: "Refunded", name="Refunds")

    def run(folder=project.folder, *options, **settings):
        settings = {"NEXUS_WORKFLOW_ID": workflow_id} | settings
        return as_main(runpy.run_path, EXAMPLES / "ci_publish.py", folder, *options, **settings)

    return run


def test_one_command_runs_it_locally_whatever_the_environment_says(project, server):
    script, folder = EXAMPLES / "ci_publish.py", EXAMPLES / "ci_agent"
    result = project.run(script, folder, "--local", PYTHONIOENCODING="ascii")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Published version" in result.stdout
    assert server.requests == []


def test_a_second_run_only_tests_the_workflow(release, project, server):
    result = release()
    assert (result.returncode, result.stderr) == (0, "")
    assert project.live_prompt().startswith("Be brief.")
    assert len(project.served()) == 2

    server.requests.clear()
    assert release().returncode == 0
    assert [request.path.split("/")[1::2] for request in project.writes] == [["workflows", "test"]]


@pytest.mark.parametrize(
    ("route", "payload", "says"),
    [
        ("GET /workflows/executions/{id}/poll", {"status": "FAILED"}, "FAILED"),
        ("POST /documents/file", {"id": 5}, "id: expected"),
        ("GET /documents/{id}", {"status": "READY", "name": 5}, "name: expected"),
        ("GET /documents/{id}", {"status": "ERROR", "errorMessage": "unreadable"}, "unreadable"),
    ],
)
def test_drift_or_a_failure_ends_the_run_with_nothing_live(release, project, route, payload, says):
    project.server.respond(route, payload)
    result = release()
    assert result.returncode == 1
    assert result.stderr.startswith("error: ")
    assert says in result.stderr
    assert (project.live_prompt(), project.served()) == (None, [])


def test_drift_in_the_last_response_fails_the_run_and_says_that_it_published(release, server):
    server.respond("POST /agents/{id}/versions", {"id": 5, "isProduction": True})
    result = release()
    assert result.returncode == 1
    assert "id: expected" in result.stderr
    assert "Published version" in result.stdout


def test_a_bad_folder_is_refused_before_any_request(release, project, server):
    project.write({"prompt.md": " \r\n"})
    result = release()
    assert (result.returncode, server.requests) == (1, [])
    assert "prompt.md is empty" in result.stderr


def test_missing_settings_fail_and_never_fall_back_to_the_local_server(release):
    result = release(NEXUS_API_KEY="", NEXUS_WORKFLOW_ID="")
    assert result.returncode == 1
    assert "set NEXUS_API_KEY, NEXUS_WORKFLOW_ID" in result.stderr


def test_the_example_agent_is_applied_and_a_new_prompt_is_tested(project, command):
    shutil.rmtree(project.folder)
    shutil.copytree(EXAMPLES / "ci_agent", project.folder)
    assert command("apply").returncode == command("plan", "--check").returncode == 0
    assert project.tool("Summarize a complaint").type == "TASK"
    project.write({"prompt.md": "Be brief."})
    assert " of 2 |" in command("eval").stdout
