"""A chat's messages: recording them, and reading them back page by page.

The chat routes and the inbox both use these, so that they always show the same conversation.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from nexus.testing._server.messages import JsonObject
from nexus.testing._server.rows import new_id, now, only
from nexus.testing._server.state import AgentRecord, ConversationRecord, TranscriptEntry

_PREVIEW_CHARACTERS = 200
_KEPT_CHUNKS = ("file", "data-nexus-html-template", "data-nexus-code-block", "data-nexus-error")
_NO_AUTHOR = {"userId": None, "agentId": None, "name": None}
_NO_TOOL = {"callId": None, "name": None, "toolType": None, "calls": None}


def add_user_message(
    chat: ConversationRecord, text: str, files: list[JsonObject], images: list[str]
) -> None:
    """Record what the visitor sent. `files` are as the inbox shows them."""
    parts = [
        {"type": "text", "text": text},
        *({"type": "file", "url": url, "mediaType": "image/*"} for url in images),
        *map(_file_part, files),
    ]
    fields = {"role": "USER", "senderType": "CUSTOMER", "type": "USER_MESSAGE"}
    _append(chat, fields | {"content": text, "files": files, "images": images}, parts)
    chat.row["unread"] = True


def add_human_reply(chat: ConversationRecord, text: str, user_id: str) -> None:
    """Record what a person wrote in the inbox. The visitor sees it as the agent's."""
    fields = {"senderType": "HUMAN_AGENT", "author": _NO_AUTHOR | {"userId": user_id}}
    _append(chat, fields | {"content": text}, [{"type": "text", "text": text}])


def add_answer(
    chat: ConversationRecord, agent: AgentRecord | None, frames: list[JsonObject]
) -> None:
    """Record a finished turn: its tool calls, which only the inbox shows, and then its answer."""
    author = _NO_AUTHOR | ({"agentId": agent.row["id"], "name": agent.name} if agent else {})
    for fields in _tool_rows(frames):
        _append(chat, fields | {"author": author}, [])
    text = answer_text(frames)
    parts = [{"type": "text", "text": text}] if text else []
    parts += (
        only(frame, "type", "id", "data", "url", "mediaType", "providerMetadata")
        for frame in frames
        if frame.get("type") in _KEPT_CHUNKS and not frame.get("transient")
    )
    if parts:
        _append(chat, {"author": author, "content": text}, parts)


def answer_text(frames: list[JsonObject]) -> str:
    """All the text of a turn."""
    deltas = (frame.get("delta") for frame in frames if frame.get("type") == "text-delta")
    return "".join(delta for delta in deltas if isinstance(delta, str))


def error_text(frames: list[JsonObject]) -> str | None:
    """Why a turn failed, if it did."""
    return next((frame.get("errorText") for frame in frames if frame.get("type") == "error"), None)


def page_before(
    messages: Sequence[TranscriptEntry], end: int, limit: int, *, visible_only: bool
) -> tuple[list[TranscriptEntry], bool]:
    """The last `limit` messages before an index, oldest first, and whether older ones exist."""
    found: list[TranscriptEntry] = []
    for index in reversed(range(end)):
        if messages[index].parts or not visible_only:
            if len(found) == limit:
                return found[::-1], True
            found.append(messages[index])
    return found[::-1], False


def _append(chat: ConversationRecord, fields: JsonObject, parts: list[JsonObject]) -> None:
    row: JsonObject = {
        "id": new_id(),
        "role": "AGENT",
        "senderType": "AI_AGENT",
        "type": "REPLY",
        "customerVisible": bool(parts),
        "author": _NO_AUTHOR,
        **dict.fromkeys(["sender", "tool", "content", "status"]),
        "createdAt": now(),
        "files": [],
        "images": [],
    } | fields
    chat.positions[row["id"]] = len(chat.messages)
    chat.messages.append(TranscriptEntry(row, parts))
    if parts:
        chat.visible_characters += len(row["content"])
        chat.row |= dict.fromkeys(
            ["lastMessageAt", "lastMessageUpdatedAt", "updatedAt"], row["createdAt"]
        )
        chat.row["lastMessageId"] = row["id"]
        chat.row["lastMessagePreview"] = row["content"][:_PREVIEW_CHARACTERS]


def _file_part(file: JsonObject) -> JsonObject:
    return {
        "type": "file",
        "url": file["url"],
        "mediaType": file["contentType"],
        "filename": file["name"],
        "providerMetadata": {"nexus": {"filename": file["name"]}},
    }


def _tool_rows(frames: list[JsonObject]) -> Iterator[JsonObject]:
    names: dict[str, str] = {}
    for frame in frames:
        match frame:
            case {"type": "tool-input-available", "toolCallId": str(call), "toolName": str(name)}:
                names[call] = name
                calls = [{"id": call, "name": name}]
                yield {"type": "TOOL_CALL", "tool": _NO_TOOL | {"calls": calls}}
            case {"type": "tool-output-available", "toolCallId": str(call)}:
                output = frame.get("output")
                yield {
                    "type": "TOOL_RESULT",
                    "tool": _NO_TOOL | {"callId": call, "name": names.get(call)},
                    "content": output if isinstance(output, str) else json.dumps(output),
                }
