"""Runs that score variants on golden conversations. `evaluation` carries them out."""

from __future__ import annotations

import asyncio
import math

from nexus.testing._server import evaluation, listing, rules
from nexus.testing._server.domains import variants
from nexus.testing._server.messages import JsonObject, ReceivedRequest, conflict, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_row, only, without
from nexus.testing._server.state import CaseRecord, GoldenRecord, RunRecord, ServerState

_JUDGE = {"model": "local-judge", "provider": "OPEN_AI", "repetitions": 1}
_BUDGET = "budgetCapUsdTenThousandths"


@handles("POST /prompt-eval/runs/preview")
def preview(state: ServerState, request: ReceivedRequest) -> JsonObject:
    plan = _plan(state, request.json)
    checkpoints = sum(len(entry["turnIndexes"]) for entry in plan["selection"])
    count = {"caseCount": checkpoints * len(plan["candidates"]), "warnings": []}
    return only(plan, "agentId", "candidates", "selection") | count


@handles("POST /prompt-eval/runs")
def create(state: ServerState, request: ReceivedRequest) -> JsonObject:
    body = request.json
    rules.count(body, _BUDGET, default=1)
    blank = dict.fromkeys(["name", _BUDGET, "abortReason", "startedAt", "completedAt"])
    row = new_row(status="QUEUED", **blank | only(body, "name", _BUDGET) | _plan(state, body))
    run = state.runs[row["id"]] = RunRecord(row)
    for entry in row["selection"]:
        for index in entry["turnIndexes"]:
            for candidate in row["candidates"]:
                _add_case(run, state.golden[entry["conversationId"]], index, candidate)
    run.task = asyncio.create_task(evaluation.carry_out(state, run, body.get(_BUDGET, math.inf)))
    return {"run": evaluation.report(run), "warnings": []}


@handles("GET /prompt-eval/runs")
def list_runs(state: ServerState, request: ReceivedRequest) -> list[JsonObject]:
    rows = [evaluation.report(run) for run in reversed(state.runs.values())]
    return listing.having(rows, request, "agentId")


@handles("GET /prompt-eval/runs/{id}")
def get(state: ServerState, _: ReceivedRequest, run_id: str) -> JsonObject:
    return evaluation.report(state.runs[run_id])


@handles("POST /prompt-eval/runs/{id}/abort")
def abort(state: ServerState, _: ReceivedRequest, run_id: str) -> JsonObject:
    run = state.runs[run_id]
    if run.row["completedAt"]:
        raise conflict(f"The run is already {run.row['status']}")
    evaluation.end(run, abort_reason="USER_REQUESTED")
    return evaluation.report(run)


@handles("GET /prompt-eval/runs/{id}/results")
def results(state: ServerState, _: ReceivedRequest, run_id: str) -> JsonObject:
    report, details = (
        evaluation.report(state.runs[run_id]),
        ("goldenSnapshot", "candidate", "promptText"),
    )
    cases = [without(case.row, *details) for case in state.runs[run_id].cases.values()]
    return {"run": report, "rollup": report["rollup"], "cases": cases}


@handles("GET /prompt-eval/runs/{id}/cases/{id}")
def get_case(state: ServerState, _: ReceivedRequest, run_id: str, case_id: str) -> JsonObject:
    return state.runs[run_id].cases[case_id].row


def _plan(state: ServerState, body: JsonObject) -> JsonObject:
    """Check a request, and return the fields of the run that it asks for."""
    rules.check_length(body, "conversationIds", "variants")
    rules.count(body.get("judge", {}), "repetitions", default=1, most=5)
    chosen = [state.golden[key] for key in state.golden.require_all(body["conversationIds"])]
    agent = state.agents[chosen[0].row["agentId"]]
    if any(one.row["status"] != "READY" or one.row["agentId"] != agent.row["id"] for one in chosen):
        raise invalid("Every conversation must be READY, and belong to the same agent")

    narrowed = {one["conversationId"]: one["turnIndexes"] for one in body.get("checkpoints", ())}
    selection = []
    for golden in chosen:
        indexes = narrowed.get(golden.row["id"], golden.checkpoints)
        if not set(indexes) <= set(golden.checkpoints):
            raise invalid("body.checkpoints names a turn that is not a checkpoint")
        wanted = [index for index in golden.checkpoints if index in indexes]
        selection.append({"conversationId": golden.row["id"], "turnIndexes": wanted})

    def snapshot(reference: str) -> JsonObject:
        variant = variants.find(agent, reference)
        version, name = variants.newest(variant), variant.row["name"]
        return {
            "versionId": version["id"],
            "variantName": name,
            "promptText": version["prompt"] or "",
        }

    baseline = [] if body.get("baseline", "none") == "none" else [snapshot(body["baseline"])]
    candidates = {one["versionId"]: one for one in [*baseline, *map(snapshot, body["variants"])]}
    return {
        "agentId": agent.row["id"],
        "candidates": list(candidates.values()),
        "baselineVersionId": baseline[0]["versionId"] if baseline else None,
        "selection": selection,
        "judgeConfig": _JUDGE | body.get("judge", {}),
    }


def _add_case(run: RunRecord, golden: GoldenRecord, index: int, candidate: JsonObject) -> None:
    turn = golden.turns[index]
    prefix = [only(earlier, "role", "content") for earlier in golden.turns[:index]]
    row = new_row(
        **candidate,
        **dict.fromkeys(["failureReason", "latencyMs", "candidate"]),
        runId=run.row["id"],
        conversationId=golden.row["id"],
        turnIndex=index,
        status="PENDING",
        costUsdTenThousandths=0,
        scores=[],
        goldenSnapshot=only(turn, "content", "toolCalls") | {"prefix": prefix},
    )
    criteria = ["golden_match", *(one["name"] for one in turn["criteria"] or ())]
    run.cases[row["id"]] = CaseRecord(row, golden.channel, criteria)
