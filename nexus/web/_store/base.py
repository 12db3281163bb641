"""The store of chats: what it does with rows, whichever library reads and writes them.

A subclass runs the queries: `SqlStore` with SQLAlchemy, and `DjangoStore` with Django's ORM. Both
use the same two tables, `nexus_chats` and `nexus_messages`. Every method blocks, and none keeps a
connection after it returns.

JSON is stored as ASCII text. PostgreSQL's JSON types would refuse a NUL or half of a surrogate
pair, and a user or an agent can produce either.
"""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final, TypeAlias

import attrs

from nexus.web._hooks import TurnFile
from nexus.web._state import OpenTurn, StoredChat, StoredMessage, digest, new_id

Row: TypeAlias = Mapping[str, Any]

_COLUMNS: Final = [field.name for field in attrs.fields(StoredChat) if field.name != "new_messages"]
_KEYS_PER_QUERY: Final = 500  # a database limits the number of parameters


@attrs.frozen
class Write:
    """One transaction. It does nothing unless the chat's row is at `revision`.

    Attributes:
        key: The chat's key.
        revision: The revision that was read, or `None` if there was no row.
        chat: The new row, or `None` to remove it.
        drop_from: The position of the first message to remove, if any.
        messages: The rows to add after that, without the chat's key.
    """

    key: str
    revision: str | None
    chat: Row | None
    drop_from: int | None
    messages: list[Row]


class ChatStore(ABC):
    """Loads and saves chats. A save succeeds only if the chat is still as it was loaded."""

    def load(self, key: str) -> StoredChat:
        """The chat with this key. It is blank if the store has none."""
        row = self._select_chat(key)
        if row is None:
            return StoredChat(key=key)
        turn = row["turn"] and _turn_from(row["turn"])
        replay = row["replay"] and bytes(row["replay"])
        return StoredChat(**{**row, "turn": turn, "replay": replay})

    def save(self, old: StoredChat, new: StoredChat) -> StoredChat | None:
        """Replace `old` by `new`, and return that as saved; `None` if somebody else saved first."""
        saved = attrs.evolve(new, revision=None if new.is_blank else new_id(), new_messages=())
        first = new.message_count - len(new.new_messages)
        write = Write(
            key=old.key,
            revision=old.revision,
            chat=None if new.is_blank else _chat_row(saved),
            drop_from=first if first < old.message_count else None,
            messages=[_message_row(*each) for each in enumerate(new.new_messages, first)],
        )
        return saved if self._write(write) else None

    def change_turn(
        self, chat: StoredChat, change: Callable[[StoredChat], StoredChat]
    ) -> StoredChat | None:
        """Apply `change` to the newest state of `chat`; `None` if its turn is no longer open."""
        assert chat.turn is not None
        turn_id = chat.turn.id
        while chat.turn is not None and chat.turn.id == turn_id:
            if saved := self.save(chat, change(chat)):
                return saved
            chat = self.load(chat.key)
        return None

    def history(self, chat: StoredChat) -> list[StoredMessage]:
        """The messages to show, with one that is on its way to Nexus in its future place."""
        while True:
            messages = [_message_from(row) for row in self._select_messages(chat.key)]
            read_with, chat = chat, self.load(chat.key)
            if chat.revision == read_with.revision:  # otherwise the two reads may disagree
                break
        if chat.turn and chat.turn.question and chat.turn.is_being_sent:
            return [*messages[: chat.turn.position], chat.turn.question]
        return messages

    def find(self, key: str, message_id: str) -> tuple[int, StoredMessage] | None:
        """The position and the content of a chat's message."""
        rows = self._select_messages(key, digest(message_id))
        return (rows[0]["position"], _message_from(rows[0])) if rows else None

    def open_turns(self, keys: Sequence[str]) -> list[OpenTurn]:
        """The open turns of these chats."""
        return [
            _turn_from(turn)
            for start in range(0, len(keys), _KEYS_PER_QUERY)
            for turn in self._select_turns(keys[start : start + _KEYS_PER_QUERY])
            if turn
        ]

    @abstractmethod
    def list_chats(self, scope: str, before: tuple[int, str] | None, limit: int) -> Sequence[Row]:
        """`key`, `page_id`, `title` and `updated_at`, by falling `updated_at` and then `key`."""

    @abstractmethod
    def _select_chat(self, key: str) -> Row | None:
        """A chat's row."""

    @abstractmethod
    def _select_turns(self, keys: Sequence[str]) -> Iterable[str | None]:
        """The `turn` column of these chats."""

    @abstractmethod
    def _select_messages(self, key: str, id_digest: str | None = None) -> Sequence[Row]:
        """The rows of a chat's messages in order, or only of those with one id."""

    @abstractmethod
    def _write(self, write: Write) -> bool:
        """Do all of `write` or none of it, and say which.

        The chat's row must be written first. That makes a second writer wait and then find another
        revision, on SQLite as on PostgreSQL.
        """


def _chat_row(chat: StoredChat) -> Row:
    turn = chat.turn and json.dumps(attrs.asdict(chat.turn))
    return {name: getattr(chat, name) for name in _COLUMNS} | {"turn": turn}


def _turn_from(text: str) -> OpenTurn:
    fields = json.loads(text)
    fields["question"] = fields["question"] and StoredMessage(**fields["question"])
    fields["files"] = [TurnFile(**file) for file in fields["files"]]
    return OpenTurn(**fields)


def _message_row(position: int, message: StoredMessage) -> Row:
    return {
        "position": position,
        "id_digest": digest(message.content["id"]),
        "content": json.dumps(message.content),
        "file_digests": " ".join(message.file_digests),
    }


def _message_from(row: Row) -> StoredMessage:
    return StoredMessage(json.loads(row["content"]), row["file_digests"].split())
