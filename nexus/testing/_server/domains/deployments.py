"""Deployments, with their widget settings and WhatsApp templates."""

from __future__ import annotations

import json

from nexus.testing._server import listing, rules
from nexus.testing._server.messages import (
    JsonObject,
    OutgoingResponse,
    ReceivedRequest,
    Rejection,
    invalid,
)
from nexus.testing._server.routes import handles, table
from nexus.testing._server.rows import change, new_row, only, update, without
from nexus.testing._server.state import DeploymentRecord, ServerState

_EMBED_GROUPS = ("embedSettings", "securitySettings", "assistantSettings", "advancedSettings")
_MAX_SETTINGS_KEYS = 50
_MAX_SETTINGS_BYTES = 50 * 1024
_MAX_COUNTED_SESSIONS = 500


def add(state: ServerState, body: JsonObject, deployment_id: str | None = None) -> DeploymentRecord:
    """Create an active deployment."""
    _check(state, body)
    if body["type"] == "EMBED" and not body.get("settings"):
        raise invalid(f"An EMBED deployment needs body.settings: {', '.join(_EMBED_GROUPS)}")
    blank = dict.fromkeys(["name", "description", "type", "agentId", "connectionStatus"])
    row = change(new_row(**blank, isActive=True, settings={}), body)
    row["id"] = deployment_id or row["id"]
    deployment = state.deployments[row["id"]] = DeploymentRecord(row)
    return deployment


@handles("GET /deployments")
def list_deployments(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    rows = [_detail(state, deployment) for deployment in state.deployments.values()]
    rows = listing.having(rows, request, "type", "isActive")
    rows = listing.containing(rows, listing.argument(request, "search"), "name")
    return listing.page(rows, request, lambda row: without(row, "settings", "connectionStatus"))


@handles("POST /deployments")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    return _detail(state, add(state, request.json))


@handles("GET /deployments/{id}")
def get(state: ServerState, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    return _detail(state, state.deployments[deployment_id])


@handles("PATCH /deployments/{id}")
def edit(state: ServerState, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    deployment, body = state.deployments[deployment_id], request.json or {}
    _check(state, body)
    update(deployment.row, without(body, "type", "settings"))
    _merge_settings(deployment, body.get("settings", {}))
    return _detail(state, deployment)


@handles("DELETE /deployments/{id}")
def delete(state: ServerState, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    return without(state.deployments.remove(deployment_id), "deleted")


@handles("GET /deployments/{id}/statistics")
def statistics(state: ServerState, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    state.deployments.require(deployment_id)
    chats = [chat for chat in state.chats.values() if chat.claims.deployment_id == deployment_id]
    # The service adds up only the sessions that it returns, and does not say that it left some out.
    sessions: list[JsonObject] = [
        only(chat.row, "createdAt", "updatedAt")
        | {"id": chat.claims.session_id, "chatId": chat.row["id"]}
        | {"messageCount": len(chat.messages)}
        for chat in reversed(chats[-_MAX_COUNTED_SESSIONS:])
    ]
    messages = sum(session["messageCount"] for session in sessions)
    return {"totalSessions": len(sessions), "totalMessages": messages, "sessions": sessions}


@handles("GET /deployments/{id}/embed-config")
def get_embed_config(state: ServerState, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    stored = _embed(state, deployment_id).settings("embedSettings")
    defaults = _default_embed_config()
    return defaults | only(stored, *defaults)


@handles("PATCH /deployments/{id}/embed-config")
def edit_embed_config(
    state: ServerState, request: ReceivedRequest, deployment_id: str
) -> JsonObject:
    known = only(request.json, *_default_embed_config())
    _merge_settings(_embed(state, deployment_id), {"embedSettings": known})
    return get_embed_config(state, request, deployment_id)


@handles("GET /deployments/{id}/whatsapp-templates")
def list_templates(state: ServerState, _: ReceivedRequest, deployment_id: str) -> list[JsonObject]:
    return list(state.deployments[deployment_id].templates.values())


@handles("POST /deployments/{id}/whatsapp-templates")
def attach_template(state: ServerState, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    template = {"variables": {}, **request.json}
    state.deployments[deployment_id].templates[request.json["templateId"]] = template
    return template


@handles("PATCH /deployments/{id}/whatsapp-templates/{id}")
def edit_template(
    state: ServerState, request: ReceivedRequest, deployment_id: str, template_id: str
) -> JsonObject:
    template = state.deployments[deployment_id].templates[template_id]
    template |= request.json or {}
    return template


@handles("DELETE /deployments/{id}/whatsapp-templates/{id}")
def detach_template(
    state: ServerState, _: ReceivedRequest, deployment_id: str, template_id: str
) -> JsonObject:
    state.deployments[deployment_id].templates.remove(template_id)
    return {"detached": True}


@handles("PATCH /deployments/{id}/whatsapp-templates/settings")
def edit_template_settings(
    state: ServerState, request: ReceivedRequest, deployment_id: str
) -> JsonObject:
    _merge_settings(state.deployments[deployment_id], request.json or {})
    return {"updated": True}


def _detail(state: ServerState, deployment: DeploymentRecord) -> JsonObject:
    agent = state.agent_of(deployment.row["id"])
    return deployment.row | {"agentName": agent.name if agent else None}


def _check(state: ServerState, body: JsonObject) -> None:
    rules.check_length(body, "name")
    settings = body.get("settings", {})
    size = len(json.dumps(settings, ensure_ascii=False, separators=(",", ":")))
    if len(settings) > _MAX_SETTINGS_KEYS or size > _MAX_SETTINGS_BYTES:
        raise invalid(f"body.settings must have at most {_MAX_SETTINGS_KEYS} keys and 50 KB")
    state.agents.require(body.get("agentId"))


def _merge_settings(deployment: DeploymentRecord, changes: JsonObject) -> None:
    """Merge each group key by key. Anything else, and anything deeper, is replaced."""
    deployment.row["settings"] = deployment.row["settings"] | {
        group: deployment.settings(group) | value if isinstance(value, dict) else value
        for group, value in changes.items()
    }


def _embed(state: ServerState, deployment_id: str) -> DeploymentRecord:
    deployment = state.deployments[deployment_id]
    if (kind := deployment.row["type"]) != "EMBED":
        message = f"Only an EMBED deployment has an embed config, and this one is {kind}"
        raise Rejection(400, "NOT_AN_EMBED_DEPLOYMENT", message)
    return deployment


def _default_embed_config() -> JsonObject:
    sample: JsonObject = table().named("GET /deployments/{id}/embed-config")[0].sample
    return sample | {"identityVerificationEnabled": False}
