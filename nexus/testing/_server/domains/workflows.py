"""Workflows and their triggers. `executions` runs them.

A function from the test stands in for the graph. So nodes can only be added, and the other routes
that build a graph respond with samples.
"""

from __future__ import annotations

from nexus.testing._server import callbacks, listing, rules
from nexus.testing._server.messages import (
    JsonObject,
    OutgoingResponse,
    ReceivedRequest,
    Rejection,
    invalid,
    not_found,
)
from nexus.testing._server.routes import WEBHOOKS, handles
from nexus.testing._server.rows import change, new_id, new_row, only, update, without
from nexus.testing._server.state import ServerState, SkillRecord

_GRAPH = ("nodes", "edges", "publishedNodes", "publishedEdges", "data")
_UNPUBLISHED = {"status": "DRAFT", "publishedNodes": None, "publishedEdges": None}
_NEW_WORKFLOW: JsonObject = _UNPUBLISHED | {
    **dict.fromkeys(["name", "description", "iconUrl", "agentInputSchema", "data"]),
    "triggerType": "UNDETERMINED",
    "nodes": [],
    "edges": [],
}
_TRIGGER_TYPES = {
    "webhookTrigger": "WEBHOOK",
    "agentInputTrigger": "AGENT",
    "scheduleTrigger": "SCHEDULE",
}
_COMPLETE: JsonObject = {"configStatus": "complete", "missingFields": [], "errors": []}


def add_published(
    state: ServerState,
    fields: JsonObject,
    function: callbacks.Function,
    workflow_id: str | None = None,
) -> JsonObject:
    """Create a workflow that its webhook can start."""
    row = _add(state, fields, function, workflow_id)
    _set_trigger(row, "webhookTrigger")
    return _publish(row)


def unarchived(state: ServerState) -> list[JsonObject]:
    """The workflows that are listed by default, and whose names are taken."""
    return [one.row for one in state.workflows.values() if one.row["status"] != "ARCHIVED"]


def webhook_id(nodes: list[JsonObject] | None) -> str | None:
    """The id of the webhook trigger among these nodes, which is also the end of its URL."""
    return next((node["id"] for node in nodes or () if node["type"] == "webhookTrigger"), None)


