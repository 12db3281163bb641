"""What a chat remembers of its conversations in Nexus, as JSON in the column `inbox_cursor`.

It outlasts the messages that an edit drops, so that a dropped reply is not appended again.
"""

from __future__ import annotations

import json
from typing import Final

import attrs

from nexus.web._store.records import StoredChat, digest

_MAX_TURNS: Final = 100


@attrs.define
class Conversation:
    """One conversation in Nexus. A chat goes on in a new one when the last was closed.

    Attributes:
        chat_id: Its id in Nexus.
        start: The position in the history at which it begins.
        is_adopted: Whether it came from the session of an earlier release.
        is_finished: Whether it is over and was read to its end.
        newest_id: The newest message that has been read.
        reply_ids: The replies that have been appended to the history.
        turns: The turns from the first that gave no answer, each as the `fingerprint` of its
            message and whether it gave none. An approved draft can follow only such a turn.
    """

    chat_id: str
    start: int = 0
    is_adopted: bool = False
    is_finished: bool = False
    newest_id: str | None = None
    reply_ids: list[str] = attrs.Factory(list)
    turns: list[tuple[str, bool]] = attrs.Factory(list)

    def add_turn(self, fingerprint: str, is_unanswered: bool) -> None:
        self.turns = [*self.turns, (fingerprint, is_unanswered)][-_MAX_TURNS:]


@attrs.define
class InboxCursor:
    """A chat's conversations, oldest first. It is a copy, to read or to change."""

    conversations: list[Conversation] = attrs.Factory(list)

    @classmethod
    def of(cls, chat: StoredChat) -> InboxCursor:
        stored = json.loads(chat.inbox_cursor or "{}").get("conversations", [])
        conversations = [Conversation(**fields) for fields in stored]
        if chat.chat_id and not conversations:
            # Schema 1 had no cursor. Only an adopted chat could lack a title there.
            conversations.append(Conversation(chat.chat_id, is_adopted=not chat.title))
        return cls(conversations)

    def to_json(self) -> str:
        return json.dumps(attrs.asdict(self))

    def chat_id_at(self, position: int) -> str | None:
        """The conversation that a message of the history belongs to."""
        begun = [each.chat_id for each in self.conversations if each.start <= position]
        return begun[-1] if begun else None


def fingerprint(text: str) -> str:
    """Finds a message of ours in Nexus's transcript, which gives it an id that we never learn."""
    return digest(text.encode(errors="replace").decode().replace("\0", "").split())[:16]
