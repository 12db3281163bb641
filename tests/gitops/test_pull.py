"""`pull` writes a folder that plans as unchanged, and that can be applied elsewhere."""

import json
import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nexus import NexusClient, gitops
from nexus.testing import LocalNexus
from tests.gitops.project import Project

PROMPT = """\
::: section: name="Style", deploymentSpecific=true :::
::: tab: EMBED :::
Use @refund.
::: tab: WHATSAPP :::
Be *short*."""
ORDER = {"order": {"type": "string"}}
MODEL = {
    "model_name": "m1",
    "model_provider": "ANTHROPIC",
    "temperature": 0,
    "custom_model_id": "c",
}


def organization(server, client):
    """What the tools run. Each server gives it other ids."""
    inputs = ORDER | {"reason": {"type": "string"}}
    return {
        "WORKFLOW": {"workflowId": server.workflow(str, name="Refunds", input_schema=inputs)},
        "TASK": {"toolId": server.task(str, name="Sum")},
        "COLLECTION": {"collectionId": client.skills.create_collection(name="faq").id},
    }


@pytest.fixture
def by_hand(server, client, tmp_path):
    """An agent that was made without a folder."""
    agent = client.agents.create(
        first_name="Zoë", last_name="B", role="C", bio='"A"\nB', model_config=MODEL, prompt=PROMPT
    )
    return Project(server, client, tmp_path / "new" / "support", agent.id)


def pull(project, **options):
    project.server.requests.clear()
    result = gitops.pull(project.client, project.folder, project.agent_id, **options)
    assert project.writes == []
    return result


def add_tool(project, label, type, config, schema=None, **more):
    more |= {"label": label, "type": type, "config": config, "agent_input_schema": schema or {}}
    project.client.agents.tools.create(project.agent_id, **more)


def described(project):
    agent = project.client.agents.get(project.agent_id)
    tools = [
        (one.label, one.type, one.is_active, one.agent_input_schema, one.config["instructions"])
        for one in project.client.agents.tools.list(project.agent_id)
    ]
    return agent.first_name, agent.bio, agent.model_config, project.live_prompt(), tools


def test_an_agent_made_by_hand_is_pulled_and_applied_to_a_second_server(by_hand, server, client):
    for kind, config in organization(server, client).items():
        config |= {"instructions": "Ask first."}
        add_tool(by_hand, kind.title(), kind, config, ORDER, is_active=kind != "TASK")
    before = described(by_hand)
    client.agents.update(by_hand.agent_id, prompt="A draft.", auto_publish=False)

    assert pull(by_hand).left_out == []
    assert (by_hand.folder / "prompt.md").read_text("utf-8") == PROMPT + "\n"
    assert str(by_hand.plan()) == "No changes: the agent matches the folder."

    with LocalNexus() as second, NexusClient(second.api_key, second.url) as other:
        targets = organization(second, other)
        copy = Project(second, other, by_hand.folder, second.agent_id)
        copy.apply()
        assert described(copy) == before
        assert copy.tool("Task").config.items() >= targets["TASK"].items()
        assert not copy.plan()


def test_it_names_what_it_leaves_out(by_hand, server, client):
    targets = organization(server, client)
    secret = {"parameters": {"key": {"handler": "manual", "value": "s3cret"}}}
    gone = server.task(str, name="Gone")
    add_tool(by_hand, "Kept", "WORKFLOW", targets["WORKFLOW"] | secret)
    add_tool(by_hand, "Mail", "PLUGIN", {"toolId": "tool-gmail"} | secret)
    add_tool(by_hand, "Draft", "WORKFLOW", {"workflowId": client.workflows.create(name="D").id})
    add_tool(by_hand, "Gone", "TASK", {"toolId": gone})
    add_tool(by_hand, "Null", "TASK", targets["TASK"], {"a": {"enum": [None]}})
    for _ in range(2):
        add_tool(by_hand, "Twice", "TASK", targets["TASK"])
        add_tool(by_hand, f"Vague {_}", "TASK", {"toolId": server.task(str, name="Same")})
    client.skills.delete_task(gone)
    collection_ids = list(targets["COLLECTION"].values())
    client.agent_collections.attach(by_hand.agent_id, collection_ids=collection_ids)

    report, toml = str(pull(by_hand)), (by_hand.folder / "agent.toml").read_text("utf-8")
    for says in [
        "parameter 'key' of tool 'Kept'",
        "tool 'Mail': its type is PLUGIN",
        "tool 'Draft': the workflow 'D' is not published",
        "tool 'Gone': its task does not exist",
        "tool 'Null': it holds a null",
        "tool 'Twice': the agent has 2 tools with this label",
        "tool 'Vague 0': 2 tasks are named 'Same'",
        "collection 'faq'",
    ]:
        assert says in report
    assert [tool["label"] for tool in tomllib.loads(toml)["tools"]] == ["Kept"]
    assert "s3cret" not in toml + report
    assert not by_hand.plan()


