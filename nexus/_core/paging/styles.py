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


@record
class NextPage:
    """The query values that ask for the next page, and whether the server said there is one."""

    query: QueryValues
    promised: bool = True


@record
class Style:
    """A style of paging. `items` is the payload's key for the list."""

    items: str

    def result_json(self, payload: Any, meta: Any) -> Any:
        """The JSON of the result, from the envelope's `data` and `meta`."""
        return {} if payload is None else payload

    def next_page(self, query: QueryValues, page: dict[str, Any], end: int) -> NextPage | None:
        """The page after `page`, if there is one. `end` counts the items up to this page's end."""
        raise NotImplementedError

    def index_of(self, query: QueryValues, page_size: int) -> int:
        """How many items of the list come before the page that `query` asks for."""
        return 0

    def total_of(self, page: dict[str, Any]) -> int | None:
        """The length of the whole list when `page` was served, if the server said."""
        return None

    def items_of(self, page: object) -> list[Any]:
        items = page.get(self.items) if isinstance(page, dict) else None
        return items if isinstance(items, list) else []


class ByIndex(Style):
    """Pages that are cut at fixed places, so that items move between them when the list changes."""

    def query_at(self, index: int, page_size: int) -> QueryValues:
        """The query values for a page of at most `page_size` that holds the item at `index`."""
        raise NotImplementedError


