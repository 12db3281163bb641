"""What a run writes, in which order, and that a second run writes nothing."""

import re
import uuid

import pytest

import nexus
from nexus import gitops
from nexus.testing import LocalNexus
from nexus_async import AsyncNexusClient
from tests.gitops.project import Project


def test_a_plan_only_reads_and_lists_each_change(project):
    assert project.changes() == [
        ("document", "add", "faq/refunds.md"),
        ("document", "add", "hours.md"),
        ("setting", "update", "role"),
        ("prompt", "add", "prompt.md"),
    ]
    assert project.writes == []


def test_the_first_run_makes_the_agent_match(project, client):
    plan = project.plan()
    assert plan.apply() == plan.changes
    assert project.live_prompt() == f"Be brief.\nBe kind.\n\n%%{project.collection.name}%%"
    assert project.passages("nine week") == ["Refunds take a week.", "We open at nine."]
    assert [document.status for document in project.served()] == ["READY", "READY"]
    assert client.agents.get(project.agent_id).role == "Support"


def test_a_second_run_writes_nothing_however_the_id_is_given(applied, client):
    for agent_id in applied.agent_id, f" {applied.agent_id}\n", uuid.UUID(applied.agent_id):
        plan = gitops.plan(client, str(applied.folder), agent_id)
        assert not plan
        assert plan.apply() == []
    assert str(plan) == "No changes: the agent matches the folder."
    assert applied.writes == []


def test_a_plan_that_is_applied_twice_or_late_repeats_nothing(project, server):
    plan, late = project.plan(), project.plan()
    plan.apply()
    server.requests.clear()
    assert plan.apply() == late.apply() == []
    assert project.writes == []


def test_the_order_of_the_writes(applied):
    applied.write({"kb/hours.md": "We open at ten.", "prompt.md": "Hi", "agent.toml": 'role="X"'})
    applied.apply()
    routes = [f"{one.method} {re.sub('[0-9a-f-]{36}', 'ID', one.path)}" for one in applied.writes]
    assert routes == [
        "POST /documents/file",
        "POST /skills/collections/ID/documents",
        "DELETE /skills/collections/ID/documents/ID",  # clears the list that queries have cached
        "DELETE /documents/ID",
        "PATCH /agents/ID",
        "POST /agents/ID/versions",
    ]
    assert applied.passages("open") == ["We open at ten."]


def test_a_plan_reads_as_a_review(applied):
    applied.write(
        {
            "prompt.md": "Be brief.\nBe \x1b[31mfair.\n",
            "agent.toml": 'role = "Sales"',
            "kb/hours.md": "We open at ten.",
            "kb/faq/refunds.md": None,
            "kb/new\nline.md": "New.",
        }
    )
    assert str(applied.plan()).splitlines() == [
        "remove document kb/faq/refunds.md",
        "update document kb/hours.md",
        r"add    document kb/new\nline.md",
        "update setting  role ('Support' -> 'Sales')",
        "update prompt   prompt.md",
        "",
        "--- prompt.md (live)",
        "+++ prompt.md (folder)",
        "@@ -1,2 +1,2 @@",
        " Be brief.",
        "-Be kind.",
        r"+Be \x1b[31mfair.",
    ]


def test_removing_every_document_needs_force(applied):
    applied.write({"kb/hours.md": None, "kb/faq/refunds.md": None, "prompt.md": "Other"})
    plan = applied.plan()
    assert "needs --force" in str(plan)
    with pytest.raises(gitops.GitOpsError, match=r"kb has no documents.* 2 documents.*--force"):
        plan.apply()
    assert applied.writes == []

    plan.apply(force=True)
    assert (applied.uploads(), applied.live_prompt()) == ([], "Other")
    assert not applied.plan()


def test_replacing_every_document_needs_no_force(applied):
    applied.write({"kb/hours.md": None, "kb/faq/refunds.md": None, "kb/all.md": "All."})
    applied.apply()
    assert [document.id for document in applied.served()] == [applied.document("all").id]


def test_a_document_that_fails_changes_nothing_live_and_does_not_pile_up(applied, server, client):
    before = applied.served(), applied.live_prompt(), client.agents.get(applied.agent_id)
    applied.write({"kb/a.md": "A", "kb/hours.md": "Ten.", "kb/z.md": "Z"})
    applied.write({"prompt.md": "New", "agent.toml": 'role = "New"'})
    for stem in "a", "z":
        server.fail_document(f"{stem}-{applied.agent_id}.md", times=2)
    for _ in range(2):
        with pytest.raises(nexus.NexusJobError, match=r"kb/a\.md \(.*kb/z\.md \(") as caught:
            applied.apply()
        assert caught.value.last.status == "ERROR"
        now = applied.served(), applied.live_prompt(), client.agents.get(applied.agent_id)
        assert now == before
        assert len(applied.uploads()) == 5

    applied.apply()
    assert len(applied.uploads()) == len(applied.served()) == 4
    assert sum(b"Ten." in file.content for one in applied.writes for file in one.files) == 1


def test_nothing_is_attached_before_it_is_ready(tmp_path):
    with LocalNexus() as slow, nexus.NexusClient(slow.api_key, slow.url) as client:
        project = Project(slow, client, tmp_path, slow.agent_id)
        project.write({"prompt.md": "Hi", "kb/a.md": "A", "kb/b.md": "B"})
        seen = []
        project.apply(progress=lambda _: seen.extend(one.status for one in project.served()))
    assert set(seen) == {"READY"}


def test_a_refused_upload_names_the_file_and_keeps_its_class(applied, server):
    applied.write({"kb/odd.xyz": "?"})
    server.fail("POST /documents/file", 400)
    with pytest.raises(nexus.NexusValidationError, match=r"^Could not upload kb/odd\.xyz: 400"):
        applied.apply()


def test_a_version_that_did_not_go_live_is_an_error(project, server):
    server.respond("POST /agents/{id}/versions", {"id": "v1", "isProduction": False})
    with pytest.raises(nexus.NexusError, match="version v1, but it is not live"):
        project.apply()


def test_a_file_that_changes_after_the_plan_stops_the_run_before_any_write(project):
    plan = project.plan()
    project.write({"kb/hours.md": "Edited."})
    with pytest.raises(gitops.GitOpsError, match=r"hours\.md has changed since the plan"):
        plan.apply()
    assert project.writes == []


def test_a_file_that_changes_in_mid_run_never_gets_the_old_hash(project, server):
    server.fail_document(f"hours-{project.agent_id}.md", times=1)
    with pytest.raises(nexus.NexusJobError):
        project.apply()
    # The next run deletes the failed upload before it uploads, which is the moment for the edit.
    with pytest.raises(gitops.GitOpsError, match=r"hours\.md has changed since the plan"):
        project.apply(progress=lambda _: project.write({"kb/hours.md": "Edited."}))
    assert [one.name for one in project.uploads()] == [f"refunds-{project.agent_id}.md"]


def test_an_async_client_is_refused(project):
    with pytest.raises(TypeError, match="must be a NexusClient, not AsyncNexusClient"):
        project.plan(AsyncNexusClient("key", project.server.url))