def test_it_replaces_a_file_only_with_force_and_leaves_kb_alone(applied, command):
    applied.write({"prompt.md": None})
    refused = command("pull")
    assert (refused.returncode, (applied.folder / "prompt.md").exists()) == (2, False)
    assert "agent.toml. To replace what is there" in refused.stderr

    written = [str(applied.folder / name) for name in ("prompt.md", "agent.toml")]
    result = command("pull", "--force", "--json")
    assert json.loads(result.stdout) == {"written": written, "left_out": []}
    assert (applied.folder / "prompt.md").read_text() == "Be brief.\nBe kind.\n\n%%kb%%\n"
    assert not applied.plan()

    for path in applied.folder.glob("*.*"):
        comment = "# Mine\n" if path.suffix == ".toml" else ""
        path.write_text(comment + path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert command("pull").stdout == "No file has changed.\n"


def test_tools_that_people_gave_an_applied_agent_are_adopted_without_a_change(applied):
    applied.write({"prompt.md": "Use @sum."})
    applied.apply()
    applied.plan()  # the service's clock counts in milliseconds, and the tool must be newer
    add_tool(applied, "Sum", "TASK", {"toolId": "skill-task"})
    pull(applied, force=True)
    assert str(applied.plan()) == "No changes: the agent matches the folder."
    applied.client.skills.delete_collection(applied.collection.id)
    assert applied.changes()[-1] == ("prompt", "update", "prompt.md")


def test_it_does_not_write_through_a_link(by_hand, tmp_path):
    (tmp_path / "other").write_text("Mine.")
    by_hand.folder.mkdir(parents=True)
    (by_hand.folder / "prompt.md").symlink_to(tmp_path / "other")
    pull(by_hand, force=True)
    assert (tmp_path / "other").read_text() == "Mine."
    assert not by_hand.plan()


def test_an_agent_that_serves_its_draft(by_hand, client):
    by_hand.agent_id = client.agents.duplicate(by_hand.agent_id).id
    pull(by_hand)
    assert not by_hand.plan()


def test_an_agent_without_a_prompt_is_an_error(by_hand, client):
    by_hand.agent_id = client.agents.create(first_name="A", last_name="B", role="C").id
    with pytest.raises(gitops.GitOpsError, match="has no prompt"):
        pull(by_hand)
    assert not by_hand.folder.exists()


def test_a_value_that_this_release_does_not_know_is_left_out(by_hand, client, server):
    agent = client.agents.get(by_hand.agent_id).to_dict()
    agent["modelConfig"]["modelProvider"] = "NEW"
    server.respond("GET /agents/{id}", agent)
    (note,) = pull(by_hand).left_out
    assert note.startswith("setting model_provider")
    assert not by_hand.plan()


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text(st.sampled_from("a.é🎉\"'\\\n\r\t\0\x7f#[="), min_size=1))
def test_any_text_survives_the_toml(by_hand, client, text):
    client.agents.update(by_hand.agent_id, bio=f"<{text}>")
    schema = {text: {"description": text, "enum": [text, 1.5, True, {}]}}
    add_tool(by_hand, "Tool", "TASK", {"toolId": "skill-task"}, schema)
    pull(by_hand, force=True)
    client.agents.tools.delete(by_hand.agent_id, by_hand.tool("Tool").id)
    table = tomllib.loads((by_hand.folder / "agent.toml").read_text("utf-8"))
    assert (table["bio"], table["tools"][0]["agent_input_schema"]) == (f"<{text}>", schema)
