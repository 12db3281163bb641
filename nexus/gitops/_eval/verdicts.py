"""Reads the scores of a completed run. A case that is not known to pass or fail is an error.

The run's own means cover only what was scored, so they are not used.
"""

from __future__ import annotations

import attrs

from nexus import NexusClient
from nexus.gitops._changes import counted, show
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._eval.report import EvalReport, Regression
from nexus.gitops._eval.run import UNITS_PER_DOLLAR, Sides
from nexus.models import PromptEvalCaseDetail, PromptEvalCaseWithScores, PromptEvalRun


def with_verdicts(
    client: NexusClient, run: PromptEvalRun, sides: Sides, report: EvalReport
) -> EvalReport:
    """`report`, with what the run found."""
    with trying_to(f"read the results of run {run.id}"):
        cases = client.prompt_eval_runs.results(run.id).cases
    if unknown := [case for case in cases if _why_unknown(case)]:
        first = unknown[0]
        side = "live" if first.version_id == sides.live.id else "folder's"
        raise GitOpsError(
            f"Run {run.id} has no verdict on {counted(len(unknown), 'answer')}. With the {side} "
            f"prompt, {show(_question(_detail(client, first)))} {_why_unknown(first)}"
        )

    live, folder = (
        {(one.conversation_id, one.turn_index): one for one in cases if one.version_id == key}
        for key in (sides.live.id, sides.folder.id)
    )
    asked = [(one.conversation_id, turn) for one in run.selection for turn in one.turn_indexes]
    if not asked or any(key not in live or key not in folder for key in asked):
        raise GitOpsError(f"The results of run {run.id} lack cases that were to be judged.")
    regressions = [
        _regression(_detail(client, live[key]), _detail(client, folder[key]))
        for key in asked
        if _passes(live[key]) and not _passes(folder[key])
    ]
    return attrs.evolve(
        report,
        run_id=run.id,
        case_count=len(asked),
        live_pass_rate=sum(_passes(live[key]) for key in asked) / len(asked),
        folder_pass_rate=sum(_passes(folder[key]) for key in asked) / len(asked),
        cost=run.cost.total_usd_ten_thousandths / UNITS_PER_DOLLAR,
        regressions=regressions,
    )


def _passes(case: PromptEvalCaseWithScores) -> bool:
    return all(score.verdict == "PASS" for score in case.scores)


def _why_unknown(case: PromptEvalCaseWithScores) -> str | None:
    if case.status != "JUDGED":
        return f"could not run ({case.status}): {case.failure_reason or 'no reason was given.'}"
    for score in case.scores or []:
        if score.verdict not in ("PASS", "FAIL"):
            return f"could not be judged ({score.verdict}): {score.reasoning}"
    return None if case.scores else "could not be judged: it has no score."


def _detail(client: NexusClient, case: PromptEvalCaseWithScores) -> PromptEvalCaseDetail:
    with trying_to(f"read a case of run {case.run_id}"):
        return client.prompt_eval_runs.get_case(case.run_id, case.id)


def _regression(good: PromptEvalCaseDetail, bad: PromptEvalCaseDetail) -> Regression:
    # A judge that is asked several times may give the same reason each time.
    reasons = dict.fromkeys(score.reasoning for score in bad.scores if score.verdict != "PASS")
    return Regression(
        question=_question(bad),
        expected=bad.golden_snapshot.content,
        live_answer=good.candidate.content if good.candidate else "",
        folder_answer=bad.candidate.content if bad.candidate else "",
        reason="\n".join(reasons),
    )


def _question(case: PromptEvalCaseDetail) -> str:
    turns = reversed(case.golden_snapshot.prefix)
    return next((turn.content for turn in turns if turn.role == "USER"), "")
