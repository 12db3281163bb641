"""An agent's prompt: its draft and its versions. At most one version is in production."""

from __future__ import annotations

from nexus.testing._server import listing, prompts, rules
from nexus.testing._server.messages import JsonObject, OutgoingResponse, ReceivedRequest, Rejection
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import Rows, new_id, now, only, update, without
from nexus.testing._server.state import AgentRecord, ServerState

_MAX_CHARACTERS = 1_000_000


def check_prompt(body: JsonObject) -> None:
    """Reject a body whose prompt is too long."""
    rules.check_length(body, "prompt", least=0, most=_MAX_CHARACTERS)


def checkpoint(agent: AgentRecord, prompt: str | None, *, publish: bool) -> JsonObject:
    """Save the draft as a checkpoint. A `prompt` replaces the draft first, and the old is kept."""
    if prompt is not None:
        if agent.row["prompt"] is not None:
            append(agent.versions, agent.row["prompt"], "AUTO")
        update(agent.row, {"prompt": prompts.as_stored(prompt)})
    version = append(agent.versions, agent.row["prompt"])
    return make_live(agent, version) if publish else version


def append(history: Rows[JsonObject], prompt: str | None, kind: str = "CHECKPOINT") -> JsonObject:
    """Add a version to the history of an agent or a variant."""
    version: JsonObject = {
        **dict.fromkeys(["name", "description", "createdBy", "creator"]),
        "id": new_id(),
        "type": kind,
        "isProduction": False,
        "createdAt": now(),
        "prompt": prompt,
    }
    history[version["id"]] = version
    return version


def make_live(agent: AgentRecord, version: JsonObject) -> JsonObject:
    """Put a version in production, in place of the one that was."""
    if agent.production:
        agent.production["isProduction"] = False
    agent.production = version
    version["isProduction"] = True
    return version


@handles("GET /agents/{id}/versions")
def list_versions(state: ServerState, request: ReceivedRequest, agent_id: str) -> OutgoingResponse:
    rows = listing.having(list(reversed(state.agents[agent_id].versions.values())), request, "type")
    return listing.page(rows, request, lambda row: without(row, "prompt"))


@handles("POST /agents/{id}/versions")
def create_checkpoint(state: ServerState, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent, body = state.agents[agent_id], request.json or {}
    check_prompt(body)
    publish = body.get("autoPublish", agent.production is None)
    return _label(checkpoint(agent, body.get("prompt"), publish=publish), body)


@handles("GET /agents/{id}/versions/{id}")
def get(state: ServerState, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    return state.agents[agent_id].versions[version_id]


@handles("PATCH /agents/{id}/versions/{id}")
def edit(
    state: ServerState, request: ReceivedRequest, agent_id: str, version_id: str
) -> JsonObject:
    return _label(state.agents[agent_id].versions[version_id], request.json)


@handles("DELETE /agents/{id}/versions/{id}")
def delete(state: ServerState, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    versions = state.agents[agent_id].versions
    if versions[version_id]["isProduction"]:
        message = "The production version cannot be deleted. Publish another version first."
        raise Rejection(409, "PRODUCTION_PROMPT_VERSION_IN_USE", message)
    return versions.remove(version_id)


@handles("POST /agents/{id}/versions/{id}/restore")
def restore(state: ServerState, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    draft = {"prompt": agent.versions[version_id]["prompt"]}
    update(agent.row, draft)
    return draft | {"message": "The draft now holds this version's prompt."}


@handles("POST /agents/{id}/versions/{id}/publish")
def publish(state: ServerState, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    return make_live(agent, agent.versions[version_id])


def _label(version: JsonObject, body: JsonObject | None) -> JsonObject:
    version |= only(body, "name", "description")
    return version
