"""Results that are one page of a longer list. Iterating one never stops short in silence."""

from __future__ import annotations

from collections.abc import AsyncIterator, Generator, Iterator, Mapping
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    Protocol,
    TypeVar,
    cast,
    get_args,
)

from nexus._core.flow.steps import Flow, ItemFlow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode
from nexus._core.model import Model, fields_of
from nexus._core.paging.styles import BY_ENVELOPE, ByCursor, Position, Style, later_items, load_page
from nexus.errors import NexusError

if TYPE_CHECKING:
    from pandas import DataFrame

    from nexus._notebook.rows import RowCollector

    class _EitherClientsFrame(DataFrame):
        """For type checkers: a DataFrame from the sync client, an awaitable from the async one."""

        def __await__(self) -> Generator[Any, None, DataFrame]: ...


T = TypeVar("T")
P = TypeVar("P", bound="PageBase[Any]")


class _Driver(Protocol):
    config: Config
    is_async: ClassVar[bool]

    def pull(self, feed: ItemFlow[Any]) -> Any: ...


class _Origin(NamedTuple):
    """How a page came, which is also the way to the pages after it."""

    driver: _Driver
    position: Position

    def later(self, item_type: Any) -> ItemFlow[list[Any]]:
        return later_items(self.driver.config, self.position, item_type)

    def items_before(self) -> int | None:
        """How many items the caller passed over to start at this page, where that can be told."""
        query: Mapping[str, Any] = self.position.call.query or {}
        if isinstance(self.position.style, ByCursor):
            return None
        pages_before = int(query.get("page") or 1) - 1
        return int(query.get("offset") or 0) + pages_before * len(self.position.items)


class PageBase(Model, Generic[T]):
    """One page. It has no length, which would pass for the length of the whole list."""

    __slots__ = ("_cut_off", "_origin", "_page_of")
    _ITEMS: ClassVar[str]

    _origin: _Origin  # unset in a copy, and in a page that the user built
    _cut_off: bool  # set in a copy: whether there were later pages
    _page_of: Any  # the items' type, where the class is generic and so does not say

    def __bool__(self) -> bool:
        return bool(self._own_items())

    def __getstate__(self) -> dict[str, Any]:
        own = {"_cut_off": self._has_more(), "_page_of": self._item_type()}
        return {**super().__getstate__(), **own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._cut_off, self._page_of = state["_cut_off"], state["_page_of"]

    def _repr_html_(self) -> str:
        from nexus._notebook.table import html_table

        return html_table(self._own_items(), self._item_type(), has_more=self._has_more())

    def _item_type(self) -> Any:
        if hasattr(self, "_page_of"):
            return self._page_of
        items = next(field for field in fields_of(type(self)) if field.name == self._ITEMS)
        return get_args(items.type)[0]

    def _own_items(self) -> list[T]:
        items = getattr(self, self._ITEMS)
        return items if isinstance(items, list) else []

    def _has_more(self) -> bool:
        if hasattr(self, "_origin"):
            return self._origin.position.onward is not None
        return getattr(self, "_cut_off", False)

    def _way_on(self, *, is_async: bool) -> _Origin | None:
        """The way to the later pages, if there are any. Raises if they cannot be had."""
        if not hasattr(self, "_origin"):
            if self._has_more():
                raise NexusError(
                    "A pickled or copied page holds no client, so it cannot load the pages after "
                    f"it. Its own items are in .{self._ITEMS}."
                )
            return None
        if self._origin.driver.is_async != is_async:
            if is_async:
                raise TypeError("This page is from the sync client: iterate it with `for`.")
            raise TypeError(
                "This page is from the async client: iterate it with `async for`, "
                "or use `await page.to_dataframe()`."
            )
        return self._origin if self._has_more() else None

    def _expected_items(self) -> int | None:
        """How many items this page and the later ones hold, if the server has said."""
        if not hasattr(self, "_origin") or not self._has_more():
            return len(self._own_items())
        total = getattr(getattr(self, "meta", self), "total", None)
        before = self._origin.items_before()
        return max(total - before, 0) if type(total) is int and before is not None else None

    def _gathering(self, progress: bool, max_rows: int | None) -> RowCollector:
        from nexus._notebook.rows import RowCollector

        expected = self._expected_items()
        rows = RowCollector(
            self._item_type(), expected=expected, max_rows=max_rows, progress=progress
        )
        rows.add(self._own_items())
        return rows


class SyncPaged(PageBase[T]):
    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        """The items of this page and of every later one, each page loaded when it is reached."""
        origin = self._way_on(is_async=False)
        yield from self._own_items()
        if origin is not None:
            later = origin.later(self._item_type())
            while (items := origin.driver.pull(later)) is not None:
                yield from items


class AsyncPaged(PageBase[T]):
    __slots__ = ()

    async def __aiter__(self) -> AsyncIterator[T]:
        """The items of this page and of every later one, each page loaded when it is reached."""
        origin = self._way_on(is_async=True)
        for item in self._own_items():
            yield item
        if origin is not None:
            later = origin.later(self._item_type())
            while (items := await origin.driver.pull(later)) is not None:
                for item in items:
                    yield item


class Paged(SyncPaged[T], AsyncPaged[T]):
    """A paged result with fields of its own. Both clients give the same class."""

    __slots__ = ()

    def to_dataframe(
        self, *, progress: bool = False, max_rows: int | None = None
    ) -> _EitherClientsFrame:
        """The items of this page and all later ones as a DataFrame. Needs the `notebook` extra.

        Await it if the async client gave this page.

        Args:
            progress: Whether to show a progress bar.
            max_rows: The most rows to take. No page beyond them is loaded.
        """
        is_async = hasattr(self, "_origin") and self._origin.driver.is_async
        gather: Any = async_frame_of_pages if is_async else frame_of_pages
        return cast("_EitherClientsFrame", gather(self, progress, max_rows))


def frame_of_pages(
    page: PageBase[Any], progress: bool = False, max_rows: int | None = None
) -> DataFrame:
    """The DataFrame of `page` and the pages after it, which the sync client loads."""
    with page._gathering(progress, max_rows) as rows:
        if rows.wants_more and (origin := page._way_on(is_async=False)):
            later = origin.later(page._item_type())
            while rows.wants_more:
                rows.add(origin.driver.pull(later))
    return rows.frame()


async def async_frame_of_pages(
    page: PageBase[Any], progress: bool, max_rows: int | None
) -> DataFrame:
    """The DataFrame of `page` and the pages after it, which the async client loads."""
    with page._gathering(progress, max_rows) as rows:
        if rows.wants_more and (origin := page._way_on(is_async=True)):
            later = origin.later(page._item_type())
            while rows.wants_more:
                rows.add(await origin.driver.pull(later))
    return rows.frame()


def fetch_page(driver: _Driver, call: Call[Any], kind: type[P]) -> Flow[P]:
    """Make a call whose payload is a bare list of `call.result`, and give it as a `kind`."""
    json, position = yield from load_page(driver.config, call, BY_ENVELOPE)
    page: P = decode(kind, json)
    item_type: Any = call.result
    setattr(page, kind._ITEMS, decode(list[item_type], position.items))
    page._origin, page._page_of = _Origin(driver, position), item_type
    return page


def fetch_paged(driver: _Driver, call: Call[T], style: Style) -> Flow[T]:
    """Make a call whose result is a `Paged` model."""
    json, position = yield from load_page(driver.config, call, style)
    result: T = decode(call.result, json)
    if isinstance(result, PageBase):  # else the server has drifted, and it goes as it came
        result._origin = _Origin(driver, position)
    return result
