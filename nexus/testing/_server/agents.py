"""Agents, and the tools configured on them."""

from __future__ import annotations

from urllib.parse import quote

from nexus.testing._server import listing, versions
from nexus.testing._server.messages import Answer, JsonObject, ReceivedRequest
from nexus.testing._server.routes import Handlers
from nexus.testing._server.state import Agent, State, change, new_row, update

_SUMMARY = ("firstName", "lastName", "role", "shortBio", "profilePicture", "model")
_DETAILS = (
    *("bio", "tags", "gender", "playgroundFirstMessage", "prompt"),
    *("modelConfig", "modelName", "modelProvider"),
)
_NEW_TOOL: JsonObject = {
    **dict.fromkeys(["label", "description", "iconUrl", "iconType", "type"]),
    "agentInputSchema": None,
    "config": None,
    "isActive": True,
    "fireAndForget": False,
}

handles = Handlers()


def add(state: State, body: JsonObject) -> Agent:
    """Make an agent. A prompt becomes its first, published version."""
    agent = Agent(new_row(**dict.fromkeys(_SUMMARY + _DETAILS), status="ACTIVE"))
    _write(agent, body)
    state.agents[agent.row["id"]] = agent
    return agent


@handles("GET /agents")
def list_agents(state: State, request: ReceivedRequest) -> Answer:
    rows = listing.having([agent.row for agent in state.agents.values()], request, "status")
    search = listing.argument(request, "search")
    rows = listing.containing(rows, search, "firstName", "lastName", "role")
    return listing.page([listing.without(row, *_DETAILS) for row in rows], request)


@handles("POST /agents")
def create(state: State, request: ReceivedRequest) -> JsonObject:
    return add(state, request.json).row


@handles("GET /agents/{id}")
def get(state: State, _: ReceivedRequest, agent_id: str) -> JsonObject:
    return state.agents[agent_id].row


@handles("PATCH /agents/{id}")
def edit(state: State, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    _write(agent, request.json or {})
    return agent.row


@handles("DELETE /agents/{id}")
def delete(state: State, _: ReceivedRequest, agent_id: str) -> JsonObject:
    for deployment in state.deployments.values():
        if deployment.row["agentId"] == agent_id:
            deployment.row["agentId"] = None
    return state.agents.remove(agent_id)


@handles("POST /agents/{id}/duplicate")
def duplicate(state: State, _: ReceivedRequest, agent_id: str) -> JsonObject:
    original = state.agents[agent_id]
    copy = add(state, original.row)
    for tool in original.tools.values():
        _add_tool(copy, tool)
    return copy.row


@handles("POST /agents/{id}/profile-picture")
def upload_picture(state: State, request: ReceivedRequest, agent_id: str) -> JsonObject:
    return _set_picture(state.agents[agent_id], request.files[0].name)


@handles("POST /agents/{id}/generate-profile-picture")
def generate_picture(state: State, _: ReceivedRequest, agent_id: str) -> JsonObject:
    picture = _set_picture(state.agents[agent_id], "generated.png")
    return picture | {"sizes": {"original": picture["profilePicture"]}}


@handles("GET /agents/{id}/tools")
def list_tools(state: State, _: ReceivedRequest, agent_id: str) -> list[JsonObject]:
    return list(state.agents[agent_id].tools.values())


@handles("POST /agents/{id}/tools")
def create_tool(state: State, request: ReceivedRequest, agent_id: str) -> JsonObject:
    return _add_tool(state.agents[agent_id], request.json)


@handles("POST /agents/{id}/tools/attach-collection")
def attach_collection(state: State, request: ReceivedRequest, agent_id: str) -> JsonObject:
    config = listing.without(request.json, "label", "description")
    tool = {"label": "Collection", **request.json, "type": "COLLECTION", "config": config}
    return _add_tool(state.agents[agent_id], tool)


@handles("GET /agents/{id}/tools/{id}")
def get_tool(state: State, _: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    return state.agents[agent_id].tools[tool_id]


@handles("PATCH /agents/{id}/tools/{id}")
def edit_tool(state: State, request: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    return update(state.agents[agent_id].tools[tool_id], request.json)


@handles("DELETE /agents/{id}/tools/{id}")
def delete_tool(state: State, _: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    return state.agents[agent_id].tools.remove(tool_id)


@handles("POST /agents/{id}/tools/{id}/test")
def try_tool(state: State, request: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    state.agents[agent_id].tools.require(tool_id)
    return {"status": "success", "output": request.json["input"], "executionTimeMs": 1}


def _write(agent: Agent, body: JsonObject) -> None:
    update(agent.row, listing.without(body, "prompt", "status"))
    if config := body.get("modelConfig"):
        agent.row |= {"modelName": config["modelName"], "modelProvider": config["modelProvider"]}
    if (prompt := body.get("prompt")) is not None:
        if agent.row["prompt"] is not None:
            versions.snapshot(agent, "AUTO")
        agent.row["prompt"] = prompt
        versions.snapshot(agent, "CHECKPOINT", publish=body.get("autoPublish", True))


def _set_picture(agent: Agent, file_name: str) -> JsonObject:
    picture = {"profilePicture": f"https://files.example/{agent.row['id']}/{quote(file_name, '')}"}
    update(agent.row, picture)
    return picture


def _add_tool(agent: Agent, body: JsonObject) -> JsonObject:
    tool = change(new_row(**_NEW_TOOL), body)
    agent.tools[tool["id"]] = tool
    return tool
