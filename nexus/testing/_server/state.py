"""All that one server remembers. Rows are kept as the JSON that the API sends."""

from __future__ import annotations

import collections
import uuid
from datetime import UTC, datetime
from typing import Generic, TypeVar

import attrs

from nexus.testing._server.messages import JsonObject, ReceivedFile, not_found
from nexus.testing._server.turns import Reply, Turn

_Row = TypeVar("_Row")


def new_id() -> str:
    """An id for a new row."""
    return str(uuid.uuid4())


def now() -> str:
    """The time, as the API spells it."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def new_row(**fields: object) -> JsonObject:
    """A row with an id and timestamps."""
    created = now()
    return fields | {"id": new_id(), "createdAt": created, "updatedAt": created}


def change(row: JsonObject, body: JsonObject | None) -> JsonObject:
    """Set those fields of a request's body that the row has and that a caller may write."""
    writable = row.keys() - {"id", "createdAt", "updatedAt"}
    row |= {key: value for key, value in (body or {}).items() if key in writable}
    return row


def update(row: JsonObject, body: JsonObject | None) -> JsonObject:
    """`change`, and note the time."""
    row["updatedAt"] = now()
    return change(row, body)


class Rows(dict[str, _Row], Generic[_Row]):
    """Rows by id, oldest first. Looking up an unknown id is a 404."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __missing__(self, key: str) -> _Row:
        raise not_found(self._kind)

    def require(self, key: str | None) -> None:
        """Refuse a reference to an unknown row. `None` refers to nothing, and is fine."""
        if key is not None and key not in self:
            raise not_found(self._kind)

    def remove(self, key: str) -> JsonObject:
        """Delete a row, and give the API's receipt."""
        self.require(key)
        del self[key]
        return {"id": key, "deleted": True}


@attrs.define
class Agent:
    """An agent, and what is deleted with it. `row["prompt"]` is the draft."""

    row: JsonObject
    tools: Rows[JsonObject] = attrs.Factory(lambda: Rows("Tool"))
    versions: Rows[JsonObject] = attrs.Factory(lambda: Rows("Version"))
    folder_id: str | None = None


@attrs.define
class Deployment:
    """A deployment, and what is deleted with it."""

    row: JsonObject
    embed_config: JsonObject = attrs.Factory(dict)
    templates: Rows[JsonObject] = attrs.Factory(lambda: Rows("Template"))


@attrs.frozen
class Session:
    """What a chat token stands for, through all of its refreshes."""

    id: str
    deployment_id: str
    chat_id: str
    user: str | None
    renewable_until: float


@attrs.define
class Token:
    """One chat token. Times are `time.monotonic()`'s."""

    session: Session
    expires: float
    exchangeable: bool = True


@attrs.define
class Chat:
    """A conversation. It exists from its first message, and keeps its newest and running turns."""

    session: Session
    created: str
    updated: str
    texts: list[str] = attrs.Factory(list)
    turns: list[Turn] = attrs.Factory(list)


@attrs.define
class State:
    """One organization."""

    agents: Rows[Agent] = attrs.Factory(lambda: Rows("Agent"))
    folders: Rows[JsonObject] = attrs.Factory(lambda: Rows("Folder"))
    deployments: Rows[Deployment] = attrs.Factory(lambda: Rows("Deployment"))
    tokens: dict[str, Token] = attrs.Factory(dict)
    chats: dict[str, Chat] = attrs.Factory(dict)
    attachments: dict[str, ReceivedFile] = attrs.Factory(dict)
    replies: collections.deque[Reply] = attrs.Factory(collections.deque)
