"""How each style of list says where its next page is, and the flow that walks the pages.

All of it reads the JSON as it was sent, so neither drift nor a caller's change to a model can
derail it. The next request repeats the caller's arguments and changes one.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from nexus._core.flow.steps import Flow, ItemFlow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode, fetch_json
from nexus.errors import NexusError

MAX_EMPTY_PAGES: Final = 20


class NextPage(NamedTuple):
    """The query values that ask for the next page, and whether the server said there is one."""

    query: Mapping[str, object]
    promised: bool = True


class Style:
    """A style of paging. `items` is the payload's key for the list."""

    def __init__(self, items: str) -> None:
        self.items = items

    def shape(self, payload: Any, meta: Any) -> Any:
        """The JSON of the result, given the envelope's two halves."""
        return {} if payload is None else payload

    def onward(self, query: Mapping[str, Any], page: dict[str, Any], seen: int) -> NextPage | None:
        """The way past `page`, if any. `seen` counts the items of all pages so far."""
        raise NotImplementedError

    def items_of(self, page: object) -> list[Any]:
        items = page.get(self.items) if isinstance(page, dict) else None
        return items if isinstance(items, list) else []


class ByNumber(Style):
    """Numbered pages, described by a `meta` object."""

    def shape(self, payload: Any, meta: Any) -> Any:
        page = super().shape(payload, meta)
        if isinstance(page, dict) and "meta" not in page:
            return {**page, "meta": _with_paging(meta)}
        return page

    def onward(self, query: Mapping[str, Any], page: dict[str, Any], seen: int) -> NextPage | None:
        meta = _with_paging(page.get("meta"))
        following = {"page": int(query.get("page") or 1) + 1}
        if meta["paging"] != "did-not-say":
            return NextPage(following) if meta["paging"] == "has-more" else None
        total = _number(meta, "total")
        is_over = not self.items_of(page) or (total is not None and seen >= total)
        return None if is_over else NextPage(following, promised=False)


class _ByEnvelope(ByNumber):
    """Numbered pages whose payload is the bare list."""

    def shape(self, payload: Any, meta: Any) -> Any:
        return {"data": payload if isinstance(payload, list) else [], "meta": _with_paging(meta)}


BY_ENVELOPE: Final = _ByEnvelope("data")


class ByOffset(Style):
    """Pages that start at an offset, up to a `total`."""

    def onward(self, query: Mapping[str, Any], page: dict[str, Any], seen: int) -> NextPage | None:
        count, total = len(self.items_of(page)), _number(page, "total")
        offset = int(query.get("offset") or 0) + count
        if total is None:
            return NextPage({"offset": offset}, promised=False) if count else None
        return NextPage({"offset": offset}) if offset < total else None


class ByCursor(Style):
    """Pages that name the next with an opaque cursor. Only its absence ends the list."""

    def __init__(self, items: str, cursor: str, parameter: str) -> None:
        super().__init__(items)
        self.cursor = cursor
        self.parameter = parameter

    def onward(self, query: Mapping[str, Any], page: dict[str, Any], seen: int) -> NextPage | None:
        cursor = page.get(self.cursor)
        return None if cursor is None else NextPage({self.parameter: cursor})


class Position(NamedTuple):
    """Where one page leaves off. It holds no later page, so walking takes flat memory."""

    call: Call[Any]
    style: Style
    items: list[Any]
    seen: int
    onward: NextPage | None


def load_page(
    config: Config, call: Call[Any], style: Style, seen: int = 0
) -> Flow[tuple[Any, Position]]:
    """Make a paged call, and give the JSON of its result and where that leaves off."""
    page = style.shape(*(yield from fetch_json(config, call)))
    items = style.items_of(page)
    seen += len(items)
    onward = style.onward(call.query or {}, page, seen) if isinstance(page, dict) else None
    return page, Position(call, style, items, seen, onward)


def later_items(config: Config, position: Position, item_type: Any) -> ItemFlow[list[Any]]:
    """The items of each page after `position`, one list a page."""
    empty = 0 if position.items else 1
    before = position.items  # the last page that had any
    while (onward := position.onward) is not None:
        call = position.call.replace(query={**(position.call.query or {}), **onward.query})
        _, position = yield from load_page(config, call, position.style, position.seen)
        if position.items and position.items == before:
            if not onward.promised:
                return
            raise NexusError(f"{call.route} promised another page, but sent the same one again.")
        empty, before = (0, position.items) if position.items else (empty + 1, before)
        if empty >= MAX_EMPTY_PAGES and position.onward is not None:
            raise NexusError(f"{call.route} promises more, but sent {empty} empty pages in a row.")
        yield decode(list[item_type], position.items)


def _with_paging(meta: object) -> dict[str, Any]:
    """`meta` with a `paging` key that says whether there is more, by the best evidence in it."""
    fields = meta if isinstance(meta, dict) else {}
    page, pages, limit, total = (
        _number(fields, k) for k in ("page", "totalPages", "limit", "total")
    )
    if isinstance(fields.get("hasMore"), bool):
        has_more = fields["hasMore"]
    elif page is not None and pages is not None:
        has_more = page < pages
    elif page is not None and limit is not None and total is not None:
        has_more = page * limit < total
    else:
        return {**fields, "paging": "did-not-say"}
    return {**fields, "paging": "has-more" if has_more else "exhausted"}


def _number(fields: Mapping[str, Any], key: str) -> float | None:
    value = fields.get(key)
    return value if type(value) in (int, float) else None
