"""Reads a list from page to page: each item that stays in it comes once, or the walk raises.

Page numbers and offsets count from the start of the list. When an earlier item is added, later ones
move back and would come twice; when one is removed, they move forward and would be missed. The
first fault is fixed by skipping ids that were seen. The second shows as a change in the server's
total, and then the walk trusts a page only if it holds an *anchor*, an item that was seen before,
or if it is the list's first page. Nothing can have been missed before such a page.

A list that does not change is read with one request for each page. But if the server gives no
total, each write by this client is taken as a sign that the list may have changed.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from nexus._core.flow.steps import Flow, ItemFlow
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode
from nexus._core.paging.seen import SeenIds, ids_of
from nexus._core.paging.styles import ByIndex, LoadedPage, NextPage, QueryValues, load_page
from nexus.errors import NexusError

MAX_EMPTY_PAGES: Final = 20
MAX_PASSES: Final = 20


class Walk:
    """One iteration over the pages that follow `first`."""

    def __init__(self, config: Config, first: LoadedPage, item_type: Any) -> None:
        self._config = config
        self._list_type = list[item_type]
        self._origin = first.start  # how many items the caller chose to pass over
        self._page = first  # the last page that was trusted
        self._page_size = max(len(first.items), 1)
        self._seen = SeenIds()
        self._seen.add(ids_of(first.items))
        self._count = len(first.items)  # distinct items so far
        self._guard = _LoopGuard(first)
        self._is_rereading = False  # whether the last page ended in an item that was seen before
        self._was_reordered = False
        self._started_again = False  # if so, any item that was seen may still be ahead

    def oldest_first(self, newest_items: list[Any]) -> ItemFlow[list[Any]]:
        """Load all the older pages of a transcript, then yield the items of each page in order."""
        pages = [newest_items]
        while (items := (yield from self._advance())) is not None:
            pages.append(items)
        yield from reversed(pages)

    def later_pages(self) -> ItemFlow[list[Any]]:
        """Yield the new items of each later page, which is loaded when it is reached."""
        yield from self._to_the_end()
        # An item that moved from ahead of the walk to behind it is found by another pass.
        for _ in range(MAX_PASSES):
            count_before = self._count
            if not self._was_reordered or self._origin + self._count >= (self._page.total or 0):
                return
            if self._origin:
                break
            self._started_again = True
            yield self._accept((yield from self._load_at(0)))
            yield from self._to_the_end()
            if self._count == count_before:
                return
        raise self._lost_place()

    def _to_the_end(self) -> ItemFlow[list[Any]]:
        while (items := (yield from self._advance())) is not None:
            yield items

    def _advance(self) -> Flow[list[Any] | None]:
        """Return the new items of the next page, or `None` at the end of the list."""
        last = self._page
        if last.next is None:
            return None
        page = yield from self._load(last.next.query, last.end)
        growth = _growth(last, page)
        if self._may_have_changed_unseen(last):
            is_trusted = self._repeats(page) > 0
            return self._accept(page if is_trusted else (yield from self._find_place(last, 0)))
        if not growth and self._guard.is_repeat(page, last.next):
            return None
        repeats = self._repeats(page)
        if not self._is_rereading and repeats > max(growth, 0):
            self._was_reordered = True
        if not growth:
            return self._accept(page)
        if not self._seen.can_bridge(abs(growth)):
            raise self._lost_place()
        if not repeats:
            page = yield from self._find_place(last, growth)
        return self._accept(page, skip=self._items_to_skip(page, growth))

    def _may_have_changed_unseen(self, last: LoadedPage) -> bool:
        """Whether this client wrote since `last`, in a list that has ids but no total."""
        if last.total is not None or not isinstance(last.style, ByIndex):
            return False
        has_written = self._config.traffic.get().last_write >= last.requested_at
        return has_written and self._repeats(last) > 0

    def _find_place(self, last: LoadedPage, growth: int) -> Flow[LoadedPage]:
        """Return a page that can be trusted, after the total changed by `growth` since `last`."""
        for index in self._places_to_try(last.end, growth):
            page = yield from self._load_at(index)
            if self._repeats(page):
                return page
            if page.start == self._origin and self._seen.is_complete:
                # After a loop that deletes each item, the total has fallen by all that were read.
                all_gone = last.end + _growth(last, page) == self._origin
                if not self._origin or (all_gone and last.start == self._origin):
                    self._started_again = not all_gone
                    if all_gone:
                        self._seen.assume_gone()
                    return page
            if not page.start:
                break
        raise self._lost_place()

    def _places_to_try(self, end: int, growth: int) -> Iterator[int]:
        """Where the last item would be if all changes came before it, then each earlier page."""
        index = self._origin if end + growth == self._origin else end + growth - 1
        while index > 0:
            yield index
            index = end - 1 if index >= end else index - self._page_size
        yield 0

    def _repeats(self, page: LoadedPage) -> int:
        return sum(item_id in self._seen for item_id in ids_of(page.items))

    def _items_to_skip(self, page: LoadedPage, growth: int) -> int:
        """How many items before the page's first anchor to leave out.

        They may have been forgotten, passed over by the caller, or just added. A loop that adds
        items to the front would never end if it were given them.
        """
        ids = ids_of(page.items)
        if None in ids:
            raise self._lost_place()
        if self._seen.is_complete and not self._origin and growth < 0:
            return 0
        return next((index for index, item_id in enumerate(ids) if item_id in self._seen), 0)

    def _accept(self, page: LoadedPage, skip: int = 0) -> list[Any]:
        """Move on to `page`, and return its new items as models."""
        if self._started_again and not self._seen.is_complete:
            raise self._lost_place()
        items = page.items[skip:]
        ids = ids_of(items)
        new = [item for item, item_id in zip(items, ids, strict=True) if item_id not in self._seen]
        self._is_rereading = bool(ids) and ids[-1] in self._seen
        self._seen.add(ids)
        self._count += len(new)
        if page.total is None:
            page.total = self._page.total
        self._page, self._page_size = page, max(self._page_size, len(page.items))
        self._guard.check(page, has_new_items=bool(new))
        models: list[Any] = decode(self._list_type, new)
        return models

    def _load_at(self, index: int) -> Flow[LoadedPage]:
        style = self._page.style
        assert isinstance(style, ByIndex)  # no other style has a total
        query = style.query_at(index, self._page_size)
        return self._load(query, style.index_of(query, self._page_size))

    def _load(self, query: QueryValues, start: int) -> Flow[LoadedPage]:
        call = self._page.call.replace(query={**(self._page.call.query or {}), **query})
        return load_page(self._config, call, self._page.style, start)

    def _lost_place(self) -> NexusError:
        return NexusError(
            f"The list at {self._page.call.route} changed so much during the iteration that items "
            "could be missed or repeated. Iterate it again, or narrow it with a filter."
        )


def _growth(earlier: LoadedPage, later: LoadedPage) -> int:
    """How much the list grew between two responses. It is 0 if either gave no total."""
    return 0 if earlier.total is None or later.total is None else later.total - earlier.total


class _LoopGuard:
    """Ends a walk that would never end, in constant memory."""

    def __init__(self, first: LoadedPage) -> None:
        self._route = first.call.route
        self._last_items = first.items  # of the last page that had any
        self._empty_pages = 0 if first.items else 1  # in a row
        self._pages = self._pages_at_last_item = 1
        self._saved_cursor: QueryValues | None = None

    def is_repeat(self, page: LoadedPage, asked: NextPage) -> bool:
        """Whether the server sent the last page again, which some do past the end of a list."""
        if not page.items or page.items != self._last_items:
            return False
        if asked.promised:
            raise NexusError(f"{self._route} promised another page, but sent the same one again.")
        return True

    def check(self, page: LoadedPage, *, has_new_items: bool) -> None:
        """Raise if the walk should not go on after `page`."""
        self._pages += 1
        self._last_items = page.items or self._last_items
        self._empty_pages = 0 if page.items else self._empty_pages + 1
        if has_new_items:
            self._pages_at_last_item = self._pages
        if page.next is None:
            return
        if self._empty_pages >= MAX_EMPTY_PAGES:
            raise NexusError(
                f"{self._route} promises more, but sent {self._empty_pages} empty pages in a row."
            )
        # After a change, the walk may have to read all the earlier pages once more.
        if self._pages > 2 * self._pages_at_last_item + MAX_EMPTY_PAGES:
            raise NexusError(
                f"{self._route} promises more, but its pages hold no new item. "
                "The list may be changing faster than it can be read."
            )
        if not isinstance(page.style, ByIndex):
            self._check_cursor(page.next.query)

    def _check_cursor(self, cursor: QueryValues) -> None:
        # Brent's method: a cursor saved at each power of two reveals a cycle of any length.
        if cursor == self._saved_cursor:
            raise NexusError(f"{self._route} sent a cursor that leads back to an earlier page.")
        if self._pages.bit_count() == 1:
            self._saved_cursor = cursor
