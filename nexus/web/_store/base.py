"""Loads and saves chats, whichever library runs the queries.

Workers share nothing but the store, and they use optimistic locking. A chat's row has a revision,
which each save replaces. A save succeeds only if the revision is still the one that was loaded. So
of two workers that race, exactly one starts a turn, and exactly one stores its answer.

JSON is stored as ASCII text. PostgreSQL's JSON types would refuse a NUL or half of a surrogate
pair, and a user or an agent can produce either.
"""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Final, Protocol, TypeAlias

import attrs

from nexus.web._hooks import TurnFile
from nexus.web._store.records import (
    ChatSummary,
    OpenTurn,
    StoredChat,
    StoredMessage,
    column_text,
    digest,
    new_id,
)

Row: TypeAlias = Mapping[str, Any]

MYSQL_DEADLOCK: Final = 1213
"""When workers race to insert or delete a row, MySQL may roll the loser back with this error."""

_KEYS_PER_QUERY: Final = 500  # a database limits the number of parameters
_ALWAYS_FITS: Final = 2**19  # no release of MySQL has had a default limit below 1 MiB


class TooLargeError(Exception):
    """The database cannot take so much in one statement. Nothing was written."""


@attrs.frozen(kw_only=True)
class Write:
    """One transaction. It does nothing unless the chat's row is at `revision`.

    Attributes:
        key: The chat's key.
        revision: The revision that was loaded, or `None` if there was no row.
        chat: The columns to set, or `None` to remove the row.
        drop_from: The position of the first message to remove, if any.
        added: The rows of the messages to add after that, without the chat's key.
        edited: The rows that replace those of the messages at their positions.
    """

    key: str
    revision: str | None
    chat: Row | None
    drop_from: int | None
    added: list[Row]
    edited: list[Row]


class Queries(Protocol):
    """The queries on `nexus_chats` and `nexus_messages`, over one connection."""

    def chat(self, key: str) -> Row | None:
        """A chat's row."""

    def summaries(self, scope: str, before: tuple[int, str] | None, limit: int) -> Iterable[Row]:
        """The columns of `ChatSummary`, by falling `updated_at` and then `key`."""

    def turns(self, keys: Sequence[str]) -> Iterable[str | None]:
        """The `turn` column of these chats."""

    def messages(self, key: str, id_digest: str | None = None) -> Sequence[Row]:
        """The rows of a chat's messages in order, or only of those with one id."""

    def max_statement_size(self) -> int | None:
        """The most bytes in a statement, if the database has a limit that a chat can reach."""

    def write(self, write: Write) -> bool:
        """Do all of `write` or none of it, and say which.

        The chat's row must be written first. That makes a second writer wait, and then find
        another revision.
        """


