"""The responses that stream a chat's newest turn, whether it is running, stored or yet to begin."""

from __future__ import annotations

import zlib
from functools import partial
from typing import Final

from nexus.web._http import NO_CONTENT, WebResponse, stream_response
from nexus.web._store.records import StoredChat
from nexus.web._stream.broadcast import Broadcast, Stream
from nexus.web._stream.events import CUT, DONE, ending, event, metadata, opening
from nexus.web._stream.tools import ToolFilter
from nexus.web._turn import chat as chats
from nexus.web._turn.context import ChatContext
from nexus.web._turn.turn import Turn

_NOT_SENT: Final = {"type": "error", "errorText": "The message was not sent. Send it again."}


async def replay(context: ChatContext, chat: StoredChat) -> WebResponse:
    """Stream the chat's newest turn. If its message is still being sent, wait for it."""
    source = await chats.wait_for_start(context, chat, chats.SILENT_WAIT_SECONDS)
    if isinstance(source, Turn):
        return await stream_of(context, source)
    if source.turn:
        # A WSGI server notices a hang-up only when it writes. So the response starts now, and a
        # reload cannot leave a thread waiting for nobody.
        waiting = Broadcast(b"")
        context.runtime.spawn(partial(_continue_when_started, context, source, waiting))
        return stream_response(Stream(waiting, _tool_filter(context).events), source.chat_id)
    return NO_CONTENT if _has_no_new_answer(chat, source) else await stream_of(context, source)


async def stream_of(context: ChatContext, source: Turn | StoredChat) -> WebResponse:
    """The stream of a running turn, or of a chat's last stored turn."""
    hide_tools = _tool_filter(context).events
    if isinstance(source, Turn):
        return stream_response(Stream(source.broadcast, hide_tools), source.stored.chat_id)
    if source.replay is None:
        return NO_CONTENT
    start, separator, rest = zlib.decompress(source.replay).partition(b"\n\n")
    found = await chats.newest_answer(context, source)
    if feedback := found and found[1].content["metadata"].get("feedback"):
        rest = event(metadata({"feedback": feedback})) + rest
    return stream_response(hide_tools(start + separator + rest), source.chat_id)


async def _continue_when_started(
    context: ChatContext, chat: StoredChat, waiting: Broadcast
) -> None:
    assert chat.turn is not None
    failure = CUT
    try:
        source = await chats.wait_for_start(context, chat)
        if isinstance(source, Turn):
            waiting.continue_with(source.broadcast)
        elif source.replay is None or _has_no_new_answer(chat, source):
            failure = _NOT_SENT
        else:
            waiting.close(zlib.decompress(source.replay))
    finally:
        waiting.close(opening(chat.turn.id) + ending("failed", [failure]) + DONE)  # if still open


def _has_no_new_answer(before: StoredChat, after: StoredChat) -> bool:
    """Whether the awaited turn was given up, although the page's history ends with its message."""
    return before.turn is not None and after.replay == before.replay


def _tool_filter(context: ChatContext) -> ToolFilter:
    return ToolFilter(context.settings.is_tool_public)