@handles("GET /workflows")
def list_workflows(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    def summary(row: JsonObject) -> JsonObject:
        return without(_as_skill(row), "agentInputSchema") | {"nodeCount": len(row["nodes"])}

    return listing.page(_listed(state, request), request, summary)


@handles("GET /skills/workflows")
def list_as_skills(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rows = _listed(state, request)
    return {"items": [_as_skill(row) for row in listing.window(rows, request)], "total": len(rows)}


@handles("POST /workflows")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    row = _add(state, only(request.json, "name", "description"), lambda _: _instructions(row))
    return row


@handles("GET /workflows/{id}")
def get(state: ServerState, _: ReceivedRequest, workflow_id: str) -> JsonObject:
    return state.workflows[workflow_id].row


@handles("GET /skills/workflows/{id}")
def get_as_skill(state: ServerState, _: ReceivedRequest, workflow_id: str) -> JsonObject:
    return _as_skill(state.workflows[workflow_id].row)


@handles("PATCH /workflows/{id}")
def edit(state: ServerState, request: ReceivedRequest, workflow_id: str) -> JsonObject:
    row, fields = state.workflows[workflow_id].row, only(request.json, "name", "description")
    if fields.get("name", row["name"]) != row["name"]:
        _check_name(state, fields)
    return update(row, fields)


@handles("POST /workflows/{id}/duplicate")
def duplicate(state: ServerState, _: ReceivedRequest, workflow_id: str) -> JsonObject:
    original = state.workflows[workflow_id]
    name = f"{original.row['name']} ({len(state.workflows) + 1})"
    nodes = [node | {"id": new_id()} for node in original.row["nodes"]]
    fields = original.row | _UNPUBLISHED | {"name": name, "nodes": nodes}
    return _add(state, fields, original.function)


@handles("DELETE /workflows/{id}")
def archive(state: ServerState, _: ReceivedRequest, workflow_id: str) -> JsonObject:
    row = update(state.workflows[workflow_id].row, {"status": "ARCHIVED"})
    return only(row, "id", "status") | {"archivedAt": row["updatedAt"]}


@handles("POST /workflows/{id}/publish")
def publish(state: ServerState, _: ReceivedRequest, workflow_id: str) -> JsonObject:
    row = state.workflows[workflow_id].row
    if row["status"] == "PUBLISHED":
        raise Rejection(409, "WORKFLOW_ALREADY_PUBLISHED", "Unpublish the workflow first")
    return only(_publish(row), "id", "status", "publishedNodes", "publishedEdges", "updatedAt")


@handles("POST /workflows/{id}/unpublish")
def unpublish(state: ServerState, _: ReceivedRequest, workflow_id: str) -> JsonObject:
    update(state.workflows[workflow_id].row, _UNPUBLISHED)
    return {"message": "The workflow is a draft again."}


@handles("PUT /workflows/{id}/trigger")
def replace_trigger(state: ServerState, request: ReceivedRequest, workflow_id: str) -> JsonObject:
    node = _set_trigger(state.workflows[workflow_id].row, request.json["type"])
    return {"node": node | _COMPLETE, "reconnectedEdges": []}


@handles("POST /workflows/{id}/nodes")
def add_node(state: ServerState, request: ReceivedRequest, workflow_id: str) -> JsonObject:
    row = state.workflows[workflow_id].row
    node = {"id": new_id(), "data": {}} | only(request.json, "type", "data")
    update(row, {"nodes": [*row["nodes"], node]})
    return node | _COMPLETE


@handles("GET /workflows/{id}/nodes/{id}/test-payload")
def webhook_urls(
    state: ServerState, request: ReceivedRequest, workflow_id: str, node_id: str
) -> JsonObject:
    row = state.workflows[workflow_id].row
    if node_id not in (webhook_id(row["nodes"]), webhook_id(row["publishedNodes"])):
        raise not_found("Webhook trigger")
    url = f"http://{request.headers['host']}{WEBHOOKS}{node_id}"
    return {
        "webhookUrl": url,
        "testWebhookUrl": f"{url}/test",
        "received": False,
        "source": None,
        "payload": None,
        "message": "LocalNexus takes no test events.",
    }


def _add(
    state: ServerState,
    fields: JsonObject,
    function: callbacks.Function,
    workflow_id: str | None = None,
) -> JsonObject:
    _check_name(state, fields)
    row = change(new_row(**_NEW_WORKFLOW), fields)
    row["id"] = workflow_id or row["id"]
    state.workflows[row["id"]] = SkillRecord(row, function)
    return row


def _check_name(state: ServerState, fields: JsonObject) -> None:
    rules.check_length(fields, "name")
    if any(row["name"] == fields["name"] for row in unarchived(state)):
        raise invalid(f"The workflow name {fields['name']!r} is taken")


def _set_trigger(row: JsonObject, kind: str) -> JsonObject:
    node = {"id": new_id(), "type": kind, "data": {}}
    nodes = [node, *(other for other in row["nodes"] if not other["type"].endswith("Trigger"))]
    update(row, {"nodes": nodes, "triggerType": _TRIGGER_TYPES.get(kind, "UNDETERMINED")})
    return node


def _instructions(row: JsonObject) -> object:
    """The output of a workflow that has no function: its output node's instructions."""
    outputs = (node["data"] for node in row["nodes"] if node["type"] == "outputNode")
    return next((data.get("instructions") for data in outputs), None)


def _publish(row: JsonObject) -> JsonObject:
    graph = {"publishedNodes": row["nodes"], "publishedEdges": row["edges"]}
    return update(row, graph | {"status": "PUBLISHED"})


def _as_skill(row: JsonObject) -> JsonObject:
    return without(row, *_GRAPH) | {"folder": None}


def _listed(state: ServerState, request: ReceivedRequest) -> list[JsonObject]:
    everything = [one.row for one in state.workflows.values()]
    rows = (
        listing.having(everything, request, "status")
        if "status" in request.query
        else unarchived(state)
    )
    return listing.containing(rows, listing.argument(request, "search"), "name", "description")
