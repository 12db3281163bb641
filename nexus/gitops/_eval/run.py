"""One evaluation run on the service, from saving the two prompts to its end or its abortion.

A run scores the newest version of a variant, and a variant can never be deleted. So all runs for an
agent share two variants, and each checks that its snapshot holds the versions that it saved.
"""

from __future__ import annotations

import itertools
import uuid

import attrs

from nexus import NexusClient
from nexus.errors import NexusError, NexusJobError
from nexus.gitops._changes import Progress, counted
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._stamps import FOLDER_VARIANT, LIVE_VARIANT
from nexus.models import PromptEvalRun, PromptVariantVersion

UNITS_PER_DOLLAR = 10_000
_LONGEST_RUN = 30 * 60


@attrs.frozen
class Sides:
    """The two versions that a run compares."""

    live: PromptVariantVersion
    folder: PromptVariantVersion


def save_prompts(client: NexusClient, agent_id: str, live: str, folder: str) -> Sides:
    """Save each prompt in its variant, which publishes nothing."""
    variants = client.prompt_variants

    def save(prefix: str, prompt: str) -> PromptVariantVersion:
        numbered = (f"{prefix} {number}" for number in itertools.count(2))
        name = next(one for one in itertools.chain([prefix], numbered) if one not in archived)
        variant = by_name.get(name) or variants.create(agent_id, name=name)
        return variants.save_version(agent_id, variant.id, prompt=prompt)

    with trying_to("save the two prompts as variants"):
        by_name = {one.name.lower(): one for one in variants.list(agent_id, include_archived=True)}
        archived = {name for name, one in by_name.items() if one.status == "ARCHIVED"}
        return Sides(save(LIVE_VARIANT, live), save(FOLDER_VARIANT, folder))


def run_to_end(
    client: NexusClient,
    agent_id: str,
    sides: Sides,
    conversation_ids: list[str],
    budget: float,
    report: Progress,
) -> PromptEvalRun:
    """Start a run, and return it once it has completed. Whatever ends the wait aborts the run."""
    runs, variants = client.prompt_eval_runs, [sides.live.variant_id, sides.folder.variant_id]
    with trying_to("preview the run"):
        preview = runs.preview(
            conversation_ids=conversation_ids, variants=variants, baseline=variants[0]
        )
    # If the response to `create` is lost, the run can still be found by its name.
    name, run_id = f"nexus-gitops {uuid.uuid4()}", None
    try:
        with trying_to("start the run"):
            started = runs.create(
                conversation_ids=conversation_ids,
                variants=variants,
                baseline=variants[0],
                name=name,
                budget_cap_usd_ten_thousandths=round(budget * UNITS_PER_DOLLAR),
            )
        run_id = started.run.id
        if warnings := [one for one in started.warnings if one not in preview.warnings]:
            raise GitOpsError(f"The service did not queue run {run_id}: {' '.join(warnings)}")
        if {one.version_id for one in started.run.candidates} != {sides.live.id, sides.folder.id}:
            raise GitOpsError(
                f"Run {run_id} did not get the prompts that were saved for it. Another evaluation "
                "of this agent started at the same time. Try again."
            )
        report(f"Started run {run_id} on {counted(len(conversation_ids), 'conversation')}")
        with trying_to(f"wait for run {run_id}"):
            return runs.wait(run_id, timeout=_LONGEST_RUN, interval=0.25, max_interval=10)
    except NexusJobError as error:  # the run has ended by itself
        if error.last.abort_reason == "BUDGET_CAP":
            raise GitOpsError(
                f"Run {run_id} spent its budget of ${budget:g} before every case was judged. "
                "Raise it with `--budget` (`budget=` in Python)."
            ) from error
        raise
    except BaseException as error:
        _abort(client, agent_id, run_id, name, error)
        raise


def _abort(
    client: NexusClient, agent_id: str, run_id: str | None, name: str, cause: BaseException
) -> None:
    """Stop a run from spending more, and note on `cause` how that went."""
    runs = client.prompt_eval_runs
    try:
        if run_id is None:
            run_id = next(
                (one.id for one in runs.list(agent_id=agent_id) if one.name == name), None
            )
        if run_id is not None:
            runs.abort(run_id)
            cause.add_note(f"Run {run_id} was aborted.")
    except NexusError as error:
        cause.add_note(f"Run {run_id or name} could not be aborted, and may go on: {error}")
