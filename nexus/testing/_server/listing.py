"""Filters and pages, as the list routes share them."""

from __future__ import annotations

import math
from typing import Any

from nexus.testing._server.messages import Answer, JsonObject, ReceivedRequest, invalid, success

_PAGE_SIZE = 20


def argument(request: ReceivedRequest, name: str) -> str | None:
    """A query argument, if it was sent."""
    return request.query[name][-1] if name in request.query else None


def number(request: ReceivedRequest, name: str, *, default: int, least: int) -> int:
    """A query argument that counts something."""
    text = argument(request, name)
    if text is None:
        return default
    if not (text.isdecimal() and len(text) < 16 and int(text) >= least):
        raise invalid(f"query.{name} must be a whole number, at least {least}")
    return int(text)


def having(rows: list[JsonObject], request: ReceivedRequest, *names: str) -> list[JsonObject]:
    """The rows whose fields equal the query arguments of the same names."""
    for name in names:
        if (text := argument(request, name)) is not None:
            wanted = {"true": True, "false": False}.get(text, text)
            rows = [row for row in rows if row[name] == wanted]
    return rows


def containing(rows: list[JsonObject], text: str | None, *fields: str) -> list[JsonObject]:
    """The rows that have `text` in those fields, in any case."""
    wanted = (text or "").casefold()
    return [row for row in rows if wanted in " ".join(row[f] or "" for f in fields).casefold()]


def without(row: JsonObject, *fields: str) -> JsonObject:
    """A summary: the row less its details."""
    return {key: value for key, value in row.items() if key not in fields}


def numbered(rows: list[Any], request: ReceivedRequest) -> tuple[list[Any], JsonObject]:
    """The rows that `page` and `limit` ask for, and the `meta` that describes them."""
    wanted = number(request, "page", default=1, least=1)
    limit = number(request, "limit", default=_PAGE_SIZE, least=1)
    pages = math.ceil(len(rows) / limit)
    meta = {"total": len(rows), "page": wanted, "limit": limit, "totalPages": pages}
    return rows[(wanted - 1) * limit :][:limit], meta | {"hasMore": wanted < pages}


def page(rows: list[Any], request: ReceivedRequest) -> Answer:
    """One numbered page, in its envelope."""
    data, meta = numbered(rows, request)
    return success(data, meta=meta)


def window(rows: list[JsonObject], request: ReceivedRequest) -> list[JsonObject]:
    """The rows that `offset` and `limit` ask for."""
    offset = number(request, "offset", default=0, least=0)
    return rows[offset:][: number(request, "limit", default=_PAGE_SIZE, least=1)]
