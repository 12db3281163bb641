"""Deployments, with their widget settings and WhatsApp templates."""

from __future__ import annotations

from nexus.testing._server import listing
from nexus.testing._server.messages import Answer, JsonObject, ReceivedRequest
from nexus.testing._server.routes import Handlers, table
from nexus.testing._server.state import Deployment, State, change, new_row, update

handles = Handlers()


def add(state: State, body: JsonObject, deployment_id: str | None = None) -> Deployment:
    """Make an active deployment."""
    state.agents.require(body.get("agentId"))
    blank = dict.fromkeys(["name", "description", "type", "agentId", "connectionStatus"])
    row = change(new_row(**blank, isActive=True, settings={}), body)
    row["id"] = deployment_id or row["id"]
    deployment = state.deployments[row["id"]] = Deployment(row)
    return deployment


@handles("GET /deployments")
def list_deployments(state: State, request: ReceivedRequest) -> Answer:
    rows = [_shown(state, deployment) for deployment in state.deployments.values()]
    rows = listing.having(rows, request, "type", "isActive")
    rows = listing.containing(rows, listing.argument(request, "search"), "name")
    summaries = [listing.without(row, "settings", "connectionStatus") for row in rows]
    return listing.page(summaries, request)


@handles("POST /deployments")
def create(state: State, request: ReceivedRequest) -> JsonObject:
    return _shown(state, add(state, request.json))


@handles("GET /deployments/{id}")
def get(state: State, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    return _shown(state, state.deployments[deployment_id])


@handles("PATCH /deployments/{id}")
def edit(state: State, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    deployment, body = state.deployments[deployment_id], request.json or {}
    state.agents.require(body.get("agentId"))
    settings = deployment.row["settings"] | body.get("settings", {})
    update(deployment.row, listing.without(body, "type") | {"settings": settings})
    return _shown(state, deployment)


@handles("DELETE /deployments/{id}")
def delete(state: State, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    return listing.without(state.deployments.remove(deployment_id), "deleted")


@handles("GET /deployments/{id}/statistics")
def statistics(state: State, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    state.deployments.require(deployment_id)
    chats = [chat for chat in state.chats.values() if chat.session.deployment_id == deployment_id]
    counts = [2 * len(chat.texts) for chat in chats]  # a question and its answer
    sessions = [
        {
            "id": chat.session.id,
            "chatId": chat.session.chat_id,
            "messageCount": count,
            "createdAt": chat.created,
            "updatedAt": chat.updated,
        }
        for chat, count in zip(chats, counts, strict=True)
    ]
    return {"totalSessions": len(chats), "totalMessages": sum(counts), "sessions": sessions[::-1]}


@handles("GET /deployments/{id}/embed-config")
def get_embed_config(state: State, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    defaults: JsonObject = table().named("GET /deployments/{id}/embed-config")[0].sample
    unchecked = {"identityVerificationEnabled": False}
    return defaults | unchecked | state.deployments[deployment_id].embed_config


@handles("PATCH /deployments/{id}/embed-config")
def edit_embed_config(state: State, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    state.deployments[deployment_id].embed_config |= request.json or {}
    return get_embed_config(state, request, deployment_id)


@handles("GET /deployments/{id}/whatsapp-templates")
def list_templates(state: State, _: ReceivedRequest, deployment_id: str) -> list[JsonObject]:
    return list(state.deployments[deployment_id].templates.values())


@handles("POST /deployments/{id}/whatsapp-templates")
def attach_template(state: State, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    template = {"variables": {}, **request.json}
    state.deployments[deployment_id].templates[request.json["templateId"]] = template
    return template


@handles("PATCH /deployments/{id}/whatsapp-templates/{id}")
def edit_template(
    state: State, request: ReceivedRequest, deployment_id: str, template_id: str
) -> JsonObject:
    template = state.deployments[deployment_id].templates[template_id]
    template |= request.json or {}
    return template


@handles("DELETE /deployments/{id}/whatsapp-templates/{id}")
def detach_template(
    state: State, _: ReceivedRequest, deployment_id: str, template_id: str
) -> JsonObject:
    state.deployments[deployment_id].templates.remove(template_id)
    return {"detached": True}


@handles("PATCH /deployments/{id}/whatsapp-templates/settings")
def edit_template_settings(
    state: State, request: ReceivedRequest, deployment_id: str
) -> JsonObject:
    row = state.deployments[deployment_id].row
    # Not in place: the old settings may be part of a request that was recorded.
    row["settings"] = row["settings"] | (request.json or {})
    return {"updated": True}


def _shown(state: State, deployment: Deployment) -> JsonObject:
    agent = state.agents.get(deployment.row["agentId"])
    name = f"{agent.row['firstName']} {agent.row['lastName']}" if agent else None
    return deployment.row | {"agentName": name}
