"""The cases of a run, as golden conversations: those of `golden.toml`, or those that people made.

Making a conversation takes five requests, and one of them is billed. Its description has the hash
of its case, so a later run finds it, and goes on from the step that it had reached.
"""

from __future__ import annotations

from pathlib import Path

import attrs

from nexus import NexusClient
from nexus.gitops._changes import Progress, counted, show
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._parallel import for_each
from nexus.gitops._stamps import CASE_PREFIX, case_description
from nexus.gitops._toml import Table, check_table, entries
from nexus.models import GoldenConversation, GoldenConversationDetail

_TYPES = {"question": str, "answer": str}
_LONGEST_TITLE = 80


@attrs.frozen
class Case:
    """One table of `[[cases]]`."""

    question: str
    answer: str


def parse_cases(table: Table, path: Path) -> list[Case]:
    """The cases in the table of `golden.toml`. Raises `GitOpsError` for a bad one."""
    check_table(table, {"cases": object}, path)
    cases: dict[str, Case] = {}
    for entry, where in entries(table.get("cases", []), "cases", "question", path):
        check_table(entry, _TYPES, where, not_blank=_TYPES)
        if missing := [key for key in _TYPES if key not in entry]:
            raise GitOpsError(f"{where} has no {missing[0]}.")
        case = Case(entry["question"].strip(), entry["answer"].strip())
        if cases.setdefault(case.question, case) != case:
            raise GitOpsError(f"{where}: an earlier entry has this question, with another answer.")
    return list(cases.values())


def find_cases_of_people(client: NexusClient, agent_id: str, deployment: str | None) -> list[str]:
    """The ids of the ready conversations that no run made."""
    return [
        one.id
        for one in _list(client, agent_id)
        if one.status == "READY"
        and CASE_PREFIX not in (one.description or "")
        and deployment in (None, one.deployment_id)
    ]


def make_cases(
    client: NexusClient, agent_id: str, deployment: str | None, cases: list[Case], report: Progress
) -> list[str]:
    """The id of a ready conversation for each case. Only what is missing is made."""
    deployment_id = _choose_deployment(client, agent_id, deployment)
    existing = [
        one
        for one in _list(client, agent_id)
        if one.deployment_id == deployment_id and one.status != "ARCHIVED"
    ]
    existing.sort(key=lambda one: one.status != "READY")
    conversations = client.golden_conversations

    def make(case: Case) -> str:
        description = case_description(case.question, case.answer)
        with trying_to(f"make the case {show(case.question)}"):
            for candidate in (one for one in existing if description in (one.description or "")):
                if _can_become(detail := conversations.get(candidate.id), case):
                    return _finish(client, detail, case)
            new = conversations.create(
                agent_id=agent_id,
                deployment_id=deployment_id,
                title=" ".join(case.question.split())[:_LONGEST_TITLE],
                description=description,
            )
            return _finish(client, conversations.get(new.id), case)

    report(f"Preparing {counted(len(cases), 'case')}")
    return list(for_each(cases, make).values())


def _list(client: NexusClient, agent_id: str) -> list[GoldenConversation]:
    with trying_to("list golden conversations, which needs the feature PROMPT_EVAL"):
        return client.golden_conversations.list(agent_id=agent_id)


def _choose_deployment(client: NexusClient, agent_id: str, wanted: str | None) -> str:
    with trying_to("list the deployments"):
        own = {
            one.id: one for one in client.deployments.list(limit=100) if one.agent_id == agent_id
        }
    if wanted in own or (wanted is None and len(own) == 1):
        return wanted or next(iter(own))
    if not own:
        raise GitOpsError(f"Agent {agent_id} has no deployment, and its cases need one.")
    choices = ", ".join(f"{one.id} ({one.name})" for one in own.values())
    problem = f"has no deployment {wanted}" if wanted else "has several deployments"
    raise GitOpsError(
        f"Agent {agent_id} {problem}. Choose one with `--deployment` (`deployment=` in Python): "
        f"{choices}."
    )


def _can_become(conversation: GoldenConversationDetail, case: Case) -> bool:
    """Whether it is the case or a step towards it. People, or a second run, can add turns."""
    turns = conversation.turns
    if [turn.role for turn in turns] != ["USER", "AGENT"][: len(turns)]:
        return False
    return not turns or turns[0].content.strip() == case.question


def _finish(client: NexusClient, conversation: GoldenConversationDetail, case: Case) -> str:
    conversations, turns = client.golden_conversations, conversation.turns
    if not turns:
        conversations.add_user_turn(conversation.id, text=case.question)
    if len(turns) < 2:
        if not conversation.has_pending_candidate:
            conversations.generate(conversation.id)  # billed, but `accept` needs it
        answer = conversations.accept(conversation.id, content=case.answer)
    else:
        answer = turns[1]
    # The file decides, even if someone has edited the conversation in the dashboard.
    if answer.content.strip() != case.answer:
        conversations.set_turn_content(conversation.id, answer.index, content=case.answer)
    if not answer.is_checkpoint:
        conversations.set_checkpoint(conversation.id, answer.index, is_checkpoint=True)
    if conversation.status != "READY":
        conversations.ready(conversation.id)
    return conversation.id
