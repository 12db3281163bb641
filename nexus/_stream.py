"""Streams to iterate. Each holds a connection until it is read to its end, or closed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self, TypeVar

from nexus._core.http.streams import RawResponseMixin, StreamReader

if TYPE_CHECKING:
    from nexus._requests.driver import Driver

T = TypeVar("T")


class EventStream(Iterator[T]):
    """What the server sends, as it arrives. Use it in a `with` block, which closes it."""

    def __init__(self, driver: Driver, reader: StreamReader[T]) -> None:
        self._driver = driver
        self._reader = reader
        self._feed = reader.feed()

    def __next__(self) -> T:
        if (item := self._next_item()) is None:
            raise StopIteration
        return item

    def _next_item(self) -> T | None:
        reader = self._reader
        reader.check_free()
        reader.being_read = True
        try:
            item = None if reader.closed else self._driver.pull(self._feed)
        finally:
            reader.being_read = False
        if item is None:
            reader.check_end()
        return item

    def close(self) -> None:
        """Close the connection at once. The server continues its work."""
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()


class RawStream(RawResponseMixin, EventStream[bytes]):
    """A response's bytes, for passing on. They are not parsed, and a cut is not resumed."""
