"""AI tasks. A function from the test stands in for the model; by default it returns its input."""

from __future__ import annotations

from collections.abc import Awaitable

from nexus.testing._server import callbacks, listing, rules
from nexus.testing._server.messages import JsonObject, ReceivedRequest
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import change, new_row, only, update, without
from nexus.testing._server.state import ServerState, SkillRecord

_DETAILS: JsonObject = {
    **dict.fromkeys(["prompt", "jsonInputSchema", "jsonOutputSchema", "documentTemplateId"]),
    "multimodal": False,
    "fewShots": [],
}
_NEW_TASK = _DETAILS | {
    **dict.fromkeys(["name", "description", "folder"]),
    "category": "GENERATION",
    "inputFormat": "TEXT",
    "outputFormat": "TEXT",
    "modelProvider": "OPEN_AI",
    "modelName": "gpt-5.6-sol",
}


def add(
    state: ServerState,
    body: JsonObject,
    function: callbacks.Function = lambda given: given,
    task_id: str | None = None,
) -> JsonObject:
    """Create a task."""
    row = change(new_row(**_NEW_TASK), _as_stored(body))
    row["id"] = task_id or row["id"]
    state.tasks[row["id"]] = SkillRecord(row, function)
    return row


@handles("GET /skills/tasks")
def list_tasks(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rows = [without(task.row, *_DETAILS) for task in state.tasks.values()]
    rows = listing.containing(rows, listing.argument(request, "search"), "name", "description")
    return {"items": listing.window(rows, request), "total": len(rows)}


@handles("POST /skills/tasks")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    return add(state, request.json)


@handles("GET /skills/tasks/{id}")
def get(state: ServerState, _: ReceivedRequest, task_id: str) -> JsonObject:
    return state.tasks[task_id].row


@handles("PATCH /skills/tasks/{id}")
def edit(state: ServerState, request: ReceivedRequest, task_id: str) -> JsonObject:
    row = update(state.tasks[task_id].row, _as_stored(request.json or {}))
    return row | {"versionId": None, "versionCreatedAt": None}


@handles("POST /skills/tasks/{id}/duplicate")
def duplicate(state: ServerState, request: ReceivedRequest, task_id: str) -> JsonObject:
    original = state.tasks[task_id]
    return add(state, original.row | (request.json or {}), original.function)


@handles("DELETE /skills/tasks/{id}")
def delete(state: ServerState, _: ReceivedRequest, task_id: str) -> JsonObject:
    return state.tasks.remove(task_id)


@handles("POST /skills/tasks/{id}/execute")
def execute(state: ServerState, request: ReceivedRequest, task_id: str) -> Awaitable[JsonObject]:
    return callbacks.call(state.tasks[task_id].function, request.json["input"], _result)


def _result(returned: object) -> JsonObject:
    output = callbacks.json_copy(returned)
    return {"output": output, "outputType": "TEXT" if isinstance(output, str) else "JSON"}


def _as_stored(body: JsonObject) -> JsonObject:
    """A request nests the schemas under `generation`, and spells the formats in lower case."""
    rules.check_length(body, "name")
    formats = {key: text.upper() for key, text in only(body, "inputFormat", "outputFormat").items()}
    return {**without(body, "fewShots"), **body.get("generation", {}), **formats}
