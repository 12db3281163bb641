"""Carries out a run that scores prompts, one case at a time, and adds up its results.

Costs are in ten-thousandths of a dollar, and are made up: each answer and score has a fixed price.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from statistics import fmean

from nexus.testing._server import answers, callbacks, prompts, retrieval
from nexus.testing._server.messages import JsonObject
from nexus.testing._server.rows import new_row, now, update, without
from nexus.testing._server.state import CaseRecord, RunRecord, ServerState

_ANSWER_COST = 100
_SCORE_COST = 20


async def carry_out(state: ServerState, run: RunRecord, budget: float) -> None:
    """Run the cases until they are done, the budget is spent or someone aborts the run."""
    await asyncio.sleep(state.processing_time)
    if run.row["completedAt"]:
        return
    update(run.row, {"status": "RUNNING", "startedAt": now()})
    spent = 0
    for case in run.cases.values():
        await _run_case(state, case, run.row["judgeConfig"])
        spent += case.row["costUsdTenThousandths"]
        if run.row["completedAt"]:
            return
        if spent >= budget:
            break
    end(run, abort_reason="BUDGET_CAP" if spent >= budget else None)


def end(run: RunRecord, *, abort_reason: str | None) -> None:
    """End a run. A case that has begun still finishes, and the others are skipped."""
    for case in run.cases.values():
        if case.row["status"] == "PENDING":
            update(case.row, {"status": "SKIPPED"})
    status = "ABORTED" if abort_reason else "COMPLETED"
    update(run.row, {"status": status, "abortReason": abort_reason, "completedAt": now()})


def report(run: RunRecord) -> JsonObject:
    """The run as the API shows it: with its cost so far, and its rollup once it has ended."""
    cost = _cost([case.row for case in run.cases.values()])
    rollup = {"variants": _columns(run), "cost": cost} if run.row["completedAt"] else None
    return run.row | {"cost": cost | {"inputTokens": 0, "outputTokens": 0}, "rollup": rollup}


async def _run_case(state: ServerState, case: CaseRecord, judge: JsonObject) -> None:
    row = update(case.row, {"status": "RUNNING"})
    expected = row["goldenSnapshot"]
    prompt = prompts.for_channel(row["promptText"], case.channel)
    try:
        given = await answers.candidate(state, expected["prefix"][-1]["content"], prompt)
    except callbacks.CallbackError as error:
        update(row, {"status": "FAILED", "failureReason": str(error)})
        return
    verdict, reasoning = await _judge(state, expected["content"], given["content"])
    score = {"verdict": verdict, "score": int(verdict == "PASS"), "reasoning": reasoning}
    score |= {"caseId": row["id"], "model": judge["model"]}
    scores = [
        without(new_row(**score, criterion=criterion, repetition=repetition), "updatedAt")
        for criterion in case.criteria
        for repetition in range(int(judge["repetitions"]))
    ]
    row["costUsdTenThousandths"] = _ANSWER_COST + _SCORE_COST * len(scores)
    update(row, {"status": "JUDGED", "candidate": given, "scores": scores})


async def _judge(state: ServerState, expected: str, given: str) -> tuple[str, str]:
    """The verdict, and the reason for it."""
    if (judge := state.judge) is None:
        if missing := retrieval.missing_words(expected, given):
            return "FAIL", f"The answer lacks these expected words: {', '.join(missing)}."
        return "PASS", "The answer has every expected word."
    try:
        passed = await callbacks.call(lambda _: judge(expected, given), None, bool)
    except callbacks.CallbackError as error:
        return "INCONCLUSIVE", str(error)
    return "PASS" if passed else "FAIL", f"The test's judge returned {passed}."


def _columns(run: RunRecord) -> list[JsonObject]:
    columns = [_column(run, candidate) for candidate in run.row["candidates"]]
    baseline = next((column["meanScore"] for column in columns if column["isBaseline"]), None)
    for column in columns:
        if baseline is not None and column["meanScore"] is not None:
            column["deltaVsBaseline"] = column["meanScore"] - baseline
    return columns


def _column(run: RunRecord, candidate: JsonObject) -> JsonObject:
    cases = [
        one.row for one in run.cases.values() if one.row["versionId"] == candidate["versionId"]
    ]
    by_conversation: dict[str, list[JsonObject]] = {}
    for case in cases:
        by_conversation.setdefault(case["conversationId"], []).append(case)
    return _means(cases) | {
        "versionId": candidate["versionId"],
        "name": candidate["variantName"],
        "isBaseline": candidate["versionId"] == run.row["baselineVersionId"],
        "scoredCaseCount": sum(bool(_conclusive([case])) for case in cases),
        "failedCaseCount": sum(case["status"] == "FAILED" for case in cases),
        "inconclusiveScoreCount": _score_count(cases) - len(_conclusive(cases)),
        "conversations": [
            {"conversationId": key} | _means(own) for key, own in by_conversation.items()
        ],
        "cost": _cost(cases),
    }


def _means(cases: list[JsonObject]) -> JsonObject:
    """A score here is 0 or 1, so the mean score is also the pass rate."""
    mean = fmean(scores) if (scores := _conclusive(cases)) else None
    return {"caseCount": len(cases), "meanScore": mean, "passRate": mean}


def _conclusive(cases: Iterable[JsonObject]) -> list[int]:
    scores = (score for case in cases for score in case["scores"])
    return [score["score"] for score in scores if score["verdict"] != "INCONCLUSIVE"]


def _score_count(cases: list[JsonObject]) -> int:
    return sum(len(case["scores"]) for case in cases)


def _cost(cases: list[JsonObject]) -> JsonObject:
    total = sum(case["costUsdTenThousandths"] for case in cases)
    judging = _SCORE_COST * _score_count(cases)
    return {
        "totalUsdTenThousandths": total,
        "generationUsdTenThousandths": total - judging,
        "judgeUsdTenThousandths": judging,
    }
