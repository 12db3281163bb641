"""Results that are one page of a longer list. Iterating one gives the whole list, or raises."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypeVar, cast, get_args

from nexus._core.flow.steps import Flow, ItemFlow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode
from nexus._core.model import Model
from nexus._core.paging import styles
from nexus._core.paging.walk import Walk
from nexus._core.serde.fields import fields_of
from nexus.errors import NexusError

if TYPE_CHECKING:
    from pandas import DataFrame

    from nexus._notebook.rows import RowCollector

    class _FrameOrAwaitable(DataFrame):
        """For type checkers: a DataFrame from the sync client, an awaitable from the async one."""

        def __await__(self) -> Generator[Any, None, DataFrame]: ...


T = TypeVar("T")
P = TypeVar("P", bound="PageBase[Any]")


class _Driver(Protocol):
    config: Config
    is_async: bool

    def pull(self, feed: ItemFlow[Any]) -> Any: ...


class PageBase(Model, Generic[T]):
    """One page. It has no length, which could be mistaken for the length of the whole list."""

    __slots__ = ("_cut_off", "_driver", "_is_newest_page", "_loaded", "_page_of")
    _ITEMS: ClassVar[str]

    # Only a page that a client returned has these two.
    _driver: _Driver
    _loaded: styles.LoadedPage

    # These go into pickles, so their names must not change.
    _cut_off: bool  # whether the list has other pages to load
    _is_newest_page: bool  # whether those come before this page, as in a transcript
    _page_of: Any  # the items' type, where the class is generic and so does not say

    @classmethod
    def from_dict(cls, json: Mapping[str, Any]) -> Self:
        """The page for JSON that `to_dict()` returned. It cannot load the rest of its list."""
        if getattr(cls, "__parameters__", ()):  # `Page[T]`, whose JSON does not name its `T`
            raise TypeError(
                f"A {cls.__name__} cannot be read from a dict. Store its items instead, as "
                "[item.to_dict() for item in page], and read each with its class's from_dict."
            )
        page = super().from_dict(json)
        page._cut_off = styles.shows_other_pages(page._json or {}, len(page._own_items()))
        page._is_newest_page = True  # the JSON does not say, and this never gives rows out of order
        return page

    def __bool__(self) -> bool:
        return bool(self._own_items())

    def __getstate__(self) -> dict[str, Any]:
        return {
            **super().__getstate__(),
            "_cut_off": self._has_more(),
            "_is_newest_page": self._has_older_pages(),
            "_page_of": self._item_type(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._cut_off, self._page_of = state["_cut_off"], state["_page_of"]
        self._is_newest_page = state.get("_is_newest_page", False)

    def _repr_html_(self) -> str:
        from nexus._notebook.table import html_table

        return html_table(self._own_items(), self._item_type(), has_more=self._has_more())

    def _attach(self, driver: _Driver, loaded: styles.LoadedPage) -> None:
        self._driver, self._loaded = driver, loaded
        self._cut_off = loaded.next is not None
        self._is_newest_page = isinstance(loaded.style, styles.Backwards)

    def _item_type(self) -> Any:
        if hasattr(self, "_page_of"):
            return self._page_of
        items = next(field for field in fields_of(type(self)) if field.name == self._ITEMS)
        return get_args(items.type)[0]

    def _own_items(self) -> list[T]:
        items = getattr(self, self._ITEMS)
        return items if isinstance(items, list) else []

    def _has_more(self) -> bool:
        return getattr(self, "_cut_off", False)

    def _has_older_pages(self) -> bool:
        return self._has_more() and self._is_newest_page

    def _check_can_load(self) -> None:
        if self._has_more() and not hasattr(self, "_driver"):
            raise NexusError(
                "A page that was stored or copied holds no client, so it cannot load the rest of "
                f"its list. Its own items are in .{self._ITEMS}."
            )

    def _first_batch(self, *, is_async: bool) -> list[T]:
        """The items that come before any other page is loaded."""
        if not hasattr(self, "_driver") or self._driver.is_async == is_async:
            return [] if self._has_older_pages() else self._own_items()
        if is_async:
            raise TypeError("This page is from the sync client: iterate it with `for`.")
        raise TypeError(
            "This page is from the async client: iterate it with `async for`, "
            "or use `await page.to_dataframe()`."
        )

    def _other_pages(self) -> ItemFlow[list[T]]:
        """The flow for the later pages, or for the whole of a transcript."""
        self._check_can_load()
        walk = Walk(self._driver.config, self._loaded, self._item_type())
        return walk.oldest_first(self._own_items()) if self._is_newest_page else walk.later_pages()

    def _batches(self) -> Iterator[list[T]]:
        """The whole list in order, a page at a time."""
        yield self._first_batch(is_async=False)
        pages = self._other_pages() if self._has_more() else None
        while pages and (items := self._driver.pull(pages)) is not None:
            yield items

    async def _async_batches(self) -> AsyncGenerator[list[T], None]:
        yield self._first_batch(is_async=True)
        pages = self._other_pages() if self._has_more() else None
        while pages and (items := await self._driver.pull(pages)) is not None:
            yield items

    def _rows(self, progress: bool, max_rows: int | None) -> RowCollector:
        from nexus._notebook.rows import RowCollector

        expected: int | None = len(self._own_items())
        if hasattr(self, "_loaded") and self._has_more():
            total = self._loaded.total
            expected = None if total is None else max(total - self._loaded.start, 0)
        return RowCollector(self._item_type(), expected, max_rows, progress)

    def _dataframe(self, progress: bool = False, max_rows: int | None = None) -> DataFrame:
        return self._rows(progress, max_rows).collect(self._batches())

    async def _async_dataframe(self, progress: bool, max_rows: int | None) -> DataFrame:
        return await self._rows(progress, max_rows).collect_async(self._async_batches())


class SyncPaged(PageBase[T]):
    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        """The items of the list from this page on. A transcript comes whole, oldest first."""
        self._check_can_load()
        for items in self._batches():
            yield from items


class AsyncPaged(PageBase[T]):
    __slots__ = ()

    async def __aiter__(self) -> AsyncIterator[T]:
        """The items of the list from this page on. A transcript comes whole, oldest first."""
        self._check_can_load()
        async for items in self._async_batches():
            for item in items:
                yield item


class Paged(SyncPaged[T], AsyncPaged[T]):
    """A paged result with fields of its own. Both clients return the same class."""

    __slots__ = ()

    def to_dataframe(
        self, *, progress: bool = False, max_rows: int | None = None
    ) -> _FrameOrAwaitable:
        """The items that iterating this result gives, as a DataFrame. Needs the `notebook` extra.

        Await it if the async client returned this page.

        Args:
            progress: Whether to show a progress bar.
            max_rows: The most rows to take. No page beyond them is loaded, except for a
                transcript, whose first rows are on the page that is loaded last.
        """
        is_async = hasattr(self, "_driver") and self._driver.is_async
        collect = self._async_dataframe if is_async else self._dataframe
        return cast("_FrameOrAwaitable", collect(progress, max_rows))


def fetch_page(driver: _Driver, call: Call[Any], kind: type[P]) -> Flow[P]:
    """Make a call whose payload is a bare list of `call.result`, and return it as a `kind`."""
    loaded = yield from styles.load_page(driver.config, call, styles.BY_ENVELOPE)
    page: P = decode(kind, loaded.json)
    item_type: Any = call.result
    setattr(page, kind._ITEMS, decode(list[item_type], loaded.items))
    page._page_of = item_type
    page._attach(driver, loaded)
    return page


def fetch_paged(driver: _Driver, call: Call[T], style: styles.Style) -> Flow[T]:
    """Make a call whose result is a `Paged` model."""
    loaded = yield from styles.load_page(driver.config, call, style)
    result: T = decode(call.result, loaded.json)
    if isinstance(result, PageBase):  # otherwise the payload is no object, and is returned as it is
        result._attach(driver, loaded)
    return result
