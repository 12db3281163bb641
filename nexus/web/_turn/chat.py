"""What a request does to a chat: send a message, catch up, stop, rate, rename or delete.

Any worker can serve any request. One that finds a turn open, and is not recording it, rejoins it.
"""

from __future__ import annotations

import math
import time
import zlib
from functools import partial
from typing import Any, Final

from attrs import evolve

from nexus._core.log import logger
from nexus.errors import NexusError
from nexus.web._hooks import Feedback
from nexus.web._http import Refusal
from nexus.web._runtime import poll_delays
from nexus.web._store.base import TooLargeError
from nexus.web._store.records import OpenTurn, StoredChat, StoredMessage
from nexus.web._stream.events import chunks_in
from nexus.web._turn import states
from nexus.web._turn.context import ChatContext
from nexus.web._turn.cursor import InboxCursor
from nexus.web._turn.prompt import Prompt
from nexus.web._turn.turn import Turn

SILENT_WAIT_SECONDS: Final = 1.5
"""How long a request waits for another request's message before it must respond."""

_HOOK_WAIT: Final = 1.0  # seconds that a request waits for the `after_turn` of an earlier message
_STOP_MARGIN: Final = 5.0  # seconds to wait beyond a stop's deadline, for the turn to be stored


async def send(
    context: ChatContext, chat: StoredChat, prompt: Prompt, request: object
) -> Turn | StoredChat:
    """The message's turn, or the chat if the message is a duplicate whose turn has ended."""
    began = time.monotonic()
    for delay in poll_delays():
        chat = await catch_up(context, chat)
        if chat.turn is None:
            position, earlier = await _place(context, chat, prompt)
            if prompt.repeats(earlier):
                answer = await newest_answer(context, chat)
                if answer and answer[0] == position + 1:
                    return chat
                raise Refusal(409, "This message was already sent.")
            if claimed := await _claim(context, chat, prompt, position, earlier):
                turn = Turn(context, claimed)
                await turn.send(prompt, request)
                return turn
        elif prompt.repeats(chat.turn.question):
            if started := _started_turn(context, chat):
                return started
            if time.monotonic() + delay > began + SILENT_WAIT_SECONDS:
                raise Refusal(409, "This message is still being sent.")
        elif chat.turn.stop_deadline is None or chat.turn.is_overdue(by=_STOP_MARGIN):
            break
        await context.runtime.sleep(delay)
        chat = await context.load()
    raise Refusal(409, "The agent is still answering. Wait for the answer, or stop it.")


async def catch_up(context: ChatContext, chat: StoredChat) -> StoredChat:
    """Bring a chat up to date with Nexus, and return it.

    If its turn is still open afterwards, it is on its way to Nexus, or this worker is recording it.
    """
    if (stored := chat.turn) is None:
        return chat
    turn = context.watchdog.get(stored.id)
    if stored.stage == "preparing":
        if stored.is_being_sent or (turn and not stored.is_overdue()):
            return chat
        await context.save(chat, states.release(chat))  # its worker is dead, or `before_turn` hangs
    elif turn is None:
        if stored.is_being_sent and stored.is_settling:
            return chat
        turn = await Turn(context, chat).rejoin()
    elif not turn.is_ending:
        return chat

    if turn is None or not turn.is_ending:
        return await context.load()
    delays = poll_delays()
    while not turn.broadcast.closed and time.time() < turn.saved_at + _HOOK_WAIT:
        await context.runtime.sleep(next(delays))
    chat = await context.load()
    if chat.turn and chat.turn.id == stored.id:
        raise NexusError("The last answer of the chat could not be fetched and stored.")
    return chat


async def wait_for_start(
    context: ChatContext, chat: StoredChat, timeout: float = math.inf
) -> Turn | StoredChat:
    """The chat's turn once it has started in this worker, or else the chat once no turn is open.

    After `timeout` seconds, the result is the chat with its turn still open.
    """
    deadline, delays = time.monotonic() + timeout, poll_delays()
    while True:
        chat = await catch_up(context, chat)
        if turn := _started_turn(context, chat):
            return turn
        if chat.turn is None or (remaining := deadline - time.monotonic()) <= 0:
            return chat
        await context.runtime.sleep(min(next(delays), remaining))
        chat = await context.load()


