"""The steps of an evaluation. All that can fail for free comes before the first cost."""

from __future__ import annotations

import math
import os
from uuid import UUID

from nexus import NexusClient
from nexus.gitops._changes import Progress, one_line
from nexus.gitops._errors import GitOpsError
from nexus.gitops._eval.cases import find_cases_of_people, make_cases, parse_cases
from nexus.gitops._eval.report import EvalReport
from nexus.gitops._eval.run import UNITS_PER_DOLLAR, run_to_end, save_prompts
from nexus.gitops._eval.verdicts import with_verdicts
from nexus.gitops._files import CASES_FILE, PROMPT_FILE, Ignored
from nexus.gitops._folder import read_folder
from nexus.gitops._kinds.prompt import compare_prompt
from nexus.gitops._plan import Comparison


def evaluate(
    client: NexusClient,
    folder: str | os.PathLike[str],
    agent_id: str | UUID,
    *,
    budget: float = 5,
    allow: int = 0,
    deployment: str | UUID | None = None,
    ignored: Ignored | None = None,
    progress: Progress = lambda line: None,
) -> EvalReport:
    """Score the folder's prompt and the live one on the same cases. The live agent does not change.

    This costs money, and the agent's tools really run, under a prompt that nobody may have reviewed
    yet. So use a staging agent.

    Args:
        client: A sync client.
        folder: As for `plan`. Its cases are in `golden.toml`. Without that file, they are the
            agent's ready golden conversations that people made.
        agent_id: An agent that has a live prompt.
        budget: The dollars that the run may cost. Making a new case is billed besides.
        allow: How many regressions still pass.
        deployment: The one that the cases belong to. It is needed only if the agent has several.
        ignored: As for `plan`.
        progress: Gets a line of text before each long wait.

    Raises:
        GitOpsError: A file cannot be used, or not every case was judged. The message says why.
        NexusError: A request failed, or the run failed or took more than 30 minutes.
    """
    if not 1 / UNITS_PER_DOLLAR <= budget < math.inf:
        raise ValueError(f"budget must be a number of dollars, from 0.0001, not {budget!r}")
    if not isinstance(allow, int) or allow < 0:
        raise ValueError(f"allow must be a whole number, from 0, not {allow!r}")
    deployment_id = str(deployment or "").strip() or None

    def report(line: str) -> None:
        progress(one_line(line))

    wanted = read_folder(folder, ignored, with_cases=True)
    path = wanted.location / CASES_FILE
    cases = None if wanted.cases is None else parse_cases(wanted.cases, path)
    compared = Comparison(client, wanted, agent_id, known={})
    agent_id, live_prompt = compared.agent_id, compared.live_prompt.text
    untested = [change for change in compared.changes if change.kind != "prompt"]
    result = EvalReport(allow=allow, untested=untested)
    # The collection's line cannot be tested before the agent has documents.
    has_documents = bool(wanted.documents and compared.live_documents.documents)
    prompt = compare_prompt(
        wanted.prompt, wanted.location / PROMPT_FILE, compared.live_prompt, has_documents, []
    )
    if not (compared.prompt.is_new and prompt.is_new):
        return result
    if not live_prompt:
        raise GitOpsError(f"Agent {agent_id} has no live prompt to compare with. Apply one first.")

    if cases is None:
        conversation_ids = find_cases_of_people(client, agent_id, deployment_id)
    elif cases:
        conversation_ids = make_cases(client, agent_id, deployment_id, cases, report)
    else:
        conversation_ids = []
    if not conversation_ids:
        raise GitOpsError(f"There are no cases to test the prompt on. Add [[cases]] to {path}.")
    sides = save_prompts(client, agent_id, live_prompt, compared.prompt.text)
    run = run_to_end(client, agent_id, sides, conversation_ids, budget, report)
    return with_verdicts(client, run, sides, result)
