"""One question in a chat of its own: reading its answer, now or after an interrupted run."""

from __future__ import annotations

import math
import time
from typing import TypeVar

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import ChatAccess
from nexus._core.chat.message import ChatMessage, TextPart
from nexus._core.flow.middleware import for_each
from nexus._core.flow.steps import Flow, Sleep
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus.errors import (
    NexusApiError,
    NexusError,
    NexusJobError,
    NexusRateLimitError,
    NexusServerError,
)
from nexus.models import ChatTurnStatus

T = TypeVar("T")

_TIME_TO_ARRIVE = 5  # seconds
_LONGEST_TURN = 3600  # seconds; a turn whose server crashed shows as running for ever


def read_answer(turn: chunks.ChunkReader) -> Flow[ChatMessage]:
    """Read `turn` to its end. Raises `NexusJobError` if it failed or was stopped."""
    turn.wants_text = True  # no chunk is needed, and text is the cheapest to skip
    yield from for_each(turn.feed(), lambda text: None)
    message = yield from turn.final_message()
    if message.finish_reason != "stop" and (yield from turn.was_stopped()):
        raise NexusJobError("The turn was stopped before its end.", last=message)
    return message


def has_content(message: ChatMessage) -> bool:
    """Whether there is more than white space and reasoning."""
    return bool(message.text.strip()) or any(not isinstance(p, TextPart) for p in message.parts)


def collect(
    config: Config, deployment_id: str, chat_id: str, sent_at: float
) -> Flow[ChatMessage | None]:
    """The answer to a question that an earlier run sent, or `None` if there will be none.

    It raises if that cannot be told now, because to ask again might pay twice.
    """
    age = max(time.time() - sent_at, 0)
    # The question may still be on its way, so a recent one is looked for again each second.
    for _ in range(math.ceil(_TIME_TO_ARRIVE - age)):
        if (found := (yield from _find(config, deployment_id, chat_id))) and found[1].turn_id:
            break
        yield Sleep(1)
    else:
        found = yield from _find(config, deployment_id, chat_id)
    if found is None:
        return None
    chat, status = found
    if status.outcome in ("failed", "stopped") or (status.running and age > _LONGEST_TURN):
        return None
    try:
        message = yield from read_answer((yield from chunks.resume(chat, None, None)))
        if has_content(message):
            return message
    except NexusJobError:
        return None
    except NexusError as error:
        if status.running or isinstance(error, NexusRateLimitError | NexusServerError):
            raise
    return (yield from _unless_refused(_from_history(chat)))


def _find(
    config: Config, deployment_id: str, chat_id: str
) -> Flow[tuple[ChatAccess, ChatTurnStatus] | None]:
    """A chat and its status, or `None` if it was closed or no message has reached it."""
    opening = conversation.begin(config, deployment_id, {"chat_id": chat_id})
    if (chat := (yield from _unless_refused(opening))) is None:
        return None
    status = yield from _unless_refused(chat.status())
    return (chat, status) if isinstance(status, ChatTurnStatus) else None


def _from_history(chat: ChatAccess) -> Flow[ChatMessage | None]:
    """The answer's text, for a turn whose stream the server has dropped."""
    call, _ = conversation.history_call(chat, None, None)
    page = yield from fetch(chat.config, call)
    messages = getattr(page, "messages", None) or ()
    texts = [m.text for m in messages if getattr(m, "role", None) == "assistant" and m.text]
    message = ChatMessage(parts=[TextPart(type="text", text=t, state="done") for t in texts])
    return message if has_content(message) else None


def _unless_refused(flow: Flow[T]) -> Flow[T | None]:
    """The result of `flow`, or `None` if the server refuses it and would do so again."""
    try:
        return (yield from flow)
    except NexusApiError as error:
        if error.status // 100 != 4 or error.status in (408, 429):
            raise
        return None
