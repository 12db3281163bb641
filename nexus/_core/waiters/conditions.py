"""When each waiter stops. The generated waiters find these by name: `<resource>_<method>`.

A verdict gives whether the job is done, and raises `NexusJobError` if it has failed. A state that
it does not know is neither, so the wait goes on. No verdict trusts a field to have its type.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, get_args

from nexus import models
from nexus._core.flow.steps import Flow
from nexus._core.waiters.polling import Poll
from nexus.errors import NexusJobError, NexusTimeoutError

if TYPE_CHECKING:
    from nexus.models import (
        DocumentDetail,
        EmulatorSessionDetail,
        PromptAssistantThreadResponse,
        PromptAssistantWaitUntil,
        WaitForThreadResult,
    )


def _by_status(job: str, done: list[str], failed: list[str]) -> Callable[[Any], bool]:
    """The verdict of a job that its status decides. `job` names it, from the state's fields."""

    def verdict(state: Any) -> bool:
        if state.status in failed:
            _fail(f"{job.format(state)} ended as {state.status}", state)
        return state.status in done

    return verdict


def _fail(what: str, state: Any) -> NoReturn:
    reasons = (
        getattr(state, "error_message", None),
        getattr(state, "abort_reason", None),
        getattr(getattr(state, "error", None), "message", None),
    )
    raise NexusJobError(": ".join([what, *(str(r) for r in reasons if r)]), last=state)


channels_wait_for_test_send = _by_status(
    "Message {0.message_sid}", ["delivered", "read"], ["failed", "undelivered"]
)
prompt_eval_runs_wait = _by_status("Run {0.id}", ["COMPLETED"], ["FAILED", "ABORTED"])
workflow_executions_wait = _by_status(
    "Execution {0.execution_id}", ["COMPLETED"], ["FAILED", "CANCELLED"]
)
workflows_wait_for_node = _by_status("Node {0.node_id}", ["COMPLETED"], ["FAILED"])

# A phase of an evaluation that breaks down can fall back to the status that it started from.
evaluations_wait_for_execution = _by_status(
    "Evaluation {0.id}", ["EXECUTED", "JUDGING", "COMPLETED"], ["FAILED", "DRAFT"]
)
evaluations_wait_for_judging = _by_status(
    "The judging of evaluation {0.id}", ["COMPLETED"], ["FAILED", "EXECUTED"]
)


def credentials_wait_for_connection(handshake: Any) -> bool:
    """As in the official SDK, a handshake is handed over however it ends."""
    return handshake.status in ("COMPLETED", "FAILED", "EXPIRED")


tool_connection_wait_for_connection = credentials_wait_for_connection


def documents_wait(document: DocumentDetail) -> bool:
    """A folder can be `READY` while its children are not."""
    which = f"{document.id} ({document.name!r})"
    if document.status == "ERROR":
        _fail(f"Document {which} ended as ERROR", document)
    if document.error_children:
        _fail(f"{document.error_children} of the documents in folder {which} failed", document)
    if document.status != "READY" or document.pending_children or document.processing_children:
        return False
    if document.type == "WEBSITE_FOLDER" and document.total_children == 0:
        _fail(f"Crawl {which} found no page", document)
    return True


def emulator_wait_for_reply(session: EmulatorSessionDetail) -> bool:
    """A turn that uses tools has an `AI` message for each of them before its answer."""
    for message in reversed(_items(session.messages)):
        kind = getattr(message, "type", None)
        if kind in ("USER", "HUMAN"):
            return False
        if kind == "AI" and not message.has_tool_calls:
            return True
    return False


def prompt_assistant_wait_for_thread(
    poll: Poll[PromptAssistantThreadResponse],
    *,
    until: PromptAssistantWaitUntil,
    after_message_count: int | None,
) -> Flow[WaitForThreadResult]:
    """As in the official SDK, running out of time is an outcome, once a thread has been seen."""
    if until not in (allowed := get_args(models.PromptAssistantWaitUntil)):
        raise ValueError(f"until must be {' or '.join(map(repr, allowed))}, not {until!r}")

    def outcome(thread: PromptAssistantThreadResponse) -> Any:
        if thread.status in ("completed", "failed", "cancelled"):
            return "terminal"
        if thread.status == "generating":
            return "generating" if until == "assistant-reply" else None
        if after_message_count is None:
            return None
        after_the_turn = _items(thread.messages)[after_message_count + 1 :]
        last_role = getattr(after_the_turn[-1], "role", None) if after_the_turn else None
        return "assistant-replied" if last_role == "assistant" else None

    started = time.monotonic()
    try:
        thread = yield from poll.until(lambda thread: outcome(thread) is not None)
        ending = outcome(thread)
    except NexusTimeoutError as error:
        if error.last is None:
            raise
        thread, ending = error.last, "timed-out"
    waited_ms = round((time.monotonic() - started) * 1000)
    return models.WaitForThreadResult(thread=thread, outcome=ending, waited_ms=waited_ms)


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
