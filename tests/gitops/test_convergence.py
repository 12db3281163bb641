"""A run that dies at any request leaves a working agent, and the next run finishes the job."""

import itertools
import shutil

import pytest
import requests

from nexus import NexusServerError, gitops
from tests.gitops.mortal import Mortal, survives
from tests.gitops.project import Project

NOTHING = {}
FIRST = {"prompt.md": "first", "kb/a.md": "text a first", "kb/b.md": "text b first"}
SECOND = {"prompt.md": "second", "kb/a.md": "text a second", "kb/c.md": "text c second"}


def check_out(project, commit):
    project.write(dict.fromkeys(["kb/a.md", "kb/b.md", "kb/c.md"]) | commit)
    project.write({"agent.toml": f'role = "{commit["prompt.md"]}"'})


def texts(commit):
    return [text for path, text in commit.items() if path.startswith("kb/")]


def assert_works(project, old, new):
    """Whichever prompt is live, no document is missing that both commits have."""
    served = project.served()
    assert {document.status for document in served} <= {"READY"}
    stems = {document.name[0] for document in served}
    assert stems >= {path[3] for path in old.keys() & new.keys() - {"prompt.md"}}
    if (project.live_prompt() or "").startswith(new["prompt.md"]):
        assert_matches(project, new)


def assert_matches(project, commit):
    assert project.passages("text") == texts(commit)
    assert len(project.uploads()) == len(project.served()) == len(texts(commit))
    assert project.live_prompt() == f"{commit['prompt.md']}\n\n%%gitops-{project.agent_id}%%"
    assert project.client.agents.get(project.agent_id).role == commit["prompt.md"]
    assert not project.plan()


# A death before one write leaves what a death after the previous one does.
@pytest.mark.parametrize(
    ("old", "new", "latest"),
    [
        pytest.param(NOTHING, FIRST, FIRST, id="first run"),
        pytest.param(FIRST, SECOND, SECOND, id="update"),
        pytest.param(FIRST, SECOND, FIRST, id="reverted"),
    ],
)
def test_a_run_dies_at_each_write_in_turn(server, client, tmp_path, old, new, latest):
    for fatal in itertools.count(1):
        agent = client.agents.create(first_name="A", last_name="B", role="C")
        project = Project(server, client, tmp_path, agent.id)
        if old:
            check_out(project, old)
            project.apply()
        check_out(project, new)
        if survives(server, Mortal(fatal), lambda mortal, one=project: one.plan(mortal).apply()):
            break
        assert_works(project, old, new)
        check_out(project, latest)
        project.apply()
        assert_matches(project, latest)
    assert_matches(project, new)
    assert fatal > 7


@pytest.mark.parametrize(
    ("old", "route"),
    [
        (NOTHING, "POST /skills/collections"),
        (FIRST, "POST /documents/file"),
        (FIRST, "POST /agents/{id}/versions"),
    ],
)
def test_the_same_plan_finishes_after_a_lost_response(server, client, tmp_path, old, route):
    project = Project(server, client, tmp_path, server.agent_id)
    if old:
        check_out(project, old)
        project.apply()
    check_out(project, SECOND)
    plan = project.plan()
    server.fail(route, 502, after=True)
    with pytest.raises(NexusServerError):
        plan.apply()
    plan.apply()
    assert_matches(project, SECOND)
    versions = client.agents.versions.list(project.agent_id, type="CHECKPOINT")
    assert len(list(versions)) == (2 if old else 1)


def test_the_duplicate_from_two_runs_at_once_is_removed_by_the_next(applied, client):
    hours = client.documents.get(applied.document("hours").id)
    twin = client.documents.upload_file(
        file=b"We open at nine.\n", file_name=hours.name, metadata=hours.metadata
    )
    client.skills.attach_documents_to_collection(applied.collection.id, document_ids=[twin.id])
    assert applied.changes() == [("document", "update", "hours.md")]
    applied.apply()
    assert applied.passages("open") == ["We open at nine."]
    assert len(applied.uploads()) == 2


def test_an_upload_whose_indexing_is_stuck_does_not_hold_up_the_next_run(project, server):
    server.fail("POST /skills/collections", 500)
    with pytest.raises(NexusServerError):
        project.apply()
    rows = [{**document.to_dict(), "status": "PROCESSING"} for document in project.uploads()]
    server.respond("GET /documents", rows)
    project.apply()
    assert {row["id"] for row in rows}.isdisjoint(document.id for document in project.served())
    deleted = {request.path for request in project.writes if request.method == "DELETE"}
    assert deleted == {f"/documents/{row['id']}" for row in rows}


def test_a_renamed_document_is_still_found_after_a_run_failed_to_delete_it(applied, client):
    client.documents.update(applied.document("hours").id, name="Hours")
    applied.write({"kb/hours.md": "We open at ten."})
    applied.server.fail("DELETE /documents/{id}", 500)
    with pytest.raises(NexusServerError):
        applied.apply()
    applied.apply()
    assert len(client.documents.list().data) == 2


def test_a_document_that_is_already_gone_does_not_fail_the_run(applied, server):
    applied.write({"kb/hours.md": None})
    server.fail("DELETE /documents/{id}", 404, after=True)
    applied.apply()
    assert not applied.plan()


def test_a_run_that_dies_after_it_made_the_collection_anew_leaves_the_prompt_stale(applied, client):
    client.skills.delete_collection(applied.collection.id)
    applied.server.fail("POST /agents/{id}/versions", 500)
    with pytest.raises(NexusServerError):
        applied.apply()
    assert applied.changes() == [("prompt", "update", "prompt.md")]
    applied.apply()
    assert not applied.plan()


@pytest.fixture(params=[{"kb/hours.md": "Ten."}, {"kb/hours.md": None, "kb/b.md": "Ten."}])
def revert(applied, request):
    """A checkout of the live commit, while `applied` has moved on to an edit or a renaming."""
    old = Project(applied.server, applied.client, applied.folder.parent / "old", applied.agent_id)
    shutil.copytree(applied.folder, old.folder)
    applied.write(request.param)
    return old


def test_a_revert_between_the_attach_and_the_delete_loses_no_document(applied, revert):
    with pytest.raises(gitops.GitOpsError, match="is gone, so the old copies were not deleted"):
        applied.apply(progress=lambda line: line.startswith("Added") and revert.apply())
    assert applied.passages("nine") == ["We open at nine."]
    assert not revert.plan()


@pytest.mark.parametrize("route", ["/v1/skills/collections/", "/v1/documents/"])
def test_two_runs_that_delete_each_others_copy_leave_a_document(applied, revert, route):
    class Overtaken(requests.adapters.HTTPAdapter):
        def send(self, request, **options):
            if request.method == "DELETE" and route in request.url:
                revert.apply()
            return super().send(request, **options)

    with pytest.raises(gitops.GitOpsError, match="has been uploaded again"):
        survives(applied.server, Overtaken(), lambda client: applied.plan(client).apply())
    assert applied.passages("nine ten") == ["Ten."]
    revert.apply()
    assert applied.passages("nine ten") == ["We open at nine."]