class ChatStore(ABC):
    """The chats in one database. Every method blocks, and none keeps a connection afterwards."""

    def for_request(self) -> ChatStore:
        """The store of the current request, which its background work must use too."""
        return self

    def load(self, key: str) -> StoredChat:
        """The chat with this key. It is blank if the store has none."""
        with self._connect() as queries:
            return _load(queries, key)

    def save(self, old: StoredChat, new: StoredChat) -> StoredChat | None:
        """Replace `old` by `new`, and return that as saved; `None` if somebody else saved first.

        A blank chat is removed, with its messages.

        Raises:
            TooLargeError: A message, the open turn or the replay is too large for the database.
        """
        if new.is_blank and old.revision is None:
            return old
        revision = None if new.is_blank else new_id()
        saved = attrs.evolve(new, revision=revision, new_messages=(), edited_messages={})
        first_new = 0 if new.is_blank else new.message_count - len(new.new_messages)
        write = Write(
            key=old.key,
            revision=old.revision,
            chat=None if new.is_blank else _changed_columns(old, saved),
            drop_from=first_new if first_new < old.message_count else None,
            added=[_message_row(*each) for each in enumerate(new.new_messages, first_new)],
            edited=[_message_row(*each) for each in new.edited_messages.items()],
        )
        with self._connect() as queries:
            _check_size(queries, write)
            return saved if queries.write(write) else None

    def update(
        self, chat: StoredChat, change: Callable[[StoredChat], StoredChat | None]
    ) -> StoredChat | None:
        """Save `change(chat)`. After a lost race, load the chat and apply `change` again.

        Returns the saved chat, or `None` as soon as `change` does.
        """
        while (changed := change(chat)) is not None:
            if saved := self.save(chat, changed):
                return saved
            chat = self.load(chat.key)
        return None

    def change_turn(
        self, chat: StoredChat, change: Callable[[StoredChat], StoredChat]
    ) -> StoredChat | None:
        """Like `update`, but gives up when the chat's turn is no longer open."""
        assert chat.turn is not None
        turn_id = chat.turn.id
        return self.update(
            chat,
            lambda newest: change(newest) if newest.turn and newest.turn.id == turn_id else None,
        )

    def history(self, chat: StoredChat) -> list[StoredMessage]:
        """The messages to show, with one that is on its way to Nexus in its future place."""
        with self._connect() as queries:
            while True:
                rows = queries.messages(chat.key)
                before, chat = chat, _load(queries, chat.key)
                if chat.revision == before.revision:  # otherwise the two reads may disagree
                    break
        messages = [_message_from(row) for row in rows]
        if chat.turn and chat.turn.question and chat.turn.is_being_sent:
            return [*messages[: chat.turn.position], chat.turn.question]
        return messages

    def find(self, key: str, message_id: str) -> tuple[int, StoredMessage] | None:
        """The position and the content of a chat's message."""
        with self._connect() as queries:
            rows = queries.messages(key, digest(message_id))
        return (rows[0]["position"], _message_from(rows[0])) if rows else None

    def open_turns(self, keys: Sequence[str]) -> list[OpenTurn]:
        """The open turns of these chats."""
        with self._connect() as queries:
            return [
                _turn_from(turn)
                for start in range(0, len(keys), _KEYS_PER_QUERY)
                for turn in queries.turns(keys[start : start + _KEYS_PER_QUERY])
                if turn
            ]

    def list_chats(
        self, scope: str, before: tuple[int, str] | None, limit: int
    ) -> list[ChatSummary]:
        """An owner's chats, newest first, after the one with this `updated_at` and `key`."""
        with self._connect() as queries:
            return [ChatSummary(**row) for row in queries.summaries(scope, before, limit)]

    @abstractmethod
    def _connect(self) -> AbstractContextManager[Queries]:
        """Take a connection for the length of a `with` block."""


def _load(queries: Queries, key: str) -> StoredChat:
    row = queries.chat(key)
    if row is None:
        return StoredChat(key=key)
    turn = row["turn"] and _turn_from(row["turn"])
    replay = row["replay"] and bytes(row["replay"])
    return StoredChat(**{**row, "turn": turn, "replay": replay})


def _changed_columns(old: StoredChat, new: StoredChat) -> Row:
    """The columns that differ, or all of them for a new row."""
    row = attrs.asdict(new, recurse=False)
    del row["new_messages"], row["edited_messages"]
    if old.revision is not None:
        row = {name: value for name, value in row.items() if value != getattr(old, name)}
    if turn := row.get("turn"):
        row["turn"] = json.dumps(attrs.asdict(turn))
    return {name: column_text(v) if isinstance(v, str) else v for name, v in row.items()}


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


def _check_size(queries: Queries, write: Write) -> None:
    """MySQL hangs up on a statement that is too large, which would look like an outage."""
    size = max(_statement_size([write.chat or {}]), _statement_size(write.added + write.edited))
    if size > _ALWAYS_FITS and (limit := queries.max_statement_size()) and size > limit:
        raise TooLargeError(
            f"A chat needs a statement of {size} bytes, and max_allowed_packet is {limit}."
        )


def _statement_size(rows: Iterable[Row]) -> int:
    """The most bytes that these rows take in SQL, where a driver has escaped their values."""
    size = 1024
    for row in rows:
        for value in row.values():
            if isinstance(value, bytes):
                size += 2 * len(value)
            else:
                text = f"{value}, ".encode()
                size += len(text) + sum(map(text.count, b"\\\"'")) + 2
    return size
