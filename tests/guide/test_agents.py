"""Agents, their tools and prompt versions, folders and tool discovery, on both clients."""

import pytest

from nexus import NexusConflictError, NexusNotFoundError, models


@pytest.fixture
def agent(client):
    return client.agents.create(first_name="A", last_name="B", role="Assistant")


def test_listing_agents(client):
    for number in range(3):
        client.agents.create(first_name=f"N{number}", last_name="Bot", role="Customer Support")

    page = client.agents.list(page=1, limit=2, status="ACTIVE", search="support")

    assert (len(page.data), page.meta.total, page.meta.paging) == (2, 3, "has-more")
    assert [agent.first_name for agent in page] == ["N0", "N1", "N2"]


def test_an_agents_life(client, agent):
    assert isinstance(agent, models.AgentDetail)
    assert agent.created_at.tzinfo is not None
    assert client.agents.get(agent.id) == agent

    updated = client.agents.update(agent.id, role="Senior Assistant")
    assert (updated.first_name, updated.role) == ("A", "Senior Assistant")

    copy = client.agents.duplicate(agent.id)
    assert copy.id != agent.id

    assert client.agents.delete(agent.id).deleted is True
    with pytest.raises(NexusNotFoundError):
        client.agents.get(agent.id)
    assert client.agents.get(copy.id).role == "Senior Assistant"


def test_a_profile_picture(client, server, agent, tmp_path):
    face = tmp_path / "face.png"
    face.write_bytes(b"\x89PNG\r\n")

    uploaded = client.agents.upload_profile_picture(agent.id, file=face)

    (sent,) = server.requests[-1].files
    assert (sent.name, sent.content_type, sent.content) == ("face.png", "image/png", b"\x89PNG\r\n")
    assert uploaded.profile_picture.endswith("/face.png")
    assert client.agents.get(agent.id).profile_picture == uploaded.profile_picture


def test_agent_tools(client, server, agent):
    tools = client.agents.tools
    tool = tools.create(agent.id, label="Web Search", type="PLUGIN")
    assert server.requests[-1].json == {
        "label": "Web Search",
        "type": "PLUGIN",
        "agentInputSchema": {},
    }
    assert tools.list(agent.id) == [tool]

    tools.update(agent.id, tool.id, label="Updated Label")
    assert tools.get(agent.id, tool.id).label == "Updated Label"

    tools.delete(agent.id, tool.id)
    assert tools.list(agent.id) == []


def test_folders(client, agent):
    folder = client.folders.create(name="Support Agents")
    client.folders.update(folder.id, name="Renamed")
    client.folders.assign_agent(agent_id=agent.id, folder_id=folder.id)

    listed = client.folders.list()
    assert [one.name for one in listed.folders] == ["Renamed"]
    assert [(one.agent_id, one.folder_id) for one in listed.assignments] == [(agent.id, folder.id)]

    client.folders.assign_agent(agent_id=agent.id, folder_id=None)
    assert client.folders.list().assignments == []

    client.folders.assign_agent(agent_id=agent.id, folder_id=folder.id)
    client.folders.delete(folder.id)
    assert client.folders.list().to_dict() == {"folders": [], "assignments": []}


def test_from_a_search_to_a_tested_tool(client, agent):
    results = client.tools.search(q="gmail", limit=5)
    (found,) = results.tools
    assert results.total == 1
    assert [(facet.category, facet.count) for facet in results.facets] == [(found.category, 1)]

    action = client.tools.get(found.id).actions[0]
    (dropdown,) = [parameter for parameter in action.parameters if parameter.remote_options]
    credential = client.tools.credentials(found.id).credentials[0]
    choices = client.tools.resolve_options(
        found.id,
        component_id=action.key,
        prop_name=dropdown.name,
        credential_id=credential.id,
        configured_props={},
    )
    assert (choices.options[0].label, choices.options[0].value) == ("Inbox", "INBOX")

    config = {"toolId": found.id, "toolCredentialId": credential.id}
    tool = client.agents.tools.create(agent.id, label=action.name, type="PLUGIN", config=config)
    assert tool.config == config

    message = {"to": "ada@example.com", "reply_to": "bot@example.com", "subjectLine": "Hello"}
    result = client.tools.test(agent.id, tool.id, input=message)
    assert (result.status, result.output, result.execution_time_ms) == ("success", message, 1)


def test_the_organizations_skills(client):
    workflows = client.tools.skills(type="WORKFLOW", limit=10)
    assert ([skill.type for skill in workflows.skills], workflows.total) == (["WORKFLOW"], 1)

    found = client.tools.skills(search="onboarding")
    assert [skill.name for skill in found.skills] == ["Customer onboarding"]
    assert len(list(client.tools.skills(limit=1))) == 3


def test_prompt_versions(client, agent):
    versions = client.agents.versions
    first = versions.create_checkpoint(agent.id, name="v1.0", prompt="Be brief.")
    second = versions.create_checkpoint(agent.id, name="v2.0", prompt="Be thorough.")
    assert (first.is_production, second.is_production) == (True, False)

    versions.update(agent.id, first.id, name="v1.1")
    page = versions.list(agent.id, type="CHECKPOINT")
    assert ([version.name for version in page.data], page.meta.total) == (["v2.0", "v1.1"], 2)

    assert versions.publish(agent.id, second.id).is_production
    with pytest.raises(NexusConflictError, match="production"):
        versions.delete(agent.id, second.id)

    assert versions.restore(agent.id, first.id).prompt == first.prompt
    assert client.agents.get(agent.id).prompt.endswith("\nBe brief.")
    assert versions.get(agent.id, second.id).is_production  # restoring touches only the draft

    versions.delete(agent.id, first.id)
    assert [version.id for version in versions.list(agent.id, type="CHECKPOINT")] == [second.id]
