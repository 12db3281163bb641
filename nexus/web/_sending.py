"""Takes a posted message to Nexus: at most once, and only if the chat has no other turn open.

Everything that can be refused happens before the response starts, while there is still a status to
give. Hanging up never stops a turn, because a reload looks the same.
"""

from __future__ import annotations

import contextlib
import time
from functools import partial
from typing import Any, Final

from nexus._core.chat import conversation
from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.flow.steps import Flow, Response, Sleep
from nexus._core.http.fetch import open_stream
from nexus._core.http.retry import is_transient
from nexus.errors import NexusApiError, NexusError, NexusNotFoundError
from nexus.models import UploadChatAttachmentsResponse
from nexus.web._context import ChatContext
from nexus.web._hooks import ChatTurn
from nexus.web._http import Refusal
from nexus.web._live import LiveTurn
from nexus.web._prompt import Prompt
from nexus.web._recording import attach, finish_turn, poll_delays, record_turn
from nexus.web._recovery import SILENT_WAIT_SECONDS, catch_up, find_turn, recording_of
from nexus.web._state import OpenTurn, StoredChat, StoredMessage
from nexus.web._steps import Invoke, Spawn, query

_BUSY: Final = "The agent is still answering. Wait for the answer, or stop it."
_SECOND_LOOK: Final = 0.5  # seconds
_STOP_MARGIN: Final = 5.0  # seconds to wait beyond a stop's deadline, for the turn to be stored


def send_message(
    context: ChatContext, chat: StoredChat, prompt: Prompt, request: object
) -> Flow[LiveTurn | StoredChat]:
    """The message's turn, or the chat if that turn has ended and is its newest."""
    began = time.monotonic()
    for delay in poll_delays():
        chat = yield from catch_up(context, chat)
        if chat.turn is None:
            position, earlier = yield from _place(context, chat, prompt)
            if prompt.repeats(earlier):
                if position == chat.message_count - 2 and chat.replay:
                    return chat
                raise Refusal(409, "This message was already sent.")
            files = [file for file, _ in prompt.uploads]
            turn = OpenTurn(question=prompt.as_stored(earlier), files=files, position=position)
            if claimed := (yield from context.save(chat, context.owned(chat).claimed(turn))):
                return (yield from _start(context, LiveTurn(claimed), prompt, request))
        elif prompt.repeats(chat.turn.question):
            if live := recording_of(context, chat):
                return live
            if time.monotonic() + delay > began + SILENT_WAIT_SECONDS:
                raise Refusal(409, "This message is still being sent.")
        elif chat.turn.stop_deadline is None or chat.turn.is_overdue(by=_STOP_MARGIN):
            break
        yield Sleep(delay)
        chat = yield from context.load()
    raise Refusal(409, _BUSY)


def _place(
    context: ChatContext, chat: StoredChat, prompt: Prompt
) -> Flow[tuple[int, StoredMessage | None]]:
    """Where the message goes in the history, and the message with its id that is there now."""
    find = partial(context.worker.store.find, chat.key, prompt.message_id)
    found = (yield from query(find)) if chat.message_count else None
    if found and found[1].content["role"] != "user":
        raise Refusal(400, "The message has the id of an answer.")
    return found or (chat.message_count, None)


def _start(context: ChatContext, live: LiveTurn, prompt: Prompt, request: object) -> Flow[LiveTurn]:
    """Send a claimed message, and start to record its turn. On failure, give up the claim."""
    with contextlib.ExitStack() as unless_recorded:
        unless_recorded.callback(context.worker.live.remove, live)
        try:
            yield from context.worker.live.add(live)
            text = yield from _run_before_turn(context, live.turn, request)
            access, response = yield from _deliver(context, live, text, prompt)
        except Exception:
            # If Nexus may have the message, the turn stays, for the next request to ask again.
            is_in_doubt = live.turn.stage == "sending"
            context.worker.live.remove(live)
            yield from context.change_turn(live.chat, _unleased if is_in_doubt else _released)
            raise
        if response is None:
            yield from finish_turn(context, live, "stopped")
            return live

        unless_recorded.callback(response.close)
        context.worker.tokens.keep(context.identity, access)
        accepted = partial(StoredChat.accepted, chat_id=access.chat_id)
        live.chat = (yield from context.change_turn(live.chat, accepted)) or live.chat
        attach(live, access, response)
        yield Spawn(record_turn(context, live))
        unless_recorded.pop_all()
    return live


def _released(chat: StoredChat) -> StoredChat:
    assert chat.turn is not None
    return chat if chat.turn.stage == "running" else chat.released()


