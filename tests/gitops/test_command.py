"""The command: its output, its exit codes, and signals."""

import json
import os
import signal

import pytest

from nexus.testing import LocalNexus

CHANGES = [
    {"kind": "document", "action": "add", "name": "faq/refunds.md"},
    {"kind": "document", "action": "add", "name": "hours.md"},
    {"kind": "setting", "action": "update", "name": "role"},
    {"kind": "prompt", "action": "add", "name": "prompt.md"},
]


def test_plan_then_apply_then_plan(command, project):
    planned = command("plan")
    assert (planned.returncode, planned.stdout, planned.stderr) == (0, f"{project.plan()}\n", "")
    checked = command("plan", "--check", "--json")
    assert (checked.returncode, json.loads(checked.stdout)) == (1, {"changes": CHANGES})
    assert project.writes == []

    applied = command("apply", "--json", "--agent", project.agent_id, NEXUS_AGENT_ID="other")
    assert (applied.returncode, json.loads(applied.stdout)) == (0, {"changes": CHANGES})
    assert "Uploaded kb/hours.md" in applied.stderr
    assert applied.stderr.endswith("Applied 4 changes.\n")
    assert command("plan", "--check").returncode == 0


def test_it_outlasts_a_rate_limit_that_a_default_client_would_not(command, server):
    server.fail("POST /agents/{id}/versions", 429, times=4, retry_after=0)
    assert command("apply").returncode == 0


def test_force(command, applied):
    applied.write({"kb/hours.md": None, "kb/faq/refunds.md": None})
    refused = command("apply")
    assert (refused.returncode, applied.writes) == (2, [])
    assert "--force" in refused.stderr
    assert command("apply", "--force").returncode == 0
    assert applied.uploads() == []


def test_a_console_that_is_not_utf8(project):
    project.write({"kb/時間.md": "x", "prompt.md": "Prices in €"})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    result = project.run("-m", "nexus.gitops", "apply", project.folder, **ascii_only)
    assert result.returncode == 0
    assert not project.plan()
    assert r"+Prices in \u20ac" in result.stdout
    assert r"Uploaded kb/\u6642\u9593.md" in result.stderr


@pytest.mark.parametrize(
    ("files", "settings", "says"),
    [
        ({"kb/a.md": ""}, {}, "a.md is empty"),
        ({}, {"NEXUS_AGENT_ID": "typo"}, "agent typo: 404"),
        ({}, {"NEXUS_API_KEY": ""}, "NEXUS_API_KEY"),
        ({}, {"NEXUS_BASE_URL": "no-scheme"}, "must start with a scheme"),
    ],
)
def test_an_error_is_one_line_and_exit_code_2(command, project, files, settings, says):
    project.write(files)
    result = command("plan", "--check", "--json", **settings)
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ")
    assert says in line


def test_a_response_of_the_wrong_shape_does_not_pass_for_changes(command, server):
    server.respond("GET /agents/{id}", "nonsense")
    result = command("plan", "--check")
    assert result.returncode == 2
    assert "Traceback" not in result.stderr


def test_no_agent_id(command):
    result = command("plan", NEXUS_AGENT_ID="")
    assert result.returncode == 2
    assert "--agent ID, or set NEXUS_AGENT_ID" in result.stderr


def test_json_lists_what_is_not_managed(command, applied, client):
    other = client.skills.create_collection(name="old-faq")
    client.agent_collections.attach(applied.agent_id, collection_ids=[other.id])
    result = command("plan", "--check", "--json")
    unmanaged = [{"kind": "collection", "name": "old-faq"}]
    assert json.loads(result.stdout) == {"changes": [], "unmanaged": unmanaged}
    assert result.returncode == 0


def test_ctrl_c_ends_a_wait_at_once(project):
    with LocalNexus(processing_time=3600) as slow:
        project.server, project.agent_id = slow, slow.agent_id
        with project.start("apply") as process:
            assert any(line.startswith("Waiting") for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.stderr.read().startswith("Interrupted.")
    assert process.returncode == 130


@pytest.mark.parametrize(("prompt", "exit_code"), [("Hello.", 141), ("", 2)])
def test_a_closed_pipe_does_not_pass_for_changes(project, prompt, exit_code):
    project.write({"prompt.md": prompt})
    reader, writer = os.pipe()
    os.close(reader)
    with project.start("plan", "--check", stdout=writer, stderr=writer) as process:
        os.close(writer)
    assert process.returncode == exit_code
