"""The states of a chat, and the events that change what is stored about it.

    idle        No turn is open.
    preparing   A message is claimed, and Nexus certainly does not have it.
    sending     The request is on its way. Only Nexus knows whether it has arrived.
    running     Nexus has the message, and it is in the history for good.

Before `running`, the message is only in the turn, so a refusal leaves the history as it was. The
worker that sends it renews a lease meanwhile, which tells the others that it is still alive.

Each event is a pure function from one `StoredChat` to the next. The store uses optimistic locking,
so a worker that loses a race applies its event again, to the chat as the winner left it. An event
that the table does not list for that state changes nothing.
"""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, Final, Literal, ParamSpec, TypeAlias

from attrs import evolve

from nexus.web._store.records import LEASE_SECONDS, OpenTurn, StoredChat, StoredMessage
from nexus.web._turn.cursor import Conversation, InboxCursor

P = ParamSpec("P")
State: TypeAlias = Literal["idle", "preparing", "sending", "running"]
_Event: TypeAlias = Callable[Concatenate[StoredChat, P], StoredChat]

TRANSITIONS: Final[dict[State, dict[str, State]]] = {
    "idle": {
        "claim": "preparing",
        "adopt_turn": "running",
        "append_replies": "idle",
    },
    "preparing": {
        "send": "sending",
        "release": "idle",
        "set_lease": "preparing",
        "stop": "preparing",
    },
    "sending": {
        "accept": "running",
        "send": "sending",  # again, to a new conversation
        "finish": "idle",  # stopped just in time
        "release": "idle",
        "set_lease": "sending",
        "stop": "sending",
    },
    "running": {
        "finish": "idle",
        "forget": "idle",
        "stop": "running",
    },
}

STOP_SECONDS: Final = 29.0
"""How long a stopped turn may go on. With the watchdog's interval, that makes 30 seconds."""

_TITLE_LENGTH: Final = 80


def _event(change: _Event[P]) -> _Event[P]:
    """Apply `change` only where the table has it, and move to the state that the table gives."""

    @functools.wraps(change)
    def event(chat: StoredChat, /, *arguments: P.args, **keywords: P.kwargs) -> StoredChat:
        state = TRANSITIONS[chat.turn.stage if chat.turn else "idle"].get(change.__name__)
        if state is None:
            return chat
        chat = change(chat, *arguments, **keywords)
        return evolve(chat, turn=None) if state == "idle" else _with_turn(chat, stage=state)

    return event


@_event
def claim(chat: StoredChat, turn: OpenTurn) -> StoredChat:
    """A turn opens. A new chat is listed from now on, so that a reloaded page finds it."""
    if chat.updated_at is None and turn.question:
        return evolve(chat, turn=turn, title=_title(turn.question), updated_at=now())
    return evolve(chat, turn=turn)


@_event
def adopt_turn(chat: StoredChat) -> StoredChat:
    """The turn that an adopted chat had last opens, so that it can be replayed or stopped."""
    return evolve(chat, turn=OpenTurn(chat_id=chat.chat_id, adopted=True))


@_event
def set_lease(chat: StoredChat, seconds: float = LEASE_SECONDS) -> StoredChat:
    """The sending worker says how long the others should leave the turn to it."""
    return _with_turn(chat, lease_end=time.time() + seconds)


@_event
def send(
    chat: StoredChat, chat_id: str, previous_turn_id: str | None, fingerprint: str
) -> StoredChat:
    """The message is about to leave. This is all that another worker needs to find its turn."""
    return _with_turn(
        chat,
        since=time.time(),
        chat_id=chat_id,
        previous_turn_id=previous_turn_id,
        fingerprint=fingerprint,
    )


@_event
def accept(chat: StoredChat) -> StoredChat:
    """Nexus has the message."""
    turn, chat = _turn(chat), _with_turn(_with_question(chat), since=time.time())
    if turn.discarded or turn.chat_id is None or turn.chat_id == chat.chat_id:
        return chat
    cursor = InboxCursor.of(chat)
    cursor.conversations.append(Conversation(turn.chat_id, start=turn.position))
    return evolve(chat, chat_id=turn.chat_id, inbox_cursor=cursor.to_json())


