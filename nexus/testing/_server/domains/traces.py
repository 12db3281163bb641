"""Traces. Each turn that the agent answers leaves one, with one generation.

No model runs, so the numbers are made up, by a fixed rule: a token is four characters, and every
model has the same price. As on the service, a turn that is stopped or fails has no cost.
"""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from nexus.testing._server import listing, rules, transcript
from nexus.testing._server.messages import JsonObject, OutgoingResponse, ReceivedRequest, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import milliseconds_since, new_id, now, only, timestamp
from nexus.testing._server.state import AgentRecord, ConversationRecord, ServerState, TraceRecord
from nexus.testing._server.turns import TurnLog

_CHARACTERS_PER_TOKEN = 4
_USD_PER_INPUT_TOKEN = 3 / 1_000_000
_USD_PER_OUTPUT_TOKEN = 15 / 1_000_000
_RETENTION = timedelta(days=7)
_UNSET_IN_TRACE = (
    *("workflowId", "workflowName", "totalCostUsd", "totalInputTokens", "totalOutputTokens"),
    *("totalDurationMs", "completedAt", "triggeredBy"),
)
_UNSET_IN_GENERATION = (
    *("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
    *("reasoningTokens", "costUsd", "durationMs", "thinkingDurationMs", "ttftMs"),
    *("streamDurationMs", "taskId", "taskName", "nodeId", "completedAt", "errorMessage"),
    *("metadata", "finishReason", "responseId"),
)
_CSV_COLUMNS = (
    *("traceId", "id", "provider", "modelName", "status", "inputTokens", "outputTokens"),
    *("costUsd", "durationMs", "startedAt", "completedAt"),
)


def start(
    state: ServerState, chat: ConversationRecord, agent: AgentRecord | None, prompt: str | None
) -> TraceRecord:
    """Open the trace of a turn."""
    config = agent.row["modelConfig"] if agent else {}
    row: JsonObject = dict.fromkeys(_UNSET_IN_TRACE) | {
        "id": new_id(),
        "status": "IN_PROGRESS",
        "agentId": agent.row["id"] if agent else None,
        "agentName": agent.name if agent else None,
        "conversationId": chat.row["id"],
        "source": "chatId",
        "generationCount": 1,
        "startedAt": now(),
        "tags": [],
    }
    generation: JsonObject = dict.fromkeys(_UNSET_IN_GENERATION) | {
        "id": new_id(),
        "traceId": row["id"],
        "provider": config.get("modelProvider", "OPEN_AI"),
        "modelName": config.get("customModelId") or config.get("modelName", "echo"),
        "temperature": config.get("temperature"),
        "status": "RUNNING",
        "isAborted": False,
        "startedAt": row["startedAt"],
    }
    input_tokens = _tokens(len(prompt or "") + chat.visible_characters)
    trace = TraceRecord(row, generation, chat, len(chat.messages), input_tokens, prompt)
    state.traces[row["id"]] = state.generations[generation["id"]] = trace
    return trace


def finish(trace: TraceRecord, turn: TurnLog) -> None:
    """Close the trace of a turn that has ended."""
    trace.response = transcript.answer_text(turn.frames)
    generation = trace.generation
    generation |= {
        "status": "FAILED" if turn.outcome == "failed" else "COMPLETED",
        "isAborted": turn.outcome == "stopped",
        "completedAt": now(),
        "durationMs": milliseconds_since(trace.row["startedAt"]),
    }
    if turn.outcome == "completed":
        output_tokens = _tokens(len(trace.response))
        cost = trace.input_tokens * _USD_PER_INPUT_TOKEN + output_tokens * _USD_PER_OUTPUT_TOKEN
        generation |= {
            "inputTokens": trace.input_tokens,
            "outputTokens": output_tokens,
            "costUsd": round(cost, 6),
            "finishReason": "stop",
        }
    elif turn.outcome == "failed":
        generation["errorMessage"] = transcript.error_text(turn.frames)
    trace.row |= only(generation, "status", "completedAt") | {
        "totalCostUsd": generation["costUsd"],
        "totalInputTokens": generation["inputTokens"],
        "totalOutputTokens": generation["outputTokens"],
        "totalDurationMs": generation["durationMs"],
    }


def age(state: ServerState, by: timedelta) -> None:
    """Move every trace into the past, and delete those that have expired."""
    oldest_kept = timestamp(datetime.now(UTC) - _RETENTION)
    for trace in list(state.traces.values()):
        for row in trace.row, trace.generation:
            for field in "startedAt", "completedAt":
                row[field] = row[field] and timestamp(datetime.fromisoformat(row[field]) - by)
        if trace.row["startedAt"] < oldest_kept:
            del state.traces[trace.row["id"]], state.generations[trace.generation["id"]]


def started_between(state: ServerState, start: str | None, end: str | None) -> list[TraceRecord]:
    """The traces that started in a period, including both of its ends, oldest first."""
    return [one for one in state.traces.values() if listing.started_between(one.row, start, end)]


@handles("GET /tracing/traces")
def list_traces(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    rows = [trace.row for trace in _selected(state, request, model_argument="model")]
    rows = listing.having(rows, request, "status", "workflowId", "conversationId", "source")
    return listing.page(_sorted(rows, request), request)


@handles("GET /tracing/traces/{id}")
def get_trace(state: ServerState, _: ReceivedRequest, trace_id: str) -> JsonObject:
    return _detail(state.traces[trace_id])


@handles("DELETE /tracing/traces/{id}")
def delete_trace(state: ServerState, _: ReceivedRequest, trace_id: str) -> JsonObject:
    del state.generations[state.traces[trace_id].generation["id"]]
    return state.traces.remove(trace_id)


@handles("GET /tracing/generations")
def list_generations(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    rows = [trace.generation for trace in _selected(state, request, model_argument="modelName")]
    rows = listing.having(rows, request, "traceId", "provider", "status", "taskId")
    if "minCostUsd" in request.query or "maxCostUsd" in request.query:
        least, most = _amount(request, "minCostUsd", "0"), _amount(request, "maxCostUsd", "inf")
        rows = [row for row in rows if row["costUsd"] and least <= row["costUsd"] <= most]
    return listing.page(_sorted(rows, request), request)


@handles("GET /tracing/generations/{id}")
def get_generation(state: ServerState, _: ReceivedRequest, generation_id: str) -> JsonObject:
    trace = state.generations[generation_id]
    sent = [message.row for message in trace.chat.messages[: trace.message_count] if message.parts]
    return trace.generation | {
        "systemPrompt": trace.system_prompt,
        "messages": [
            {"role": "user" if row["role"] == "USER" else "assistant", "content": row["content"]}
            for row in sent
        ],
        "tools": None,
        "response": trace.response,
        "responseJson": None,
    }


@handles("GET /tracing/models")
def list_models(state: ServerState, _: ReceivedRequest) -> list[str]:
    return sorted({trace.generation["modelName"] for trace in state.traces.values()})


@handles("POST /tracing/traces/{id}/export")
def export_trace(state: ServerState, request: ReceivedRequest, trace_id: str) -> JsonObject:
    trace = state.traces[trace_id]
    return _export(request, f"trace-{trace_id}", [trace], _detail(trace))


@handles("POST /tracing/export")
def export_traces(state: ServerState, request: ReceivedRequest) -> JsonObject:
    """As on the service, nothing in the response says that `limit` has left traces out."""
    body = request.json or {}
    limit = rules.count(body, "limit", default=100, most=500)
    wanted = only(body, "status", "agentId", "workflowId")
    newest_first = reversed(started_between(state, *listing.period(request)))
    found = [trace for trace in newest_first if only(trace.row, *wanted) == wanted][:limit]
    return _export(request, "traces", found, [_detail(trace) for trace in found])


def _tokens(characters: int) -> int:
    return math.ceil(characters / _CHARACTERS_PER_TOKEN)


def _detail(trace: TraceRecord) -> JsonObject:
    return trace.row | {"executionId": None, "generations": [trace.generation]}


def _selected(
    state: ServerState, request: ReceivedRequest, *, model_argument: str
) -> list[TraceRecord]:
    agent_id = listing.argument(request, "agentId")
    model = (listing.argument(request, model_argument) or "").casefold()
    return [
        trace
        for trace in started_between(state, *listing.period(request))
        if agent_id in (None, trace.row["agentId"])
        and model in trace.generation["modelName"].casefold()
    ]


def _sorted(rows: list[JsonObject], request: ReceivedRequest) -> list[JsonObject]:
    """The rows in the order that the request asks for. A null sorts last in both directions."""
    field = listing.argument(request, "sortBy") or "startedAt"
    known = sorted((row for row in rows if row[field] is not None), key=lambda row: row[field])
    if listing.argument(request, "order") != "asc":
        known.reverse()
    return known + [row for row in rows if row[field] is None]


def _amount(request: ReceivedRequest, name: str, default: str) -> float:
    try:
        return float(listing.argument(request, name) or default)
    except ValueError:
        raise invalid(f"query.{name} must be a number") from None


def _export(
    request: ReceivedRequest, name: str, found: Iterable[TraceRecord], document: object
) -> JsonObject:
    if (request.json or {}).get("format") != "csv":
        content = json.dumps(document, ensure_ascii=False)
        return {"content": content, "contentType": "application/json", "filename": f"{name}.json"}
    text = io.StringIO()
    writer = csv.DictWriter(text, _CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(trace.generation for trace in found)
    return {"content": text.getvalue(), "contentType": "text/csv", "filename": f"{name}.csv"}