class ByNumber(ByIndex):
    """Numbered pages, described by a `meta` object."""

    def result_json(self, payload: Any, meta: Any) -> Any:
        page = super().result_json(payload, meta)
        if isinstance(page, dict) and "meta" not in page:
            return {**page, "meta": _with_paging(meta)}
        return page

    def next_page(self, query: QueryValues, page: dict[str, Any], end: int) -> NextPage | None:
        paging = _with_paging(page.get("meta"))["paging"]
        following = {"page": int(query.get("page") or 1) + 1}
        if paging != "did-not-say":
            return NextPage(following) if paging == "has-more" else None
        total = self.total_of(page)
        is_last = not self.items_of(page) or (total is not None and end >= total)
        return None if is_last else NextPage(following, promised=False)

    def index_of(self, query: QueryValues, page_size: int) -> int:
        return (int(query.get("page") or 1) - 1) * page_size

    def query_at(self, index: int, page_size: int) -> QueryValues:
        # A page starts at a multiple of its limit. Take the limit whose page reaches furthest.
        limit = max(range(page_size, page_size // 2, -1), key=lambda limit: limit - index % limit)
        return {"page": index // limit + 1, "limit": limit}

    def total_of(self, page: dict[str, Any]) -> int | None:
        return _count(page.get("meta"), "total")


class _ByEnvelope(ByNumber):
    """Numbered pages whose payload is the bare list."""

    def result_json(self, payload: Any, meta: Any) -> Any:
        return {"data": payload if isinstance(payload, list) else [], "meta": _with_paging(meta)}


BY_ENVELOPE: Final = _ByEnvelope("data")


class ByOffset(ByIndex):
    """Pages that start at an offset, up to a `total`."""

    def next_page(self, query: QueryValues, page: dict[str, Any], end: int) -> NextPage | None:
        total = self.total_of(page)
        if total is None:
            return NextPage({"offset": end}, promised=False) if self.items_of(page) else None
        return NextPage({"offset": end}) if end < total else None

    def index_of(self, query: QueryValues, page_size: int) -> int:
        return int(query.get("offset") or 0)

    def query_at(self, index: int, page_size: int) -> QueryValues:
        return {"offset": index, "limit": page_size}

    def total_of(self, page: dict[str, Any]) -> int | None:
        return _count(page, "total")


@record
class ByCursor(Style):
    """Pages that name the next one with an opaque cursor. A missing or empty cursor is the end."""

    cursor: str
    parameter: str

    def next_page(self, query: QueryValues, page: dict[str, Any], end: int) -> NextPage | None:
        return _after_cursor(self.parameter, page.get(self.cursor))


@record
class Backwards(Style):
    """A transcript: the newest page comes first, and each page lists its oldest item first.

    `cursor` is the payload's key for the way to the older page. A route that has none takes the id
    of the page's first item, for as long as `hasMore` is true.
    """

    parameter: str
    cursor: str | None = None

    def next_page(self, query: QueryValues, page: dict[str, Any], end: int) -> NextPage | None:
        if self.cursor is not None:
            return _after_cursor(self.parameter, page.get(self.cursor))
        has_more, items = page.get("hasMore"), self.items_of(page)
        oldest = items[0].get("id") if items and isinstance(items[0], dict) else None
        if has_more is True:
            # Without an id the request stays the same, which the iteration reports as a loop.
            return NextPage({self.parameter: oldest} if oldest else {})
        if has_more is False or not oldest:
            return None
        return NextPage({self.parameter: oldest}, promised=False)


@record
class LoadedPage:
    """One page as the server sent it. It refers to no other page, so memory stays flat."""

    call: Call[Any]
    style: Style
    json: Any
    items: list[Any]
    start: int  # how many items of the list come before this page
    total: int | None  # None where the style or the server does not give one
    next: NextPage | None
    writes: int  # how many the client had made when it asked for this page
    posts: int  # and how many of those were POSTs that succeeded

    @property
    def end(self) -> int:
        return self.start + len(self.items)

    @property
    def remaining(self) -> int:
        """How many items come after this page, or 0 if the server gave no total."""
        return 0 if self.total is None else self.total - self.end

    def growth_since(self, earlier: LoadedPage) -> int:
        """How much the list has grown, or 0 if either response gave no total."""
        return 0 if self.total is None or earlier.total is None else self.total - earlier.total


def load_page(
    config: Config, call: Call[Any], style: Style, start: int | None = None
) -> Flow[LoadedPage]:
    """Make a paged call. Without `start`, the page's place is worked out from the query."""
    traffic = config.traffic.get()
    writes, posts = traffic.writes, traffic.posts
    json = style.result_json(*(yield from fetch_json(config, call)))
    query, items = call.query or {}, style.items_of(json)
    if start is None:
        start = style.index_of(query, len(items))
    fields = json if isinstance(json, dict) else {}
    total, following = style.total_of(fields), style.next_page(query, fields, start + len(items))
    return LoadedPage(call, style, json, items, start, total, following, writes, posts)


def shows_other_pages(page: dict[str, Any], count: int) -> bool:
    """Whether stored JSON with `count` items, in any style, says that the list goes on."""
    if isinstance(page.get("hasMore"), bool):
        return bool(page["hasMore"])
    has_cursor = any(key.startswith("next") and value for key, value in page.items())
    has_next_number = _with_paging(page.get("meta"))["paging"] == "has-more"
    return has_cursor or has_next_number or (_count(page, "total") or 0) > count


def _after_cursor(parameter: str, cursor: object) -> NextPage | None:
    return None if cursor is None or cursor == "" else NextPage({parameter: cursor})


def _with_paging(meta: object) -> dict[str, Any]:
    """`meta` with a `paging` key that says whether there is more, by the best evidence in it."""
    fields = meta if isinstance(meta, dict) else {}
    if isinstance(fields.get("hasMore"), bool):
        return {**fields, "paging": "has-more" if fields["hasMore"] else "exhausted"}
    page, pages = _count(fields, "page"), _count(fields, "totalPages")
    limit, total = _count(fields, "limit"), _count(fields, "total")
    if page is not None and pages is not None:
        has_more = page < pages
    elif page is not None and limit is not None and total is not None:
        has_more = page * limit < total
    else:
        return {**fields, "paging": "did-not-say"}
    return {**fields, "paging": "has-more" if has_more else "exhausted"}


def _count(fields: object, key: str) -> int | None:
    value = fields.get(key) if isinstance(fields, dict) else None
    if type(value) is float and value.is_integer():
        return int(value)
    return value if type(value) is int else None
