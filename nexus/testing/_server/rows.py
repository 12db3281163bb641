"""Rows: the JSON objects that the API sends, and the tables that hold them by id."""

from __future__ import annotations

import uuid
from datetime import UTC, datetime
from typing import Generic, TypeVar

from nexus.testing._server.messages import JsonObject, not_found

_Row = TypeVar("_Row")


def new_id() -> str:
    """An id for a new row."""
    return str(uuid.uuid4())


def timestamp(moment: datetime) -> str:
    """A time in the API's format. These strings sort in the order of their times."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    """The current time, in the API's format."""
    return timestamp(datetime.now(UTC))


def milliseconds_since(start: str) -> int:
    """How long ago a time in the API's format was."""
    return round((datetime.now(UTC) - datetime.fromisoformat(start)).total_seconds() * 1000)


def new_row(**fields: object) -> JsonObject:
    """A row with an id and timestamps."""
    created = now()
    return fields | {"id": new_id(), "createdAt": created, "updatedAt": created}


def only(row: JsonObject | None, *fields: str) -> JsonObject:
    """A copy with just these fields, as far as the row has them."""
    return {field: row[field] for field in fields if field in row} if row else {}


def without(row: JsonObject, *fields: str) -> JsonObject:
    """A copy that lacks these fields."""
    return {key: value for key, value in row.items() if key not in fields}


def change(row: JsonObject, body: JsonObject | None) -> JsonObject:
    """Set the fields of a request's body that the row has, except its id and timestamps."""
    row |= only(body, *row.keys() - {"id", "createdAt", "updatedAt"})
    return row


def update(row: JsonObject, body: JsonObject | None) -> JsonObject:
    """Change a row, and set its `updatedAt`."""
    row["updatedAt"] = now()
    return change(row, body)


class Rows(dict[str, _Row], Generic[_Row]):
    """Rows by id, oldest first. Looking up an unknown id is a 404."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __missing__(self, key: str) -> _Row:
        raise not_found(self._kind)

    def require(self, key: str | None) -> None:
        """Reject a reference to an unknown row. `None` refers to nothing, and is accepted."""
        if key is not None and key not in self:
            raise not_found(self._kind)

    def require_all(self, keys: list[str]) -> list[str]:
        """The keys without repeats. If any is unknown, raise a 404 that names each such key."""
        distinct = list(dict.fromkeys(keys))
        if missing := [key for key in distinct if key not in self]:
            raise not_found(f"{self._kind} {', '.join(map(repr, missing))}")
        return distinct

    def remove(self, key: str) -> JsonObject:
        """Delete a row, and return the API's confirmation."""
        self.require(key)
        del self[key]
        return {"id": key, "deleted": True}
