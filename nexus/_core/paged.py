"""Results that are one page of a longer list. Iterating one never stops short in silence."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar, Generic, Protocol, TypeVar, get_args

import attrs

from nexus._core.call import Call
from nexus._core.config import Config
from nexus._core.fetch import decode
from nexus._core.model import Model, fields_of
from nexus._core.paging import BY_ENVELOPE, Position, Style, later_items, load_page
from nexus._core.steps import Feed, Flow
from nexus.errors import NexusError

T = TypeVar("T")
P = TypeVar("P", bound="PageBase[Any]")


class _Driver(Protocol):
    config: Config
    is_async: ClassVar[bool]

    def pull(self, feed: Feed[Any]) -> Any: ...


@attrs.frozen
class _Origin:
    """How a page came, which is also the way to the pages after it."""

    driver: _Driver
    position: Position
    item_type: Any

    def later(self) -> Feed[list[Any]]:
        return later_items(self.driver.config, self.position, self.item_type)


class PageBase(Model, Generic[T]):
    """One page. It has no length, which would pass for the length of the whole list."""

    __slots__ = ("_cut_off", "_origin")
    _ITEMS: ClassVar[str]

    _origin: _Origin  # unset in a copy, and in a page that the user built
    _cut_off: bool  # set in a copy: whether there were later pages

    def __bool__(self) -> bool:
        return bool(self._own_items())

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_cut_off": self._has_more()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._cut_off = state["_cut_off"]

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
            client, loop = ("sync", "for") if is_async else ("async", "async for")
            raise TypeError(f"This page is from the {client} client: iterate it with `{loop}`.")
        return self._origin if self._has_more() else None


class SyncPaged(PageBase[T]):
    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        """The items of this page and of every later one, each page loaded when it is reached."""
        origin = self._way_on(is_async=False)
        yield from self._own_items()
        if origin is not None:
            later = origin.later()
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
            later = origin.later()
            while (items := await origin.driver.pull(later)) is not None:
                for item in items:
                    yield item


class Paged(SyncPaged[T], AsyncPaged[T]):
    """A paged result with fields of its own. Both clients give the same class."""

    __slots__ = ()


def fetch_page(driver: _Driver, call: Call[Any], kind: type[P]) -> Flow[P]:
    """Make a call whose payload is a bare list of `call.result`, and give it as a `kind`."""
    json, position = yield from load_page(driver.config, call, BY_ENVELOPE)
    page: P = decode(kind, json)
    item_type: Any = call.result
    setattr(page, kind._ITEMS, decode(list[item_type], position.items))
    page._origin = _Origin(driver, position, item_type)
    return page


def fetch_paged(driver: _Driver, call: Call[T], style: Style) -> Flow[T]:
    """Make a call whose result is a `Paged` model."""
    json, position = yield from load_page(driver.config, call, style)
    result: T = decode(call.result, json)
    if isinstance(result, PageBase):  # else the server has drifted, and it goes as it came
        items = next(field for field in fields_of(call.result) if field.name == result._ITEMS)
        result._origin = _Origin(driver, position, get_args(items.type)[0])
    return result
