"""What the store holds about a chat. Releases must go on reading these fields."""

from __future__ import annotations

import hashlib
import json
import secrets
import time
from collections.abc import Mapping
from typing import Any, Final, Literal

import attrs

from nexus.web._hooks import TurnFile

LEASE_SECONDS: Final = 20.0
_SETTLING_SECONDS: Final = 3.0


def new_id() -> str:
    return secrets.token_hex(12)


def digest(*values: object) -> str:
    """A key of fixed length that is different for each list of JSON values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


@attrs.frozen
class StoredMessage:
    """A `UIMessage` of `ai`, and a digest of each attached file, to recognise a duplicate by."""

    content: dict[str, Any]
    file_digests: list[str] = attrs.Factory(list)

    @property
    def text(self) -> str:
        return "\n".join(part["text"] for part in self.content["parts"] if part["type"] == "text")

    @property
    def files(self) -> list[tuple[dict[str, str], str]]:
        """Each file part of a user's message, with its digest."""
        parts = [part for part in self.content["parts"] if part["type"] == "file"]
        return list(zip(parts, self.file_digests, strict=True))


@attrs.frozen(kw_only=True)
class OpenTurn:
    """A turn whose answer is not stored yet. Times are seconds since the epoch.

    Attributes:
        id: Our own id for the turn, which is also the id of its answer.
        question: The user's message. It is `None` if the turn is adopted or discarded.
        files: The files that are uploaded with the question.
        position: The question's place in the history. An edit drops everything from there on.
        since: When the current stage began.
        lease_end: When the sending worker counts as dead, unless it renews the lease.
        chat_id: The Nexus chat that the message goes to, once that is known.
        previous_turn_id: Nexus's newest turn before the message was sent. Any other is this one.
        fingerprint: Finds the message in Nexus's transcript.
        stop_deadline: When the turn ends at the latest, if a stop was accepted.
        stopped_early: Whether that stop came before Nexus had the message.
        discarded: Whether the chat was deleted, so that nothing of the turn is kept.
        adopted: Whether the turn began before the chat was in the store.
    """

    id: str = attrs.Factory(new_id)
    question: StoredMessage | None = None
    files: list[TurnFile] = attrs.Factory(list)
    position: int = 0
    stage: Literal["preparing", "sending", "running"] = "preparing"
    since: float = attrs.Factory(lambda: time.time())
    lease_end: float = attrs.Factory(lambda: time.time() + LEASE_SECONDS)
    chat_id: str | None = None
    previous_turn_id: str | None = None
    fingerprint: str = ""
    stop_deadline: float | None = None
    stopped_early: bool = False
    discarded: bool = False
    adopted: bool = False

    @property
    def is_being_sent(self) -> bool:
        """Whether a live worker is busy getting the message to Nexus, and may go on with that."""
        return self.stage != "running" and time.time() < self.lease_end and not self.is_overdue()

    @property
    def is_settling(self) -> bool:
        """Whether the stage has begun so lately that Nexus may not show the turn yet."""
        return time.time() < self.since + _SETTLING_SECONDS

    def is_overdue(self, by: float = 0) -> bool:
        """Whether the turn should have ended by now, because it was stopped."""
        return self.stop_deadline is not None and time.time() >= self.stop_deadline + by


@attrs.frozen(kw_only=True)
class StoredChat:
    """One chat. Each attribute but the last two is a column.

    Attributes:
        key: A digest of `scope` and the chat's `id` in `useChat`.
        revision: Changes with every save. It is `None` while the chat is not in the store.
        scope: A digest of the owner, the deployment and the URL's parameters.
        user_id: The signed-in owner, for the app's own queries. The routes go by `scope`.
        page_id: The chat's `id` in `useChat`.
        is_renamed: Whether the owner chose the title, so that no message changes it.
        updated_at: Microseconds since the epoch, or `None` if the chat is not to be listed.
        chat_id: The chat's id in Nexus, once Nexus has a message of it.
        last_turn_id: Nexus's id for the last turn that was stored, if that is known.
        replay: The compressed stream of that turn.
        was_deleted: Keeps a deleted chat from being adopted from an old session again.
        inbox_cursor: How far the conversation in Nexus's inbox has been read.
        new_messages: The last messages of the history, if they are yet to be saved.
        edited_messages: Messages that are yet to replace the stored ones, by position.
    """

    key: str
    revision: str | None = None
    scope: str = ""
    user_id: str | None = None
    page_id: str = ""
    title: str = ""
    is_renamed: bool = False
    updated_at: int | None = None
    message_count: int = 0
    chat_id: str | None = None
    last_turn_id: str | None = None
    turn: OpenTurn | None = None
    replay: bytes | None = None
    was_deleted: bool = False
    inbox_cursor: str | None = None
    new_messages: tuple[StoredMessage, ...] = ()
    edited_messages: Mapping[int, StoredMessage] = attrs.Factory(dict)

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing to store."""
        return self.updated_at is None and self.turn is None and not self.was_deleted


@attrs.frozen
class ChatSummary:
    """The columns of a `StoredChat` that a list of chats needs."""

    key: str
    page_id: str
    title: str
    updated_at: int


def column_text(text: str) -> str:
    """`text` without what a database refuses: NUL, and half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
