"""Streams to iterate. Each holds a connection until it is read to its end, or closed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self, TypeVar

from nexus._core.http.streams import ALREADY_BEING_READ, RawResponseMixin, StreamReader

if TYPE_CHECKING:
    from nexus._requests.driver import Driver

T = TypeVar("T")


class EventStream(Iterator[T]):
    """What the server sends, as it arrives. Use it in a `with` block, which hangs up on leaving."""

    def __init__(self, driver: Driver, source: StreamReader[T]) -> None:
        self._driver = driver
        self._reader = source
        self._feed = source.feed()

    def __next__(self) -> T:
        source = self._reader
        if source.being_read:
            raise RuntimeError(ALREADY_BEING_READ)
        source.being_read = True
        try:
            item = None if source.closed else self._driver.pull(self._feed)
        finally:
            source.being_read = False
        if item is None:
            source.check_end()
            raise StopIteration
        return item

    def close(self) -> None:
        """Hang up at once. The server goes on with its work."""
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()


class RawStream(RawResponseMixin, EventStream[bytes]):
    """An answer's bytes, unparsed and with no resuming, for passing on."""