async def newest_answer(context: ChatContext, chat: StoredChat) -> tuple[int, StoredMessage] | None:
    """The position and the content of the answer that `chat.replay` streams."""
    if chat.replay is None:
        return None
    start = zlib.decompress(chat.replay).partition(b"\n\n")[0]
    return await context.find(chat, chunks_in(start)[0]["messageId"])


async def stop(context: ChatContext, chat: StoredChat) -> tuple[bool, str | None]:
    """Stop the open turn. Return whether there was one, and Nexus's id for it if that is known."""
    if chat.turn and not chat.turn.is_being_sent:
        chat = await catch_up(context, chat)
    if chat.turn is None:
        return False, None
    turn = _started_turn(context, chat)
    is_accepted = turn is not None and await turn.stop()
    if turn and turn.nexus_id and not is_accepted:  # Nexus knows the turn, so it has just ended
        return False, None
    if stopped := await context.apply(states.stop, chat):
        context.runtime.spawn(partial(_pass_stop_on, context, stopped))
    return is_accepted or stopped is not None, turn.nexus_id if turn else None


async def rate(
    context: ChatContext, chat: StoredChat, message_id: str, feedback: dict[str, Any] | None
) -> None:
    """Keep or remove the feedback on an answer, and tell the app if that changes it."""
    while True:
        found = await context.find(chat, message_id)
        if found is None or found[1].content["role"] != "assistant":
            raise Refusal(404, "There is no such answer.")
        position, answer = found
        metadata = dict(answer.content["metadata"])
        if metadata.pop("feedback", None) == feedback:
            return
        metadata |= {"feedback": feedback} if feedback else {}
        rated = StoredMessage({**answer.content, "metadata": metadata})
        if await context.save(chat, evolve(chat, edited_messages={position: rated})):
            break
        chat = await context.load()
    await context.on_feedback(
        Feedback(
            user=context.user,
            id=context.page_id,
            chat_id=InboxCursor.of(chat).chat_id_at(position),
            message_id=message_id,
            rating=feedback["rating"] if feedback else None,
            comment=feedback["comment"] if feedback else None,
            text=answer.text,
        )
    )


async def rename(context: ChatContext, chat: StoredChat, title: str) -> None:
    def renamed(newest: StoredChat) -> StoredChat | None:
        return None if newest.updated_at is None else evolve(newest, title=title, is_renamed=True)

    if await context.runtime.offload(context.store.update, chat, renamed) is None:
        raise Refusal(404, "There is no such chat.")


async def delete(context: ChatContext, chat: StoredChat) -> None:
    """Stop the open turn, and remove the chat."""
    try:
        await stop(context, chat)
    except NexusError as error:  # the owner's data goes even so, and the stop is tried again
        logger.error("The turn of a deleted chat could not be stopped: %s", error)
    remains = await context.runtime.offload(
        context.store.update, await context.load(), states.delete
    )
    if remains and remains.turn:
        context.runtime.spawn(partial(_pass_stop_on, context, remains))


async def _pass_stop_on(context: ChatContext, chat: StoredChat) -> None:
    """Show a stored stop to the turn. The worker that began it may be another, or dead."""
    assert chat.turn is not None
    try:
        turn = await wait_for_start(context, chat)
    except NexusError as error:
        logger.warning("A chat turn could not be stopped: %s", error)
        return
    if isinstance(turn, Turn) and turn.id == chat.turn.id:
        turn.notice(chat.turn)


async def _place(
    context: ChatContext, chat: StoredChat, prompt: Prompt
) -> tuple[int, StoredMessage | None]:
    """Where the message goes in the history, and the message with its id that is there now."""
    found = await context.find(chat, prompt.message_id)
    if found and found[1].content["role"] != "user":
        raise Refusal(400, "The message has the id of an answer.")
    return found or (chat.message_count, None)


async def _claim(
    context: ChatContext,
    chat: StoredChat,
    prompt: Prompt,
    position: int,
    earlier: StoredMessage | None,
) -> StoredChat | None:
    """Open the message's turn, unless another request has changed the chat first."""
    files = [file for file, _ in prompt.uploads]
    turn = OpenTurn(question=prompt.as_stored(earlier), files=files, position=position)
    try:
        return await context.save(chat, states.claim(context.owned(chat), turn))
    except TooLargeError as error:
        logger.error("A message could not be stored: %s", error)
        raise Refusal(413, "The message is too long.") from None


def _started_turn(context: ChatContext, chat: StoredChat) -> Turn | None:
    turn = chat.turn and context.watchdog.get(chat.turn.id)
    return turn if turn and turn.has_started else None
