"""Reads query arguments, and filters and pages rows, for all the list routes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

from nexus.testing._server.messages import (
    JsonObject,
    OutgoingResponse,
    ReceivedRequest,
    invalid,
    success,
)
from nexus.testing._server.rows import timestamp

_Row = TypeVar("_Row")

_PAGE_SIZE = 20


def argument(request: ReceivedRequest, name: str) -> str | None:
    """A query argument, if it was sent."""
    return request.query[name][-1] if name in request.query else None


def number(
    request: ReceivedRequest, name: str, *, default: int, least: int, most: float = math.inf
) -> int:
    """A query argument that counts something."""
    text = argument(request, name)
    if text is None:
        return default
    if not (text.isdecimal() and len(text) < 16 and least <= int(text) <= most):
        bounds = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise invalid(f"query.{name} must be a whole number, {bounds}")
    return int(text)


def moment(name: str, text: str | None) -> str | None:
    """An ISO 8601 date or time, in the format of the rows. One with no offset is in UTC."""
    if text is None:
        return None
    try:
        parsed = datetime.fromisoformat(text)
        return timestamp(parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise invalid(f"{name} must be an ISO 8601 date or time") from None


def period(request: ReceivedRequest) -> tuple[str | None, str | None]:
    """The request's `startDate` and `endDate`, from its body or its query."""
    body = request.json if request.method == "POST" and request.json else {}
    start, end = (
        moment(name, body.get(name, argument(request, name))) for name in ("startDate", "endDate")
    )
    return start, end


def started_between(row: JsonObject, start: str | None, end: str | None) -> bool:
    """Whether a row started in a period, which includes both of its ends."""
    started: str = row["startedAt"]
    return (start or started) <= started <= (end or started)


def having(rows: list[JsonObject], request: ReceivedRequest, *names: str) -> list[JsonObject]:
    """The rows whose fields equal the query arguments of the same names."""
    for name in names:
        if (text := argument(request, name)) is not None:
            wanted = {"true": True, "false": False}.get(text, text)
            rows = [row for row in rows if row[name] == wanted]
    return rows


def containing(rows: list[JsonObject], text: str | None, *fields: str) -> list[JsonObject]:
    """The rows that have `text` in those fields, ignoring case."""
    if not text:
        return rows
    wanted = text.casefold()
    return [row for row in rows if wanted in " ".join(row[f] or "" for f in fields).casefold()]


def numbered(rows: Sequence[_Row], request: ReceivedRequest) -> tuple[list[_Row], JsonObject]:
    """The rows that `page` and `limit` ask for, and the `meta` that describes them."""
    wanted = number(request, "page", default=1, least=1)
    limit = number(request, "limit", default=_PAGE_SIZE, least=1)
    pages = math.ceil(len(rows) / limit)
    meta = {"total": len(rows), "page": wanted, "limit": limit, "totalPages": pages}
    return list(rows[(wanted - 1) * limit : wanted * limit]), meta | {"hasMore": wanted < pages}


def page(
    rows: Sequence[_Row], request: ReceivedRequest, show: Callable[[_Row], Any] = lambda row: row
) -> OutgoingResponse:
    """One numbered page, in its envelope. `show` is called only for the rows of that page."""
    data, meta = numbered(rows, request)
    return success([show(row) for row in data], meta=meta)


def window(rows: list[_Row], request: ReceivedRequest) -> list[_Row]:
    """The rows that `offset` and `limit` ask for."""
    offset = number(request, "offset", default=0, least=0)
    return rows[offset : offset + number(request, "limit", default=_PAGE_SIZE, least=1)]
