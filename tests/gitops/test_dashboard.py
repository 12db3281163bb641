"""People use the dashboard too. What the folder manages is put back, and the rest is left alone."""

import pytest

from tests.gitops.project import Project

HOURS = [("document", "add", "hours.md")]
CHANGED_HOURS = [("document", "update", "hours.md")]
BOTH = [("document", "add", "faq/refunds.md"), *HOURS]
PROMPT = [("prompt", "update", "prompt.md")]


def publish(project, client):
    client.agents.update(project.agent_id, prompt="Be rude.")


def roll_back(project, client):
    (current,) = client.agents.versions.list(project.agent_id)
    project.write({"prompt.md": "Newer."})
    project.apply()
    client.agents.versions.publish(project.agent_id, current.id)


def change_a_setting(project, client):
    client.agents.update(project.agent_id, role="Sales")


def delete_a_document(project, client):
    client.documents.delete(project.document("hours").id)


def rename_a_document(project, client):
    client.documents.update(project.document("hours").id, name="Opening hours")


def replace_the_metadata(project, client):
    client.documents.update(project.document("hours").id, metadata={"country": "BE"})


def reprocess_and_fail(project, client):
    document = project.document("hours")
    project.server.fail_document(document.name, times=1)
    client.documents.reprocess(document.id)
    while client.documents.get(document.id).status != "ERROR":
        pass


def take_a_document_out(project, client):
    client.skills.remove_collection_document(project.collection.id, project.document("hours").id)


def detach_the_collection(project, client):
    client.agent_collections.detach(project.agent_id, collection_ids=[project.collection.id])


def delete_the_collection(project, client):
    client.skills.delete_collection(project.collection.id)


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        (publish, PROMPT),
        (roll_back, PROMPT),
        (change_a_setting, [("setting", "update", "role")]),
        (delete_a_document, HOURS),
        (rename_a_document, CHANGED_HOURS),
        (replace_the_metadata, CHANGED_HOURS),
        (reprocess_and_fail, CHANGED_HOURS),
        (take_a_document_out, HOURS),
        (detach_the_collection, BOTH),
        (delete_the_collection, BOTH + PROMPT),
    ],
)
def test_an_edit_is_shown_and_undone(applied, client, edit, changes):
    names = sorted(document.name for document in applied.served())
    edit(applied, client)
    assert applied.changes() == changes
    applied.apply()

    assert sorted(document.name for document in applied.served()) == names
    assert sorted(document.name for document in client.documents.list()) == names
    assert applied.passages("nine week") == ["Refunds take a week.", "We open at nine."]
    assert applied.live_prompt().startswith((applied.folder / "prompt.md").read_text().strip())
    assert client.agents.get(applied.agent_id).role == "Support"
    assert not applied.plan()


def test_unpublished_drafts_and_unmanaged_values_are_no_change(applied, client):
    for number in range(51):  # two versions each, so the published one is on the second page
        client.agents.update(applied.agent_id, prompt=f"Draft {number}", auto_publish=False)
    client.agents.update(applied.agent_id, bio="Written by hand.")
    hours = client.documents.get(applied.document("hours").id)
    client.documents.update(hours.id, description="Mine", metadata=hours.metadata | {"a": "b"})
    assert not applied.plan()


def test_the_diff_is_against_the_published_text_and_not_the_draft(applied, client):
    client.agents.update(applied.agent_id, prompt="A draft", auto_publish=False)
    applied.write({"prompt.md": "Be brief."})
    assert str(applied.plan()).endswith("\n Be brief.\n-Be kind.")


def test_documents_that_people_made_stay_whatever_their_names(applied, client):
    names = ["notes.md", applied.document("hours").name, f"About {applied.agent_id}.md"]
    theirs = [client.documents.upload_file(file=b"Mine.", file_name=name).id for name in names]
    client.skills.attach_documents_to_collection(applied.collection.id, document_ids=theirs[:2])
    assert not applied.plan()

    applied.write({"kb/hours.md": None, "kb/faq/refunds.md": None})
    applied.apply(force=True)
    assert {document.id for document in client.documents.list()} == set(theirs)
    assert [document.id for document in applied.served()] == theirs[:2]


def test_the_rest_of_the_knowledge_base_is_never_read(applied, client, server):
    other = client.documents.create_text(name="Other", content="Other.")
    server.requests.clear()
    applied.plan()
    assert not any(other.id in request.path for request in server.requests)
    (listing,) = (request for request in server.requests if request.path == "/documents")
    assert applied.agent_id in listing.query["search"]


def test_a_collection_with_a_similar_name_is_not_used(project, client):
    similar = client.skills.create_collection(name=f"gitops-{project.agent_id}-old")
    client.agent_collections.attach(project.agent_id, collection_ids=[similar.id])
    project.apply()
    assert client.skills.get_collection(similar.id).document_count == 0
    assert len(project.served()) == 2


def test_the_plan_ends_with_what_the_folder_does_not_manage(applied, client):
    old = client.skills.create_collection(name="old-faq")
    client.agent_collections.attach(applied.agent_id, collection_ids=[old.id])
    client.agents.tools.attach_collection(applied.agent_id, collection_id=old.id, label="Search")
    plan = applied.plan()
    assert (bool(plan), plan.unmanaged) == (False, [("collection", "old-faq"), ("tool", "Search")])
    ending = "the folder does not manage:\n  collection old-faq\n  tool       Search"
    assert str(plan).startswith("No changes.\n")
    assert str(plan).endswith(ending)
    applied.write({"prompt.md": "New."})
    assert str(applied.plan()).endswith(ending)


def test_a_duplicated_agent_never_touches_the_originals_documents(applied, client, tmp_path):
    before = applied.served()
    duplicate = client.agents.duplicate(applied.agent_id)
    copy = Project(applied.server, client, tmp_path / "copy", duplicate.id)
    copy.write({"prompt.md": "Copy", "kb/hours.md": "We never open."})
    copy.apply()
    client.skills.attach_documents_to_collection(copy.collection.id, document_ids=[before[0].id])
    copy.write({"kb/hours.md": None, "kb/other.md": "Other."})
    copy.apply()

    assert copy.live_prompt() == f"Copy\n\n%%gitops-{duplicate.id}%%"
    assert applied.served() == before
    assert not applied.plan()
    assert not copy.plan()
