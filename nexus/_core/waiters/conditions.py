"""When each waiter stops. The generated waiters find these rules by name: `<resource>_<method>`.

A rule is a test of one state, or a flow that gets the `Poll` if the waiter needs more than that.
A test returns whether the job is done, and raises `NexusJobError` if it has failed. A status that
it does not know is neither, so the wait goes on. No rule relies on the type of a field.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, get_args

from nexus import models
from nexus._core.flow.middleware import for_each
from nexus._core.flow.steps import Flow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.paging.styles import BY_ENVELOPE, load_page
from nexus._core.paging.walk import Walk
from nexus._core.waiters.polling import Poll, fail
from nexus.errors import NexusJobError, NexusTimeoutError

_WEBSITE = "WEBSITE_FOLDER"
_LARGEST_PAGE = 100


def _by_status(job: str, done: list[str], failed: list[str]) -> Callable[[Any], bool]:
    """The test for a job whose status decides. `job` is a format that names it from its state."""

    def is_done(state: Any) -> bool:
        if state.status in failed:
            fail(f"{job.format(state)} ended as {state.status}", state)
        return state.status in done

    return is_done


channels_wait_for_test_send = _by_status(
    "Message {0.message_sid}", ["delivered", "read"], ["failed", "undelivered"]
)
prompt_eval_runs_wait = _by_status("Run {0.id}", ["COMPLETED"], ["FAILED", "ABORTED"])
workflow_executions_wait = _by_status(
    "Execution {0.execution_id}", ["COMPLETED"], ["FAILED", "CANCELLED"]
)
workflows_wait_for_node = _by_status(
    "Node {0.node_id}", ["COMPLETED"], ["ERROR", "FAILED", "CANCELLED", "SKIPPED"]
)

# When a phase of an evaluation breaks down, the status can go back to the one before that phase.
_is_executed = _by_status(
    "Evaluation {0.id}", ["EXECUTED", "JUDGING", "COMPLETED"], ["FAILED", "DRAFT"]
)
_is_judged = _by_status("The judging of evaluation {0.id}", ["COMPLETED"], ["FAILED", "EXECUTED"])


def documents_wait(poll: Poll[models.DocumentDetail]) -> Flow[models.DocumentDetail]:
    """Wait until the document, and every document inside it, is `READY`.

    A website's folder counts its pages in its own fields. A Google sheet's folder is `READY` as
    soon as it exists, and only its list of children shows how far the tabs are.
    """
    return poll.until(_is_ready, confirm=_children_are_ready)


def _is_ready(document: models.DocumentDetail) -> bool:
    which = f"{document.id} ({document.name!r})"
    if document.status == "ERROR":
        fail(f"Document {which} ended as ERROR", document)
    if document.error_children:
        fail(f"{document.error_children} of the documents in folder {which} failed", document)
    if document.status != "READY" or document.pending_children or document.processing_children:
        return False
    if document.type == _WEBSITE and document.total_children == 0:
        fail(f"Crawl {which} found no page", document)
    return True


def _children_are_ready(document: models.DocumentDetail, config: Config) -> Flow[bool]:
    if not document.is_folder or document.type == _WEBSITE:
        return True
    are_ready = True
    folder_ids = [document.id]
    for folder_id in folder_ids:  # The list grows as folders are found inside folders.
        for child in (yield from _children(folder_id, config)):
            if child.get("status") == "ERROR":
                which = f"{child.get('id')} ({child.get('name')!r})"
                fail(f"Document {which} in folder {folder_id} ended as ERROR", document)
            are_ready &= child.get("status") == "READY"
            if child.get("isFolder") and child.get("id") not in (None, *folder_ids):
                folder_ids.append(child["id"])
    return are_ready


def _children(folder_id: str, config: Config) -> Flow[list[dict[str, Any]]]:
    """The JSON of the documents that are directly inside a folder, from all pages."""
    path, query = {"document_id": folder_id}, {"limit": _LARGEST_PAGE}
    call: Call[Any] = Call("GET", "/documents/{documentId}/children", path, query)
    first = yield from load_page(config, call, BY_ENVELOPE)
    children = list(first.items)
    yield from for_each(Walk(config, first, Any).later_pages(), children.extend)
    return [child for child in children if isinstance(child, dict)]


def evaluations_wait_for_execution(
    poll: Poll[models.EvalSessionDetail], *, allow_failed_rows: bool
) -> Flow[models.EvalSessionDetail]:
    """Wait until the task has run on every row."""
    return _wait_for_rows(poll, _is_executed, ["failed_rows"], allow_failed_rows)


def evaluations_wait_for_judging(
    poll: Poll[models.EvalSessionDetail], *, allow_failed_rows: bool
) -> Flow[models.EvalSessionDetail]:
    """Wait until every row is scored. The mean leaves out failed rows, so it alone can mislead."""
    return _wait_for_rows(poll, _is_judged, ["failed_rows", "judge_failed_rows"], allow_failed_rows)


def _wait_for_rows(
    poll: Poll[models.EvalSessionDetail],
    is_done: Callable[[Any], bool],
    counters: list[str],
    allow_failed_rows: bool,
) -> Flow[models.EvalSessionDetail]:
    if not isinstance(allow_failed_rows, bool):
        raise TypeError(f"allow_failed_rows must be True or False, not {allow_failed_rows!r}")
    evaluation = yield from poll.until(is_done)
    failures = [f"{name}={count}" for name in counters if (count := getattr(evaluation, name))]
    if failures and not allow_failed_rows:
        raise NexusJobError(
            f"Evaluation {evaluation.id} ended with {' and '.join(failures)}, of "
            f"{evaluation.dataset_row_count} rows. `get_results` has each row's error. "
            "Pass allow_failed_rows=True to accept a partial result.",
            last=evaluation,
        )
    return evaluation


def credentials_wait_for_connection(handshake: Any) -> bool:
    """As in the official SDK, a handshake is returned however it ends."""
    return handshake.status in ("COMPLETED", "FAILED", "EXPIRED")


tool_connection_wait_for_connection = credentials_wait_for_connection


def emulator_wait_for_reply(session: models.EmulatorSessionDetail) -> bool:
    """A turn that uses tools has an `AI` message for each of them before its answer."""
    for message in reversed(_items(session.messages)):
        kind = getattr(message, "type", None)
        if kind in ("USER", "HUMAN"):
            return False
        if kind == "AI" and not message.has_tool_calls:
            return True
    return False


def prompt_assistant_wait_for_thread(
    poll: Poll[models.PromptAssistantThreadResponse],
    *,
    until: models.PromptAssistantWaitUntil,
    after_message_count: int | None,
) -> Flow[models.WaitForThreadResult]:
    """As in the official SDK, a timeout is an outcome and not an error, if any poll succeeded."""
    if until not in (allowed := get_args(models.PromptAssistantWaitUntil)):
        raise ValueError(f"until must be {' or '.join(map(repr, allowed))}, not {until!r}")

    def outcome(thread: models.PromptAssistantThreadResponse) -> Any:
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
