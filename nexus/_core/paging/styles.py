"""How each style of list says where its next page is, and the flow that loads one page.

Styles read the JSON as the server sent it, so a caller's change to a model cannot affect paging.
The request for another page repeats the caller's arguments, except for those of paging.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, TypeAlias

from nexus._core.flow.steps import Flow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch_json
from nexus._core.record import record

QueryValues: TypeAlias = Mapping[str, Any]

_PAGING: Final = {True: "has-more", False: "exhausted", None: "did-not-say"}


class LoadedPage:
    """One page as the server sent it. It refers to no other page, so memory stays flat.

    Attributes:
        start: How many items of the list come before this page.
        total: The length of the whole list, if the server said.
        remaining: How many items come after this page, or 0 if there is no total.
        has_more: Whether the list goes on, if the server said.
        next: The query values for the next page, if there may be one.
        writes: How many the client had made when it asked for this page.
        posts: How many of those were POSTs that succeeded.
    """

    writes: int
    posts: int

    def __init__(self, call: Call[Any], style: Style, json: Any, start: int | None) -> None:
        self.call, self.style, self.json = call, style, json
        self.query: QueryValues = call.query or {}
        self.items: list[Any] = _field(json, style.items, list) or []
        self.start = style.index_of(self.query, len(self.items)) if start is None else start
        self.end, self.total = self.start + len(self.items), style.total_of(json)
        self.remaining = 0 if self.total is None else self.total - self.end
        following, self.has_more = style.after(self)
        may_go_on = self.items and (self.total is None or self.remaining > 0)
        self.next = following if (may_go_on if self.has_more is None else self.has_more) else None

    def growth_since(self, earlier: LoadedPage) -> int:
        """How much the list has grown, or 0 if either response gave no total."""
        return 0 if self.total is None or earlier.total is None else self.total - earlier.total


@record
class Style:
    """A style of paging. `items` is the payload's key for the list."""

    items: str

    def result_json(self, payload: Any, meta: Any) -> Any:
        """The JSON of the result, from the envelope's `data` and `meta`."""
        return {} if payload is None else payload

    def after(self, page: LoadedPage) -> tuple[QueryValues, bool | None]:
        """The query values for the page after `page`, and whether the server says there is one."""
        raise NotImplementedError

    def index_of(self, query: QueryValues, page_size: int) -> int:
        """How many items of the list come before the page that `query` asks for."""
        return 0

    def total_of(self, json: object) -> int | None:
        return None


class ByOffset(Style):
    """Pages that start at an offset. Items move between them when the list changes."""

    def after(self, page: LoadedPage) -> tuple[QueryValues, bool | None]:
        return {"offset": page.end}, None if page.total is None else page.remaining > 0

    def index_of(self, query: QueryValues, page_size: int) -> int:
        return int(query.get("offset") or 0)

    def query_at(self, index: int, page_size: int) -> QueryValues:
        """The query values for a page of at most `page_size` that holds the item at `index`."""
        return {"offset": index, "limit": page_size}

    def total_of(self, json: object) -> int | None:
        return _count(json, "total")


class ByNumber(ByOffset):
    """Numbered pages, described by a `meta` object. Their offset is a multiple of their limit."""

    def result_json(self, payload: Any, meta: Any) -> Any:
        page = super().result_json(payload, meta)
        if not isinstance(page, dict) or "meta" in page:
            return page
        meta = meta if isinstance(meta, dict) else {}
        return {**page, "meta": {**meta, "paging": _PAGING[_has_next_number(meta)]}}

    def after(self, page: LoadedPage) -> tuple[QueryValues, bool | None]:
        number = int(page.query.get("page") or 1)
        return {"page": number + 1}, _has_next_number(_field(page.json, "meta"))

    def index_of(self, query: QueryValues, page_size: int) -> int:
        return (int(query.get("page") or 1) - 1) * page_size

    def query_at(self, index: int, page_size: int) -> QueryValues:
        # Take the limit whose page reaches furthest.
        limit = max(range(page_size, page_size // 2, -1), key=lambda limit: limit - index % limit)
        return {"page": index // limit + 1, "limit": limit}

    def total_of(self, json: object) -> int | None:
        return _count(_field(json, "meta"), "total")


class _ByEnvelope(ByNumber):
    """Numbered pages whose payload is the bare list."""

    def result_json(self, payload: Any, meta: Any) -> Any:
        return super().result_json({"data": payload if isinstance(payload, list) else []}, meta)


BY_ENVELOPE: Final = _ByEnvelope("data")


@record
class ByCursor(Style):
    """Pages that name the next one with an opaque cursor. A missing or empty cursor is the end.

    A route that has no `cursor` takes the id of the page's first item, while `hasMore` is true.
    """

    parameter: str
    cursor: str | None = None

    def after(self, page: LoadedPage) -> tuple[QueryValues, bool | None]:
        if self.cursor is not None:
            cursor = _field(page.json, self.cursor)
            return {self.parameter: cursor}, cursor not in (None, "")
        has_more = _field(page.json, "hasMore", bool)
        if oldest := page.items and _field(page.items[0], "id"):
            return {self.parameter: oldest}, has_more
        return {}, bool(has_more)  # the same request again, which the walk reports as a loop


class Backwards(ByCursor):
    """A transcript: the newest page comes first, and each page lists its oldest item first."""


def load_page(
    config: Config, call: Call[Any], style: Style, start: int | None = None
) -> Flow[LoadedPage]:
    """Make a paged call. Without `start`, the page's place is worked out from the query."""
    traffic = config.traffic.get()
    writes, posts = traffic.writes, traffic.posts
    page = LoadedPage(call, style, style.result_json(*(yield from fetch_json(config, call))), start)
    page.writes, page.posts = writes, posts
    return page


def shows_other_pages(json: dict[str, Any], count: int) -> bool:
    """Whether stored JSON with `count` items, in any style, says that the list goes on."""
    if isinstance(has_more := json.get("hasMore"), bool):
        return has_more
    has_cursor = any(key.startswith("next") and value for key, value in json.items())
    return has_cursor or _has_next_number(json.get("meta")) or (_count(json, "total") or 0) > count


def _has_next_number(meta: object) -> bool | None:
    """Whether there is another numbered page, by the best evidence in `meta`."""
    if isinstance(has_more := _field(meta, "hasMore"), bool):
        return has_more
    page, pages, limit, total = (_count(meta, k) for k in ("page", "totalPages", "limit", "total"))
    if page is not None and pages is not None:
        return page < pages
    return None if page is None or limit is None or total is None else page * limit < total


def _count(json: object, key: str) -> int | None:
    value = _field(json, key)
    return int(value) if type(value) in (int, float) and value % 1 == 0 else None


def _field(json: object, key: str, kind: type = object) -> Any:
    """The value under `key`, or `None` unless `json` is an object and the value is a `kind`."""
    value = json.get(key) if isinstance(json, dict) else None
    return value if isinstance(value, kind) else None
