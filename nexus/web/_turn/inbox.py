"""Appends to a chat what people have sent from the Nexus inbox: replies, and approved drafts.

Nexus has no stream or webhook for them, so the history route reads the conversation's transcript.
The transcript also has the answers of our own turns, under ids that we never learn. A message of
the agent's is a draft only if it follows a message whose turn gave no answer.
"""

from __future__ import annotations

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from functools import partial
from typing import Any, Final, TypeAlias

from nexus.web._store.records import StoredChat, StoredMessage
from nexus.web._turn import states
from nexus.web._turn.agent import INBOX_TIMEOUT, Agent
from nexus.web._turn.context import ChatContext
from nexus.web._turn.cursor import Conversation, InboxCursor, fingerprint

_Entry: TypeAlias = dict[str, Any]

POLL_SECONDS: Final = 2.0
_MAX_PAGES: Final = 40
_NEVER_SHOWN: Final = ("INTERNAL", "SYSTEM", "TOOL_CALL", "TOOL_RESULT")


class Inbox:
    """Knows which chats this worker has asked about lately. It is safe across threads."""

    def __init__(self) -> None:
        self._asked_at: OrderedDict[str, float] = OrderedDict()  # oldest first
        self._being_read: set[str | None] = set()  # a long transcript can outlast many polls
        self._lock = threading.Lock()

    async def poll(self, context: ChatContext, chat: StoredChat) -> None:
        """Store any new replies. An open turn has its place in the history, so they wait for it."""
        if chat.chat_id and not chat.turn and context.agent.may_poll and self._is_due(chat.chat_id):
            await context.runtime.spawn_and_wait(partial(self._read, context, chat), INBOX_TIMEOUT)

    async def _read(self, context: ChatContext, chat: StoredChat) -> None:
        self._being_read.add(chat.chat_id)
        try:
            await _append_replies(context, chat)
        finally:
            self._being_read.discard(chat.chat_id)

    def _is_due(self, chat_id: str) -> bool:
        with self._lock:
            now = time.monotonic()
            while self._asked_at and next(iter(self._asked_at.values())) <= now - POLL_SECONDS:
                self._asked_at.popitem(last=False)
            if chat_id in self._asked_at or chat_id in self._being_read:
                return False
            self._asked_at[chat_id] = now
            return True


async def _append_replies(context: ChatContext, chat: StoredChat) -> None:
    cursor, replies = InboxCursor.of(chat), []
    for conversation in cursor.conversations:
        if conversation.is_finished:
            continue
        if (entries := await _recent_entries(context.agent, conversation)) is None:
            continue
        for entry in _replies_in(entries, conversation.turns):
            if entry["id"] not in conversation.reply_ids and (reply := _as_message(entry)):
                conversation.reply_ids.append(entry["id"])
                replies.append(reply)
        conversation.newest_id = entries[-1]["id"] if entries else conversation.newest_id
        conversation.is_finished = conversation.chat_id != chat.chat_id
    if cursor != InboxCursor.of(chat):
        # If the chat has changed meanwhile, this fails, and the next poll reads them again.
        await context.save(chat, states.append_replies(chat, replies, cursor))


async def _recent_entries(agent: Agent, conversation: Conversation) -> list[_Entry] | None:
    """The transcript's newest pages, back to what was read before. `None` if a request failed."""
    entries: list[_Entry] = []
    before = None
    for _ in range(_MAX_PAGES):
        if (page := await agent.transcript(conversation.chat_id, before)) is None:
            return None
        found = page.get("messages")
        found = [each for each in found if _is_visible(each)] if isinstance(found, list) else []
        entries[:0] = found
        before = page.get("nextBefore") or (found[0].get("createdAt") if found else None)
        has_caught_up = any(entry["id"] == conversation.newest_id for entry in found)
        if has_caught_up or not (page.get("hasMore") and before):
            break
    return entries


def _is_visible(entry: object) -> bool:
    match entry:
        case {"id": str(), "customerVisible": True, "type": kind}:
            return kind not in _NEVER_SHOWN
    return False


def _replies_in(entries: list[_Entry], turns: list[tuple[str, bool]]) -> list[_Entry]:
    """People's messages, and those of the agent that follow a message whose turn gave no answer.

    The visitor's messages are matched with `turns` from the newest back. One with no match is older
    than those, or was sent by the app itself.
    """
    unmatched, have_all_matched = list(turns), True
    replies: list[_Entry] = []
    for question, following in _exchanges_from_newest(entries):
        is_unanswered = False
        if question is None:  # it is on a page that was not read, so only the order can tell
            is_unanswered = have_all_matched and bool(unmatched) and unmatched[-1][1]
        elif (wanted := fingerprint(str(question.get("content")))) in dict(unmatched):
            found = None
            while found != wanted:
                found, is_unanswered = unmatched.pop()
        else:
            have_all_matched = False
        senders = ("HUMAN_AGENT", "AI_AGENT") if is_unanswered else ("HUMAN_AGENT",)
        replies[:0] = [entry for entry in following if entry.get("senderType") in senders]
    return replies


def _exchanges_from_newest(entries: list[_Entry]) -> Iterator[tuple[_Entry | None, list[_Entry]]]:
    """Each message of the visitor's, with the messages between it and the next."""
    end = len(entries)
    for position in reversed(range(end)):
        if entries[position].get("senderType") == "CUSTOMER":
            yield entries[position], entries[position + 1 : end]
            end = position
    yield None, entries[:end]


def _as_message(entry: _Entry) -> StoredMessage | None:
    parts = []
    if isinstance(text := entry.get("content"), str) and text.strip():
        parts.append({"type": "text", "text": text, "state": "done"})
    for file in entry.get("files") or ():
        match file:
            case {"url": str(url)} if url.startswith(("https://", "http://")):
                media_type = file.get("contentType") or "application/octet-stream"
                name = file.get("name") or "file"
                parts.append(
                    {"type": "file", "mediaType": media_type, "filename": name, "url": url}
                )
    metadata = {"author": "human"} if entry["senderType"] == "HUMAN_AGENT" else {}
    content = {"id": entry["id"], "role": "assistant", "parts": parts, "metadata": metadata}
    return StoredMessage(content) if parts else None
