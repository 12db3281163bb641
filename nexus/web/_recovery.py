"""How any worker picks up, waits for or stops a turn that another worker began.

Nobody can tell a dead worker from a busy one while a turn runs, and nobody needs to. A request that
finds an open turn, which its own worker is not recording, asks Nexus and records the turn too.
"""

from __future__ import annotations

import contextlib
import math
import time
from functools import partial
from typing import Final

from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.flow.steps import Flow, Sleep
from nexus._core.http.fetch import open_stream
from nexus._core.log import logger
from nexus.errors import NexusError, NexusNotFoundError
from nexus.models import ChatTurnStatus
from nexus.web._context import ChatContext
from nexus.web._live import LiveTurn
from nexus.web._recording import (
    attach,
    finish_turn,
    insist_on_stop,
    poll_delays,
    record_turn,
    send_stop,
)
from nexus.web._state import OpenTurn, StoredChat
from nexus.web._steps import Spawn
from nexus.web._transcript import CUT

SILENT_WAIT_SECONDS: Final = 1.5
"""How long a request waits for another request's message before it must respond."""

# How long Nexus may take to show a turn after it was sent, or after its response headers.
_SETTLING_SECONDS: Final = 3.0


def catch_up(context: ChatContext, chat: StoredChat) -> Flow[StoredChat]:
    """Bring a chat up to date with Nexus, and return it.

    If its turn is still open afterwards, it is on its way to Nexus, or this worker is recording it.
    """
    turn = chat.turn
    if turn is None or context.worker.live.get(turn):
        return chat
    if turn.is_being_sent and (turn.stage == "preparing" or _is_settling(turn)):
        return chat
    try:
        if turn.stage == "preparing" or not (yield from _rejoin(context, chat, turn)):
            yield from _give_up(context, chat, turn)
    except NexusError:
        if not turn.is_overdue():
            raise
        yield from finish_turn(context, LiveTurn(chat), "stopped")
    return (yield from context.load())


def recording_of(context: ChatContext, chat: StoredChat) -> LiveTurn | None:
    """The chat's open turn, if this worker is reading it from Nexus."""
    live = chat.turn and context.worker.live.get(chat.turn)
    return live if live and live.reader else None


def wait_for_start(
    context: ChatContext, chat: StoredChat, timeout: float = math.inf
) -> Flow[LiveTurn | StoredChat]:
    """The chat's turn once this worker records it, or else the chat once no turn is open.

    After `timeout` seconds, the result is the chat with its turn still open.
    """
    deadline, delays = time.monotonic() + timeout, poll_delays()
    while True:
        chat = yield from catch_up(context, chat)
        if live := recording_of(context, chat):
            return live
        if chat.turn is None or (remaining := deadline - time.monotonic()) <= 0:
            return chat
        yield Sleep(min(next(delays), remaining))
        chat = yield from context.load()


def stop_turn(context: ChatContext, chat: StoredChat) -> Flow[tuple[bool, str | None]]:
    """Stop the open turn. Return whether there was one, and Nexus's id for it if that is known."""
    if chat.turn and not chat.turn.is_being_sent:
        chat = yield from catch_up(context, chat)
    if chat.turn is None:
        return False, None
    if live := recording_of(context, chat):
        if (yield from send_stop(context, live)):
            yield from promise_stop(context, chat)
            return True, live.nexus_turn_id
        if live.nexus_turn_id is not None:  # Nexus knows the turn, so it has just ended
            return False, None
    return (yield from promise_stop(context, chat)), None


def promise_stop(context: ChatContext, chat: StoredChat) -> Flow[bool]:
    """Note a stop in the store and see it through, unless the turn has ended meanwhile."""
    stopping = yield from context.change_turn(chat, StoredChat.stopping)
    if stopping:
        yield Spawn(see_stop_through(context, stopping))
    return stopping is not None


def see_stop_through(context: ChatContext, chat: StoredChat) -> Flow[None]:
    """Make sure that Nexus hears of a stop that is in the store, and that its deadline is kept."""
    assert chat.turn is not None
    try:
        live = yield from wait_for_start(context, chat)
    except NexusError as error:
        logger.warning("A chat turn could not be stopped: %s", error)
        return
    if isinstance(live, LiveTurn) and live.turn.id == chat.turn.id:
        live.stop_deadline = live.stop_deadline or chat.turn.stop_deadline
        yield from insist_on_stop(context, live)


def find_turn(
    context: ChatContext, access: RefreshingChatAccess, turn: OpenTurn
) -> Flow[ChatTurnStatus | None]:
    """The status of `turn`, or `None` if Nexus does not have it."""
    with contextlib.suppress(NexusNotFoundError):
        status = yield from context.status(access)
        if status.turn_id not in (None, turn.previous_turn_id):
            return status
    return None


def _rejoin(context: ChatContext, chat: StoredChat, turn: OpenTurn) -> Flow[bool]:
    """Record a turn from its start, and return whether Nexus has it."""
    try:
        access = yield from context.access(turn.chat_id)
        if (status := (yield from find_turn(context, access, turn))) is None:
            return False
        response = yield from context.ask(access.perform(open_stream, access.resume_call(None)))
    except NexusNotFoundError:
        return False

    with contextlib.ExitStack() as unless_recorded:
        unless_recorded.callback(response.close)
        # Nexus streams its newest turn. The next message is sent only after this turn is stored,
        # so if the turn is still open now, the stream is the right one.
        accepted = partial(StoredChat.accepted, chat_id=access.chat_id)
        if (running := (yield from context.change_turn(chat, accepted))) is None:
            return True
        live = LiveTurn(running)
        live.reported_turn_id = status.turn_id
        attach(live, access, response)
        if not (yield from context.worker.live.add(live)):
            return True
        unless_recorded.callback(context.worker.live.remove, live)
        if status.running and not turn.is_overdue():
            yield Spawn(record_turn(context, live))
            unless_recorded.pop_all()
            return True
        yield from record_turn(context, live)  # it ends at once, so this request gets the answer

    left_open = (yield from context.load()).turn
    if left_open and left_open.id == turn.id:
        raise NexusError("The last answer of the chat could not be fetched and stored.")
    return True


def _give_up(context: ChatContext, chat: StoredChat, turn: OpenTurn) -> Flow[None]:
    """Close a turn that Nexus does not have, unless it may still turn up there."""
    if turn.stage != "running" or turn.adopted:
        if not turn.is_being_sent:
            yield from context.save(chat, chat.released())  # fails if the lease was just renewed
    elif not _is_settling(turn):
        is_stopped = turn.stop_deadline is not None
        yield from finish_turn(
            context, LiveTurn(chat), "stopped" if is_stopped else "failed", [CUT]
        )


def _is_settling(turn: OpenTurn) -> bool:
    return time.time() < turn.since + _SETTLING_SECONDS
