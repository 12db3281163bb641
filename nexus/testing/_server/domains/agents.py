"""Agents. Their prompts are in `versions`, and their tools in `agent_tools`."""

from __future__ import annotations

from urllib.parse import quote

from nexus.testing._server import listing, rules
from nexus.testing._server.domains import agent_tools, variants, versions
from nexus.testing._server.messages import JsonObject, OutgoingResponse, ReceivedRequest, Rejection
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_row, only, update, without
from nexus.testing._server.state import AgentRecord, ServerState

_NAMES = ("firstName", "lastName", "role")
_MODEL_FIELDS = ("modelName", "modelProvider")
_DEFAULT_MODEL = {"modelName": "gpt-5.6-sol", "modelProvider": "OPEN_AI"}
_DETAILS = (
    *("bio", "tags", "gender", "playgroundFirstMessage", "prompt"),
    *("modelConfig", *_MODEL_FIELDS),
)
_REMOVED_FIELDS = ("objective", "tone", "explanation", "behaviour")


def add(state: ServerState, body: JsonObject) -> AgentRecord:
    """Create an agent. A prompt becomes its first version, and is published."""
    blank = dict.fromkeys([*_NAMES, "shortBio", "profilePicture", *_DETAILS])
    defaults = {"status": "ACTIVE", "model": "DEFAULT", "modelConfig": _DEFAULT_MODEL}
    agent = AgentRecord(new_row(**blank | defaults | _DEFAULT_MODEL))
    _write(agent, without(body, "autoPublish"))
    return _keep(state, agent)


@handles("GET /agents")
def list_agents(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    rows = listing.having([agent.row for agent in state.agents.values()], request, "status")
    rows = listing.containing(rows, listing.argument(request, "search"), *_NAMES)
    return listing.page(rows, request, lambda row: without(row, *_DETAILS))


@handles("POST /agents")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    return add(state, request.json).row


@handles("GET /agents/{id}")
def get(state: ServerState, _: ReceivedRequest, agent_id: str) -> JsonObject:
    return state.agents[agent_id].row


@handles("PATCH /agents/{id}")
def edit(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    _write(agent, request.json or {})
    return agent.row


@handles("DELETE /agents/{id}")
def delete(state: ServerState, _: ReceivedRequest, agent_id: str) -> JsonObject:
    for deployment in state.deployments.values():
        if deployment.row["agentId"] == agent_id:
            deployment.row["agentId"] = None
    return state.agents.remove(agent_id)


@handles("POST /agents/{id}/duplicate")
def duplicate(state: ServerState, _: ReceivedRequest, agent_id: str) -> JsonObject:
    """The copy gets the draft but no versions, and shares the original's collections."""
    original = state.agents[agent_id]
    copy = AgentRecord(new_row(**original.row), collections=dict(original.collections))
    for tool in original.tools.values():
        agent_tools.add(copy, tool)
    return _keep(state, copy).row


@handles("POST /agents/{id}/profile-picture")
def upload_picture(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    return _set_picture(state.agents[agent_id], request.files[0].name)


@handles("POST /agents/{id}/generate-profile-picture")
def generate_picture(state: ServerState, _: ReceivedRequest, agent_id: str) -> JsonObject:
    picture = _set_picture(state.agents[agent_id], "generated.png")
    return picture | {"sizes": {"original": picture["profilePicture"]}}


def _keep(state: ServerState, agent: AgentRecord) -> AgentRecord:
    variants.add_main(agent)
    state.agents[agent.row["id"]] = agent
    return agent


def _write(agent: AgentRecord, body: JsonObject) -> None:
    if removed := only(body, *_REMOVED_FIELDS):
        message = f"These fields were removed; put them in the prompt: {', '.join(removed)}"
        raise Rejection(400, "DEPRECATED_FIELDS", message)
    rules.check_length(body, *_NAMES)
    versions.check_prompt(body)

    # `modelConfig` replaces the stored one, and the two top-level fields mirror it.
    stored = agent.row["modelConfig"] | only(agent.row, *_MODEL_FIELDS)
    config = body.get("modelConfig") or stored | only(body, *_MODEL_FIELDS)
    model = {"modelConfig": config, **only(config, *_MODEL_FIELDS)}
    if config["modelProvider"] not in rules.allowed_values("ModelProvider"):
        # The top-level provider is any string, but a `modelConfig` holds only a known one.
        model["modelConfig"] = config | only(agent.row["modelConfig"], "modelProvider")
    update(agent.row, without(body, "prompt", "status") | model)
    if (prompt := body.get("prompt")) is not None:
        versions.checkpoint(agent, prompt, publish=body.get("autoPublish", True))


def _set_picture(agent: AgentRecord, file_name: str) -> JsonObject:
    picture = {"profilePicture": f"https://files.example/{agent.row['id']}/{quote(file_name, '')}"}
    update(agent.row, picture)
    return picture
