"""Prompt versions. At most one of an agent's is in production; the draft is apart from them all."""

from __future__ import annotations

from nexus.testing._server import listing
from nexus.testing._server.messages import Answer, JsonObject, ReceivedRequest, invalid
from nexus.testing._server.routes import Handlers
from nexus.testing._server.state import Agent, State, new_id, now, update

handles = Handlers()


def snapshot(agent: Agent, kind: str, *, publish: bool = False) -> JsonObject:
    """Keep the agent's draft as a new version."""
    version: JsonObject = {
        **dict.fromkeys(["name", "description", "createdBy", "creator"]),
        "id": new_id(),
        "type": kind,
        "isProduction": False,
        "createdAt": now(),
        "prompt": agent.row["prompt"],
    }
    agent.versions[version["id"]] = version
    return _publish(agent, version) if publish else version


@handles("GET /agents/{id}/versions")
def list_versions(state: State, request: ReceivedRequest, agent_id: str) -> Answer:
    rows = listing.having(list(reversed(state.agents[agent_id].versions.values())), request, "type")
    return listing.page([listing.without(row, "prompt") for row in rows], request)


@handles("POST /agents/{id}/versions")
def create_checkpoint(state: State, request: ReceivedRequest, agent_id: str) -> JsonObject:
    agent, body = state.agents[agent_id], request.json or {}
    if "prompt" in body:
        update(agent.row, {"prompt": body["prompt"]})
    unpublished = not any(version["isProduction"] for version in agent.versions.values())
    return _label(snapshot(agent, "CHECKPOINT", publish=body.get("autoPublish", unpublished)), body)


@handles("GET /agents/{id}/versions/{id}")
def get(state: State, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    return state.agents[agent_id].versions[version_id]


@handles("PATCH /agents/{id}/versions/{id}")
def edit(state: State, request: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    return _label(state.agents[agent_id].versions[version_id], request.json or {})


@handles("DELETE /agents/{id}/versions/{id}")
def delete(state: State, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    versions = state.agents[agent_id].versions
    if versions[version_id]["isProduction"]:
        raise invalid("The production version cannot be deleted")
    return versions.remove(version_id)


@handles("POST /agents/{id}/versions/{id}/restore")
def restore(state: State, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    draft = {"prompt": agent.versions[version_id]["prompt"]}
    update(agent.row, draft)
    return draft | {"message": "The draft now holds this version's prompt."}


@handles("POST /agents/{id}/versions/{id}/publish")
def publish(state: State, _: ReceivedRequest, agent_id: str, version_id: str) -> JsonObject:
    agent = state.agents[agent_id]
    return _publish(agent, agent.versions[version_id])


def _publish(agent: Agent, version: JsonObject) -> JsonObject:
    for other in agent.versions.values():
        other["isProduction"] = other is version
    return version


def _label(version: JsonObject, body: JsonObject) -> JsonObject:
    version |= {key: body[key] for key in ("name", "description") if key in body}
    return version