def _unleased(chat: StoredChat) -> StoredChat:
    return chat.with_turn(lease_end=0.0)


def _run_before_turn(context: ChatContext, turn: OpenTurn, request: object) -> Flow[str]:
    """The text to send."""
    assert turn.question is not None
    typed = turn.question.text
    if (before_turn := context.worker.settings.before_turn) is None:
        return typed
    about = ChatTurn(
        user=context.user,
        id=context.page_id,
        deployment_id=context.identity.deployment_id,
        text=typed,
        files=list(turn.files),
    )
    text = yield Invoke(partial(before_turn, request, about))
    if not isinstance(text, str | None):  # `False` might be meant as a refusal
        raise TypeError(f"before_turn must return a str or None, not {type(text).__name__}")
    return typed if text is None else text


def _deliver(
    context: ChatContext, live: LiveTurn, text: str, prompt: Prompt
) -> Flow[tuple[RefreshingChatAccess, Response | None]]:
    """Send the message to the chat's Nexus chat, or to a new one if Nexus has none."""
    if live.chat.chat_id is not None:
        with contextlib.suppress(NexusNotFoundError):
            return (yield from _deliver_to(live.chat.chat_id, context, live, text, prompt))
    return (yield from _deliver_to(None, context, live, text, prompt))


def _deliver_to(
    chat_id: str | None, context: ChatContext, live: LiveTurn, text: str, prompt: Prompt
) -> Flow[tuple[RefreshingChatAccess, Response | None]]:
    """The turn's stream, or `None` in its place if a stop came in time to skip the turn."""
    access = yield from context.access(chat_id)
    body: dict[str, Any] = {"content": text}
    if files := [(file.name, content) for file, content in prompt.uploads]:
        body["knowledgeIds"] = yield from context.ask(_upload(access, files))
    previous = chat_id and (live.chat.last_turn_id or (yield from context.status(access)).turn_id)

    def sending(chat: StoredChat) -> StoredChat:
        return chat.with_turn(
            stage="sending", since=time.time(), chat_id=access.chat_id, previous_turn_id=previous
        )

    if (chat := (yield from context.change_turn(live.chat, sending))) is None:
        raise Refusal(409, "The message took too long to send. Send it again.")
    live.chat = chat
    if live.turn.stop_deadline is not None:
        return access, None
    return access, (yield from _post(context, live, access, body))


def _post(
    context: ChatContext, live: LiveTurn, access: RefreshingChatAccess, body: object
) -> Flow[Response]:
    """Post the message. If the response is lost, find out whether Nexus started the turn."""
    try:
        return (yield from context.ask(access.start_turn(body)))
    except NexusError as error:
        try:
            if (yield from _has_begun_despite(error, context, access, live.turn)):
                resume = access.resume_call(None)
                return (yield from context.ask(access.perform(open_stream, resume)))
        except NexusError:
            raise error from None
        live.chat = live.chat.with_turn(stage="preparing")  # there is no doubt any more
        raise


def _has_begun_despite(
    error: NexusError, context: ChatContext, access: RefreshingChatAccess, turn: OpenTurn
) -> Flow[bool]:
    if isinstance(error, NexusApiError) and 400 <= error.status < 500:
        return False
    status = yield from find_turn(context, access, turn)
    if status is None and is_transient(error):  # a gateway may give up before Nexus is done
        yield Sleep(_SECOND_LOOK)
        status = yield from find_turn(context, access, turn)
    return status is not None


def _upload(access: RefreshingChatAccess, files: list[tuple[str, bytes]]) -> Flow[list[str]]:
    """The ids of all the files. No turn starts with only some: the agent would seem to see all."""
    try:
        result = yield from conversation.attach(access, files)
    except NexusApiError as error:
        if error.status == 413:
            raise Refusal(400, "The files are too large for the agent.") from None
        if error.status in (415, 422):
            raise Refusal(400, "The agent does not accept these files.") from None
        raise
    ids = []
    match result.to_dict() if isinstance(result, UploadChatAttachmentsResponse) else None:
        case {"attachments": list(attachments)}:
            for attachment in attachments:
                match attachment:
                    case {"status": "DONE", "id": str(stored)}:
                        ids.append(stored)
                    case {"name": name, "error": {"message": why}}:
                        raise Refusal(400, f"The file {name!s:.100} was refused: {why!s:.200}")
    if len(ids) != len(files):
        raise NexusError(f"An upload of {len(files)} files gave {len(ids)} ids.")
    return ids
