"""Reads a list from page to page, so that each item that stays in it comes once.

Page numbers and offsets count from the front. When an earlier item is added, the later ones would
come twice, and when one is removed they would be missed. So the walk skips the ids that it has
seen. Once the list has changed, it also lets each page overlap the last one, and trusts a page only
if that holds an *anchor*: an item that the walk has already passed.

An unread item can still move to the front, as a conversation does with each new message. That can
look just like the arrival of a new item, so after a change the walk ends by reading the front.
"""

from __future__ import annotations

from collections import Counter
from typing import Any, Final

from nexus._core.flow.steps import Flow, ItemFlow
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode
from nexus._core.paging.styles import ByOffset, LoadedPage, QueryValues, load_page
from nexus.errors import NexusError

_ID_KEYS: Final = ("id", "rowId", "threadId", "path")
_OVERLAP: Final = 2  # items
_SMALLEST_PAGE: Final = 20  # while a list is changing. It is the default of the API.
_MAX_PASSES: Final = 4
_PATIENCE: Final = 20  # pages


class Walk:
    """One iteration over the pages that follow `first`."""

    def __init__(self, config: Config, first: LoadedPage, item_type: Any) -> None:
        self._config = config
        self._list_type = list[item_type]
        self._first = first
        self._origin = first.start  # how many items the caller chose to pass over
        self._page = first  # the last page that was trusted
        self._page_size = max(len(first.items), _SMALLEST_PAGE)
        ids = ids_of(first.items)
        self._can_overlap = isinstance(first.style, ByOffset) and None not in ids
        # Ordered sets. They differ only in a later pass from the front, which has its own anchors.
        self._seen = self._anchors = {id: None for id in ids if id is not None}
        self._has_changed = self._has_unread_part_changed = False
        self._idle_pages = 0 if first.items else 1  # in a row, with nothing new
        self._requests_left = _PATIENCE + 5 * first.remaining // max(len(first.items), 1)
        self._was_repeat = False
        self._cursors: set[str] = set()

    def oldest_first(self, newest_items: list[Any]) -> ItemFlow[list[Any]]:
        """Load all the older pages of a transcript, then yield the items of each page in order."""
        pages = [newest_items]
        while page := (yield from self._next_page()):
            pages.append(self._accept(page))
        yield from reversed(pages)

    def later_pages(self) -> ItemFlow[list[Any]]:
        """Yield the new items of each later page, which is loaded when it is reached."""
        while page := (yield from self._next_page()):
            yield self._accept(page)
        if self._origin or not self._has_changed or self._has_only_grown_by_own_posts():
            return
        # Nothing is yielded until the last pass, or a loop that adds items would keep them going.
        found: list[Any] = []
        total = self._page.total or 0
        # Each pass finds what moved during the one before it, and so is shorter.
        for passes_left in reversed(range(_MAX_PASSES)):
            if self._has_changed:
                found += yield from self._reread_front(total, is_last=not passes_left)
        yield found

    def _has_only_grown_by_own_posts(self) -> bool:
        """Whether the loop explains every change. One that copies items should not get copies."""
        posts = self._page.posts - self._first.posts
        growth = self._page.growth_since(self._first)
        return 0 < posts == growth and not self._has_unread_part_changed

    def _reread_front(self, total: int, *, is_last: bool) -> Flow[list[Any]]:
        """The new items up to a page whose second half is known items, in their known order."""
        self._seen = self._anchors | self._seen
        ranks: dict[object, int] = {id: rank for rank, id in enumerate(self._seen)}
        self._anchors, self._idle_pages = {}, 0
        found: list[Any] = []
        page: LoadedPage | None = yield from self._load_at(0)
        while page:
            found += self._accept(page)
            if not page.start:
                self._has_changed = False
            order = [ranks.get(id, -1) for id in ids_of(page.items)[len(page.items) // 2 :]]
            # While the count is short, an item may have moved to another place than the front.
            is_short = len(self._seen) < min(total, page.total or 0)
            may_stop = not is_short or (self._has_changed and not is_last)
            if may_stop and -1 not in order and order == sorted(order):
                break
            page = yield from self._next_page()
        return found

    def _next_page(self) -> Flow[LoadedPage | None]:
        last = self._page
        if last.next is None:
            return None
        if self._should_overlap(last):
            return (yield from self._find_place(last))
        page = yield from self._load(last.next, last.end)
        growth = page.growth_since(last)
        if not growth and not last.has_more and page.items == last.items:
            return None  # some servers send their last page again, past the end of the list
        has_anchor = self._first_anchor(page) is not None
        self._has_changed |= self._can_overlap and (has_anchor or growth != 0)
        if self._has_changed and growth and not has_anchor:
            return (yield from self._find_place(last))
        return page

    def _should_overlap(self, last: LoadedPage) -> bool:
        if last.total is not None:
            return self._has_changed
        # With no total, the only warning of a removal is a write by this client.
        has_written = self._config.traffic.get().writes > last.writes
        return self._can_overlap and has_written and not self._idle_pages

    def _find_place(self, last: LoadedPage) -> Flow[LoadedPage]:
        """Return a page that has an anchor or, if all of them are gone, the starting page."""
        index = last.end - _OVERLAP
        page = yield from self._load_at(index)
        # First assume that all the growth was behind us. Then step back.
        step = page.growth_since(last) or -_OVERLAP
        while self._first_anchor(page) is None:
            # Where the unread items begin, if all those that were removed came before them.
            earliest = self._origin if page.total is None else max(page.total - last.remaining, 0)
            if index < last.end - _OVERLAP and page.start < max(min(earliest, self._origin), 1):
                if earliest < self._origin:
                    raise NexusError(
                        f"The list at {page.call.route} has lost all the items that were read, and "
                        "others, so the later page that this loop began at cannot be found again. "
                        "Read the list before you change it: `for item in list(page)`."
                    )
                break
            index, step = index + step, -self._page_size // 2
            page = yield from self._load_at(index)
        return page

    def _first_anchor(self, page: LoadedPage) -> int | None:
        return next((i for i, id in enumerate(ids_of(page.items)) if id in self._anchors), None)

    def _accept(self, page: LoadedPage) -> list[Any]:
        """Move on to `page`, and return its new items as models."""
        rows = list(zip(ids_of(page.items), page.items, strict=True))
        if self._can_overlap:
            if (anchor := self._first_anchor(page)) is not None:
                # What lies before it was just added, or moved, or passed over by the caller. A loop
                # that adds items to the front would never end if it were given them now.
                rows = rows[anchor:]
            else:  # those that the caller passed over make anchors that its loop will not delete
                passed_over = rows[: max(self._origin - page.start, 0)]
                self._seen.update((id, None) for id, _ in passed_over if id is not None)
        new = [item for id, item in rows if id not in self._seen]
        for ids in self._anchors, self._seen:
            ids.update((id, None) for id, _ in rows if id is not None)
        if new and len(self._seen) + page.remaining != self._first.total:
            self._has_unread_part_changed = True
        self._idle_pages = 0 if new else self._idle_pages + 1
        if problem := self._why_endless(self._page, page):
            raise NexusError(f"The list at {page.call.route} {problem}.")
        self._page, self._page_size = page, max(self._page_size, len(page.items))
        models: list[Any] = decode(self._list_type, new)
        return models

    def _why_endless(self, last: LoadedPage, page: LoadedPage) -> str | None:
        """What is wrong, if the server's paging is broken or the list cannot be caught up with."""
        same = [ours == theirs for ours, theirs in zip(last.items, page.items, strict=False)]
        is_repeat = set(same) == {True} and page.start != last.start and page.total == last.total
        # Once is no proof in a changing list: a page of items may have come while as many left.
        if is_repeat and (self._was_repeat or not self._has_changed):
            return "promised another page, but sent the same one again"
        self._was_repeat = is_repeat
        if page.next is None:
            return None
        if not isinstance(page.style, ByOffset):
            if (cursor := repr(page.next)) in self._cursors:
                return "sent a cursor that leads back to an earlier page"
            self._cursors.add(cursor)
        reread_pages = 2 * len(self._seen) // self._page_size if self._has_changed else 0
        if self._idle_pages >= _PATIENCE + reread_pages:
            return f"promises more, but sent {self._idle_pages} pages with no new item"
        is_no_nearer = last.start <= page.start and 0 < last.remaining <= page.remaining
        if is_no_nearer and self._requests_left < 0:
            return "grows as fast as it is read. Narrow it with a filter"
        return None

    def _load_at(self, index: int) -> Flow[LoadedPage]:
        style = self._page.style
        assert isinstance(style, ByOffset)
        query = style.query_at(max(index, 0), self._page_size)
        return self._load(query, style.index_of(query, query["limit"]))

    def _load(self, query: QueryValues, start: int) -> Flow[LoadedPage]:
        call = self._page.call.replace(query={**self._page.query, **query})
        self._requests_left -= 1
        return load_page(self._config, call, self._page.style, start)


def ids_of(items: list[Any]) -> list[str | int | None]:
    """The id of each item on a page, or `None` where it has none or shares it with another."""
    ids = [_id_of(item) for item in items]
    counts = Counter(ids)
    return [id if counts[id] == 1 else None for id in ids]


def _id_of(item: object) -> str | int | None:
    if isinstance(item, dict):
        for key in _ID_KEYS:
            if key in item:
                return item[key] if isinstance(item[key], str | int) else None
    return None
