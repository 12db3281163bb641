"""The runs of workflows. A run lasts as long as its workflow's function, and has no nodes."""

from __future__ import annotations

import asyncio
import secrets

from nexus.testing._server import callbacks, listing
from nexus.testing._server.domains import workflows
from nexus.testing._server.messages import (
    JsonObject,
    OutgoingResponse,
    ReceivedRequest,
    invalid,
    not_found,
)
from nexus.testing._server.routes import WEBHOOKS, handles
from nexus.testing._server.rows import milliseconds_since, new_id, now, only, without
from nexus.testing._server.state import ExecutionRecord, ServerState, SkillRecord

_DETAILS = ("triggerType", "triggerData", "error", "outputData", "pollingToken")
_NO_NODES = dict.fromkeys(["completed", "failed", "pending", "running", "skipped"], 0)


@handles(f"POST {WEBHOOKS}{{id}}")
def webhook(state: ServerState, request: ReceivedRequest, trigger_id: str) -> OutgoingResponse:
    """The vendor says only that the response has a polling token, so it has nothing else."""
    for workflow in state.workflows.values():
        row = workflow.row
        if (
            row["status"] == "PUBLISHED"
            and workflows.webhook_id(row["publishedNodes"]) == trigger_id
        ):
            execution = _start(state, workflow, request.json)
            execution["pollingToken"] = token = secrets.token_hex(16)
            state.polling_tokens[token] = execution["id"]
            return OutgoingResponse({"pollingToken": token})
    raise not_found("Webhook")


@handles("POST /workflows/{id}/test")
def start_test(state: ServerState, request: ReceivedRequest, workflow_id: str) -> JsonObject:
    given = (request.json or {}).get("triggerData")
    execution = _start(state, state.workflows[workflow_id], given)
    return {"executionId": execution["id"], "status": "RUNNING"}


@handles("GET /workflows/executions")
@handles("GET /workflows/{id}/executions")
def list_executions(
    state: ServerState, request: ReceivedRequest, workflow_id: str | None = None
) -> OutgoingResponse:
    state.workflows.require(workflow_id)
    period = listing.period(request)
    rows = [
        one.row for one in state.executions.values() if listing.started_between(one.row, *period)
    ]
    rows = [row for row in rows if workflow_id in (None, row["workflowId"])]
    rows = listing.having(rows, request, "workflowId", "status")
    if listing.argument(request, "sortBy") == "status":
        rows.sort(key=lambda row: row["status"])
    if listing.argument(request, "order") != "asc":
        rows.reverse()
    return listing.page(rows, request, lambda row: without(row, *_DETAILS))


@handles("GET /workflows/executions/{id}")
def get(state: ServerState, _: ReceivedRequest, execution_id: str) -> JsonObject:
    return state.executions[execution_id].row


@handles("GET /workflows/executions/{id}/output")
def get_output(state: ServerState, _: ReceivedRequest, execution_id: str) -> JsonObject:
    return {"output": state.executions[execution_id].row["outputData"]}


@handles("GET /workflows/executions/{id}/poll")
def poll(state: ServerState, _: ReceivedRequest, execution_id: str) -> JsonObject:
    row = state.executions[execution_id].row
    times = {"createdAt": row["startedAt"], "finishedAt": row["completedAt"]}
    return {"executionId": execution_id} | only(row, "status", "outputData") | times


@handles("GET /workflows/executions/poll/{token}")
def poll_by_token(state: ServerState, request: ReceivedRequest, token: str) -> JsonObject:
    return poll(state, request, state.polling_tokens[token])


@handles("POST /workflows/executions/{id}/cancel")
def cancel(state: ServerState, _: ReceivedRequest, execution_id: str) -> JsonObject:
    execution = state.executions[execution_id]
    if execution.row["completedAt"]:
        raise invalid("The execution has ended")
    execution.task.cancel()
    _end(execution.row, "CANCELLED")
    return {"success": True, "message": "The execution is cancelled.", "cancelledExecutions": 1}


def _start(state: ServerState, workflow: SkillRecord, given: object) -> JsonObject:
    row: JsonObject = dict.fromkeys([*_DETAILS, "completedAt", "duration"]) | {
        "id": new_id(),
        "workflowId": workflow.row["id"],
        "workflowName": workflow.row["name"],
        "status": "RUNNING",
        "startedAt": now(),
        "executionType": "run",
        "nodeStatusCounts": _NO_NODES,
        "nodeExecutionStatusCounts": _NO_NODES,
        "triggerType": workflow.row["triggerType"],
        "triggerData": given,
    }
    task = asyncio.create_task(_run(row, workflow.function))
    state.executions[row["id"]] = ExecutionRecord(row, task)
    return row


async def _run(row: JsonObject, function: callbacks.Function) -> None:
    try:
        given = callbacks.json_copy(row["triggerData"])
        row["outputData"] = await callbacks.call(function, given, callbacks.json_copy)
    except callbacks.CallbackError as error:
        row["error"] = str(error)
    _end(row, "FAILED" if row["error"] else "COMPLETED")


def _end(row: JsonObject, status: str) -> None:
    row |= {
        "status": status,
        "completedAt": now(),
        "duration": milliseconds_since(row["startedAt"]),
    }
