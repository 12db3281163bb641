"""The rules of a conversation, beyond keeping its token."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any
from uuid import UUID

from nexus._core.chat import chunks
from nexus._core.chat.access import ChatAccess, RefreshingChatAccess
from nexus._core.flow.steps import Flow, Offload
from nexus._core.http.call import Call, FileInput, uploads_of
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.paging.styles import Backwards, Style
from nexus._core.serde.encode import encode
from nexus.errors import NexusError
from nexus.models import ChatHistoryPage, UploadChatAttachmentsResponse
from nexus.params import CreateChatSessionBodyParam


def begin(
    config: Config, deployment_id: str | UUID, fields: Mapping[str, object]
) -> Flow[RefreshingChatAccess]:
    """Mint the first token."""
    access = RefreshingChatAccess(config, deployment_id, encode(CreateChatSessionBodyParam, fields))
    yield from access.mint()
    return access


def say(
    access: RefreshingChatAccess, fields: Mapping[str, object], on_event_id: chunks.OnEventId
) -> Flow[chunks.ChunkReader]:
    """Start a turn. Once one is accepted the chat exists, and no other may take its place."""
    accepted = yield from chunks.send(access, fields, on_event_id)
    access.has_messages = True
    accepted.is_agent_silent = partial(_is_agent_silent, access)
    return accepted


def _is_agent_silent(access: ChatAccess) -> Flow[bool]:
    """Whether the inbox says that a person answers this chat, or approves its answers."""
    call: Call[Any] = Call("GET", "/conversations/{conversationId}", {"id": access.chat_id})
    try:
        detail = yield from fetch(access.config, call)
    except NexusError:  # the key may lack the scope
        return False
    return isinstance(detail, dict) and detail.get("responseHandling") in ("MANUAL", "ON_APPROVAL")


def attach(
    access: ChatAccess, files: Iterable[FileInput | tuple[str, FileInput]]
) -> Flow[UploadChatAttachmentsResponse]:
    """Upload files. They are prepared only once, as the request may go again with a new token."""
    from nexus._core.http.uploads.files import content_of  # most chats have no files

    uploads = []
    for upload in uploads_of(files):
        uploads.append((yield Offload(partial(content_of, upload))))
    call = access.call(
        "POST", "/chat/attachments", form={"files": uploads}, result=UploadChatAttachmentsResponse
    )
    stored: UploadChatAttachmentsResponse = yield from access.perform(fetch, call)
    return stored


def history_call(
    access: ChatAccess, before: str | None, limit: int | None
) -> tuple[Call[ChatHistoryPage], Style]:
    """The call for a chat's messages. Each of its pages asks `access` for a valid token."""
    query = {"before": before, "limit": limit}
    call = access.call("GET", "/chat/messages", query=query, result=ChatHistoryPage)
    return call.replace(token_source=access), Backwards("messages", parameter="before")
