"""The tools configured on an agent.

A collection that is attached here is a tool. It does not show among the agent's own collections,
which `collections` keeps.
"""

from __future__ import annotations

from nexus.testing._server.domains import catalogue
from nexus.testing._server.messages import JsonObject, ReceivedRequest, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import change, new_row, update, without
from nexus.testing._server.state import AgentRecord, ServerState

_NEW_TOOL: JsonObject = {
    **dict.fromkeys(["label", "description", "iconUrl", "iconType", "type"]),
    "agentInputSchema": None,
    "config": None,
    "isActive": True,
    "fireAndForget": False,
}
_TARGET_KEYS = {"WORKFLOW": "workflowId", "COLLECTION": "collectionId"}
_CONFIG_KEYS = ("action", "toolCredentialId", "instructions", "parameters")


def add(agent: AgentRecord, body: JsonObject) -> JsonObject:
    """Give an agent a tool."""
    tool = change(new_row(**_NEW_TOOL), body)
    agent.tools[tool["id"]] = tool
    return tool


@handles("GET /agents/{id}/tools")
def list_tools(state: ServerState, _: ReceivedRequest, agent_id: str) -> list[JsonObject]:
    return list(state.agents[agent_id].tools.values())


@handles("POST /agents/{id}/tools")
def create(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    if "agentInputSchema" not in request.json:
        raise invalid("body.agentInputSchema is required")
    return add(state.agents[agent_id], _checked(state, {}, request.json))


@handles("POST /agents/{id}/tools/attach-collection")
def attach_collection(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent, collection_id = state.agents[agent_id], request.json["collectionId"]
    listed = catalogue.COLLECTION
    collection = listed if collection_id == listed["id"] else state.collections[collection_id].row
    defaults = {
        "label": collection.get("displayName") or collection["name"],
        "description": collection["description"],
    }
    config = without(request.json, *defaults)
    return add(agent, defaults | request.json | {"type": "COLLECTION", "config": config})


@handles("GET /agents/{id}/tools/{id}")
def get(state: ServerState, _: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    return state.agents[agent_id].tools[tool_id]


@handles("PATCH /agents/{id}/tools/{id}")
def edit(state: ServerState, request: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    tool, body = state.agents[agent_id].tools[tool_id], request.json or {}
    if "config" in body and "type" not in body:
        raise invalid("body.type is required with body.config")
    return update(tool, _checked(state, tool, body))


@handles("DELETE /agents/{id}/tools/{id}")
def delete(state: ServerState, _: ReceivedRequest, agent_id: str, tool_id: str) -> JsonObject:
    return state.agents[agent_id].tools.remove(tool_id)


@handles("POST /agents/{id}/tools/{id}/test")
def try_tool(
    state: ServerState, request: ReceivedRequest, agent_id: str, tool_id: str
) -> JsonObject:
    state.agents[agent_id].tools.require(tool_id)
    return {"status": "success", "output": request.json["input"], "executionTimeMs": 1}


def _checked(state: ServerState, tool: JsonObject, body: JsonObject) -> JsonObject:
    """Check a body that creates or changes a tool, and return it as it is stored."""
    kind, config = (tool | body)["type"], (tool | body).get("config") or {}
    allowed = (_TARGET_KEYS.get(kind, "toolId"), *_CONFIG_KEYS)
    if not isinstance(config, dict) or ("config" in body and without(config, *allowed)):
        raise invalid(f"body.config of a {kind} tool may have only {', '.join(allowed)}")
    if "agentInputSchema" not in body:
        return body
    inputs = _flat(body["agentInputSchema"])
    workflow = state.workflows.get(str(config.get("workflowId")))
    if workflow and workflow.row["status"] == "PUBLISHED":
        accepted = _flat(workflow.row["agentInputSchema"] or {})
        if unknown := without(inputs, *accepted):
            raise invalid(f"The workflow has no input named {', '.join(unknown)}")
    return body | {"agentInputSchema": inputs}


def _flat(schema: object) -> JsonObject:
    """The inputs by name. A whole JSON Schema document reads back as its properties."""
    match schema:
        case {"type": "object", "properties": dict(inputs)} | dict(inputs):
            return inputs
    raise invalid("body.agentInputSchema must be of type object")