@_event
def stop(chat: StoredChat) -> StoredChat:
    """A stop is accepted. A second stop does not move the deadline."""
    turn = _turn(chat)
    if turn.stop_deadline is not None:
        return chat
    is_early = turn.stage != "running"
    return _with_turn(chat, stop_deadline=time.time() + STOP_SECONDS, stopped_early=is_early)


@_event
def finish(
    chat: StoredChat, answer: StoredMessage, replay: bytes, nexus_turn_id: str | None
) -> StoredChat:
    """The answer is stored. If the turn was stopped before it was sent, so is its question."""
    turn = _turn(chat)
    if turn.discarded:
        return _without_claim(chat)
    if turn.stage == "running":
        cursor = InboxCursor.of(chat)
        is_unanswered = _is_no_answer(answer)
        if is_unanswered or cursor.conversations[-1].turns:
            cursor.conversations[-1].add_turn(turn.fingerprint, is_unanswered)
            chat = evolve(chat, inbox_cursor=cursor.to_json())
    else:
        chat = _with_question(chat)
    return evolve(_appended(chat, [answer]), last_turn_id=nexus_turn_id, replay=replay)


@_event
def release(chat: StoredChat) -> StoredChat:
    """The message never reached Nexus, so the chat is as it was before the claim."""
    return _without_claim(chat)


@_event
def forget(chat: StoredChat) -> StoredChat:
    """Nexus has nothing of an adopted turn."""
    return _without_claim(chat)


@_event
def append_replies(
    chat: StoredChat, replies: Sequence[StoredMessage], cursor: InboxCursor
) -> StoredChat:
    """The inbox was read up to `cursor`."""
    return evolve(_appended(chat, replies) if replies else chat, inbox_cursor=cursor.to_json())


def delete(chat: StoredChat) -> StoredChat:
    """In any state, all goes but what is needed to end an open turn exactly once."""
    remains = StoredChat(key=chat.key, was_deleted=chat.was_deleted, turn=chat.turn)
    if chat.turn is None:
        return remains
    return _with_turn(stop(remains), question=None, files=[], discarded=True)


def now() -> int:
    """The time as `updated_at` has it."""
    return time.time_ns() // 1000


def _turn(chat: StoredChat) -> OpenTurn:
    assert chat.turn is not None
    return chat.turn


def _with_turn(chat: StoredChat, **changes: Any) -> StoredChat:
    return evolve(chat, turn=evolve(_turn(chat), **changes))


def _without_claim(chat: StoredChat) -> StoredChat:
    if chat.message_count or chat.chat_id:
        return chat
    return StoredChat(key=chat.key, was_deleted=chat.was_deleted)


def _with_question(chat: StoredChat) -> StoredChat:
    """The turn's question takes its place in the history. An edit drops all that followed."""
    question, position = _turn(chat).question, _turn(chat).position
    if question is None:
        return chat
    cursor = InboxCursor.of(chat)
    for conversation in cursor.conversations:
        conversation.start = min(conversation.start, position)
    keeps_title = chat.is_renamed or (position > 0 and chat.title)
    return evolve(
        _appended(evolve(chat, message_count=position), [question]),
        title=chat.title if keeps_title else _title(question),
        inbox_cursor=cursor.to_json() if cursor.conversations else None,
        replay=None,
    )


def _appended(chat: StoredChat, messages: Sequence[StoredMessage]) -> StoredChat:
    return evolve(
        chat,
        new_messages=(*chat.new_messages, *messages),
        message_count=chat.message_count + len(messages),
        updated_at=now(),
    )


def _is_no_answer(answer: StoredMessage) -> bool:
    """A turn that was handed off counts as completed if Nexus did not give the mode in time."""
    parts, outcome = answer.content["parts"], answer.content["metadata"]["outcome"]
    is_empty = all(part["type"] == "step-start" or part.get("text") == "" for part in parts)
    return is_empty and outcome in ("handed_off", "completed")


def _title(question: StoredMessage) -> str:
    return question.text.strip()[:_TITLE_LENGTH]
