"""Reads a running turn from Nexus to its end, and stores the answer.

Recording does not depend on any browser. Several workers may record the same turn. All of them end
their streams alike, but only the first stores the answer and runs `after_turn`.
"""

from __future__ import annotations

import contextlib
import time
import zlib
from collections.abc import Iterator, Sequence
from functools import partial

from nexus._core.chat.access import RefreshingChatAccess, turns_differ
from nexus._core.chat.message import ChatMessage
from nexus._core.flow.steps import Flow, Response, Sleep
from nexus._core.log import logger
from nexus.errors import NexusApiError, NexusConnectionError, NexusError, NexusNotFoundError
from nexus.models import ChatStopResult, ChatTurnOutcome
from nexus.web._context import ChatContext
from nexus.web._hooks import FinishedTurn
from nexus.web._live import TICK_SECONDS, LiveTurn
from nexus.web._state import StoredChat, StoredMessage
from nexus.web._steps import Invoke, Relay, Spawn
from nexus.web._transcript import CUT, DONE, Chunk, Transcriber, answer_of, ending


def poll_delays() -> Iterator[float]:
    """The waits of a loop that polls for something which usually happens soon."""
    delay = 0.05
    while True:
        yield delay
        delay = min(delay * 1.5, 1.0)


def attach(live: LiveTurn, access: RefreshingChatAccess, response: Response) -> None:
    """Give a live turn its stream from Nexus, which must start at the turn's first frame."""
    live.reader = Transcriber(access, response, needs_start=live.turn.adopted)
    if live.turn.stop_deadline is not None:  # even an overdue turn gets time to read what it said
        live.stop_deadline = max(live.turn.stop_deadline, time.time() + TICK_SECONDS)


def record_turn(context: ChatContext, live: LiveTurn) -> Flow[None]:
    """Broadcast the turn, and store it. If Nexus is lost, the turn stays open for a later try."""
    reader = live.reader
    assert reader is not None
    try:
        if live.stop_deadline is not None:
            yield Spawn(insist_on_stop(context, live))
        try:
            yield Relay(context.driver, reader.feed(), live.broadcast.write)
            outcome = yield from _outcome(context, live, reader)
        except NexusError as error:
            logger.error("A chat answer was cut short: %s", error)
            if reader.apparent_outcome is None:
                reader.held.append(CUT)
            if _may_be_fetched_later(error):
                context.worker.live.remove(live)
                live.broadcast.close(ending("failed", reader.held) + DONE)
                return
            outcome = "failed"
        yield from finish_turn(context, live, outcome, reader.held)
    finally:
        reader.close()
        context.worker.live.remove(live)
        if not live.broadcast.closed:  # such as when the worker is shutting down
            live.broadcast.close(ending("failed", [CUT]) + DONE)


def finish_turn(
    context: ChatContext, live: LiveTurn, outcome: ChatTurnOutcome, held: Sequence[Chunk] = ()
) -> Flow[None]:
    """Store the answer, run `after_turn` if no other worker has, and then end the stream."""
    so_far, _ = live.broadcast.after(0)
    last_events = ending(outcome, list(held))
    stream = so_far + last_events
    message, content = answer_of(stream)
    answered = partial(
        StoredChat.answered,
        answer=StoredMessage(content),
        replay=zlib.compress(stream + DONE, 1),
        turn_id=live.nexus_turn_id,
    )
    stored = None
    try:
        # Only an adopted turn can lack even a `start`, and then there is nothing to keep of it.
        change = answered if so_far else StoredChat.released
        stored = yield from context.change_turn(live.chat, change)
    except Exception:
        logger.exception("An answer could not be stored. The chat's next request will fetch it.")
    context.worker.live.remove(live)
    if stored and not live.turn.adopted:
        yield from _run_after_turn(context, live, message, outcome)
    live.broadcast.close(last_events + DONE)


def send_stop(context: ChatContext, live: LiveTurn) -> Flow[bool]:
    """Ask Nexus to stop a turn that is being recorded, and return whether it accepted."""
    assert live.reader is not None
    try:
        # With the turn's id, a request that arrives late cannot stop the next turn.
        result = yield from context.ask(live.reader.access.stop(live.nexus_turn_id))
    except NexusNotFoundError:
        return False
    if not isinstance(result, ChatStopResult):
        raise NexusError("The response to a stop does not say whether it was accepted.")
    if result.accepted:
        live.is_stop_sent = True
        live.reported_turn_id = result.turn_id
    return result.accepted


def insist_on_stop(context: ChatContext, live: LiveTurn) -> Flow[None]:
    """Deliver a stop that was promised. Nexus may not know the turn yet, or may be unreachable."""
    if live.is_stop_sent:
        return
    live.is_stop_sent = True
    for delay in poll_delays():
        try:
            if context.worker.live.get(live.turn) is not live or (
                yield from send_stop(context, live)
            ):
                return
        except NexusError as error:
            logger.warning("A chat turn could not be stopped yet: %s", error)
        yield Sleep(delay)


def _outcome(context: ChatContext, live: LiveTurn, reader: Transcriber) -> Flow[ChatTurnOutcome]:
    if reader.closed or live.turn.stopped_early:  # only the watchdog closes it
        return "stopped"
    apparent = reader.apparent_outcome
    if apparent in ("completed", "stopped"):
        return apparent

    reported = None
    with contextlib.suppress(NexusError):
        status = yield from context.status(reader.access)
        if not turns_differ(status.turn_id, live.nexus_turn_id):
            reported = status.outcome
    if reported == "stopped":
        return "stopped"
    if reported is None:  # Nexus's record can lag behind its frames, so consult our own
        turn = (yield from context.load()).turn
        if turn and turn.id == live.turn.id and turn.stop_deadline is not None:
            return "stopped"
    if not reader.has_frames:
        kind = NexusConnectionError if reported is None else NexusError
        raise kind("Nexus sent no frame of the turn.")
    return "failed" if "failed" in (apparent, reported) else "completed"


def _may_be_fetched_later(error: NexusError) -> bool:
    """Whether another try could get the rest. An unreadable frame or a 404 would come again."""
    is_gone = isinstance(error, NexusNotFoundError)
    return isinstance(error, NexusConnectionError | NexusApiError) and not is_gone


def _run_after_turn(
    context: ChatContext, live: LiveTurn, message: ChatMessage, outcome: ChatTurnOutcome
) -> Flow[None]:
    if (after_turn := context.worker.settings.after_turn) is None:
        return
    turn = FinishedTurn(
        user=context.user,
        id=context.page_id,
        deployment_id=context.identity.deployment_id,
        text=live.asked.question.text if live.asked.question else "",
        files=live.asked.files,
        chat_id=live.turn.chat_id or "",
        message=message,
        outcome=outcome,
    )
    try:
        yield Invoke(partial(after_turn, turn))
    except Exception:
        logger.exception("after_turn raised. The answer is stored all the same.")
