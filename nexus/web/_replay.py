"""The response that streams a chat's newest turn, whether it is running, stored or yet to begin.

A WSGI server notices a hang-up only when it writes. So a request that must wait long for a turn to
begin starts its response first, and a reload cannot leave a thread waiting for nobody.
"""

from __future__ import annotations

import zlib
from typing import Final

from nexus._core.flow.steps import Flow
from nexus.web._broadcast import Broadcast
from nexus.web._context import ChatContext
from nexus.web._http import NO_CONTENT, WebResponse, stream_response
from nexus.web._live import LiveTurn
from nexus.web._recovery import SILENT_WAIT_SECONDS, wait_for_start
from nexus.web._state import StoredChat
from nexus.web._steps import Spawn
from nexus.web._transcript import CUT, DONE, ending, opening

_NOT_SENT: Final = {"type": "error", "errorText": "The message was not sent. Send it again."}


def replay(context: ChatContext, chat: StoredChat) -> Flow[WebResponse]:
    """Stream the chat's newest turn. If its message is still being sent, wait for it."""
    source = yield from wait_for_start(context, chat, timeout=SILENT_WAIT_SECONDS)
    if isinstance(source, StoredChat) and source.turn:
        stream = Broadcast(b"")
        yield Spawn(_continue_when_started(context, source, stream))
        return stream_response(stream, source.chat_id)
    return NO_CONTENT if _was_never_sent(chat, source) else stream_of(source)


def stream_of(source: LiveTurn | StoredChat) -> WebResponse:
    """The stream of a running turn, or of a chat's last stored turn."""
    if isinstance(source, LiveTurn):
        return stream_response(source.broadcast, source.turn.chat_id)
    if source.replay is None:
        return NO_CONTENT
    return stream_response(zlib.decompress(source.replay), source.chat_id)


def _continue_when_started(context: ChatContext, chat: StoredChat, stream: Broadcast) -> Flow[None]:
    assert chat.turn is not None
    failure = CUT
    try:
        source = yield from wait_for_start(context, chat)
        if isinstance(source, LiveTurn):
            stream.continue_with(source.broadcast)
        elif source.replay is None or _was_never_sent(chat, source):
            failure = _NOT_SENT
        else:
            stream.close(zlib.decompress(source.replay))
    finally:
        if not stream.closed:
            stream.close(opening(chat.turn.id) + ending("failed", [failure]) + DONE)


def _was_never_sent(before: StoredChat, source: LiveTurn | StoredChat) -> bool:
    """Whether the awaited turn was given up, so that only the turn before it could be replayed.

    The page's history ends with the unsent message, so `ai` would show that older answer twice.
    """
    return bool(before.turn) and isinstance(source, StoredChat) and source.replay == before.replay
