"""The tool marketplace, a small catalogue that never changes, and the list of all skills."""

from __future__ import annotations

import collections

from nexus.testing._server import listing
from nexus.testing._server.domains import workflows
from nexus.testing._server.messages import JsonObject, ReceivedRequest, not_found
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import only, without
from nexus.testing._server.state import ServerState

_CREATED = "2025-01-01T00:00:00.000Z"


def _parameter(name: str, *, remote: bool = False) -> JsonObject:
    return {
        "name": name,
        "type": "string",
        "label": name.capitalize(),
        "description": None,
        "required": not remote,
        "default": None,
        "remoteOptions": remote,
    }


_TOOL: JsonObject = {
    "id": "tool-gmail",
    "name": "Gmail",
    "description": "Send email from a connected account.",
    "type": "PIPEDREAM",
    "imageUrl": None,
    "category": "Communication",
}
_ACTION: JsonObject = {
    "key": "gmail-send-email",
    "name": "Send Email",
    "description": "Send one message.",
    "parameters": [_parameter("label", remote=True), _parameter("to"), _parameter("subject")],
}
_CREDENTIAL = {"id": "credential-gmail", "name": "Support", "type": "oauth", "createdAt": _CREATED}
_OPTIONS = {"label": [{"label": "Inbox", "value": "INBOX"}, {"label": "Sent", "value": "SENT"}]}
COLLECTION: JsonObject = {
    "id": "skill-collection",
    "name": "Help center",
    "description": "Articles for customers.",
    "createdAt": _CREATED,
    "updatedAt": _CREATED,
}


@handles("GET /tools/search")
def search(_: ServerState, request: ReceivedRequest) -> JsonObject:
    tools = listing.containing([_TOOL], listing.argument(request, "q"), "name", "description")
    tools = listing.having(tools, request, "category", "type")
    counts = collections.Counter(tool["category"] for tool in tools)
    facets = [{"category": category, "count": count} for category, count in counts.items()]
    return {"tools": listing.window(tools, request), "facets": facets, "total": len(tools)}


@handles("GET /tools/skills")
def skills(state: ServerState, request: ReceivedRequest) -> JsonObject:
    kinds = {
        "WORKFLOW": workflows.unarchived(state),
        "TASK": [one.row for one in state.tasks.values()],
        "COLLECTION": [COLLECTION, *(one.row for one in state.collections.values())],
    }
    rows = [only(row, *COLLECTION) | {"type": kind} for kind in kinds for row in kinds[kind]]
    rows = listing.containing(rows, listing.argument(request, "search"), "name", "description")
    rows = listing.having(rows, request, "type")
    return {"skills": listing.window(rows, request), "total": len(rows)}


@handles("GET /tools/{id}")
def get(_: ServerState, request: ReceivedRequest, tool_id: str) -> JsonObject:
    _require(tool_id)
    text = listing.argument(request, "actionsSearch")
    actions = listing.containing([_ACTION], text, "key", "name", "description")
    offset = listing.number(request, "actionsOffset", default=0, least=0)
    limit = listing.number(request, "actionsLimit", default=len(actions), least=1, most=200)
    detail = {
        "authType": "oauth",
        "actions": actions[offset:][:limit],
        "totalActions": len(actions),
    }
    return without(_TOOL, "category") | detail


@handles("GET /tools/{id}/credentials")
def credentials(_: ServerState, __: ReceivedRequest, tool_id: str) -> JsonObject:
    _require(tool_id)
    return {"credentials": [_CREDENTIAL]}


@handles("POST /tools/{id}/resolve-options")
def resolve_options(_: ServerState, request: ReceivedRequest, tool_id: str) -> JsonObject:
    _require(tool_id, request.json["componentId"], request.json["credentialId"])
    if request.json["propName"] not in (parameter["name"] for parameter in _ACTION["parameters"]):
        raise not_found("Parameter")
    return {"options": _OPTIONS.get(request.json["propName"], [])}


@handles("POST /tools/{id}/execute")
def execute(_: ServerState, request: ReceivedRequest, tool_id: str) -> JsonObject:
    action = request.json["action"]
    _require(tool_id, action, request.json.get("credentialId"))
    return {
        "success": True,
        "toolId": tool_id,
        "action": action,
        "result": request.json.get("input"),
    }


def _require(tool_id: str, action: str | None = None, credential_id: str | None = None) -> None:
    if tool_id != _TOOL["id"]:
        raise not_found("Tool")
    if action not in (None, _ACTION["key"]):
        raise not_found("Action")
    if credential_id not in (None, _CREDENTIAL["id"]):
        raise not_found("Credential")
