"""Collects the pages of a list into one DataFrame, and asks for no more of them than it needs."""

from __future__ import annotations

import operator
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing, contextmanager
from typing import TYPE_CHECKING, Any

from nexus._notebook.frames import frame_of_models
from nexus._notebook.progress import progress_bar

if TYPE_CHECKING:
    from pandas import DataFrame


class RowCollector:
    """The rows so far. A bad argument or a missing package raises here, before any page loads."""

    def __init__(
        self, row_type: Any, expected: int | None, max_rows: int | None, progress: bool
    ) -> None:
        self._row_type = row_type
        self._rows: list[object] = []
        self._max_rows = None if max_rows is None else _checked(max_rows)
        if expected is not None and self._max_rows is not None:
            expected = min(expected, self._max_rows)
        self._bar = progress_bar(expected, "rows") if progress else None

    def collect(self, pages: Iterable[list[Any]]) -> DataFrame:
        with self._closing_bar():
            for items in pages:
                self._add(items)
                if len(self._rows) == self._max_rows:
                    break
        return frame_of_models(self._rows, self._row_type)

    async def collect_async(self, pages: AsyncGenerator[list[Any], None]) -> DataFrame:
        with self._closing_bar():
            async with aclosing(pages):
                async for items in pages:
                    self._add(items)
                    if len(self._rows) == self._max_rows:
                        break
        return frame_of_models(self._rows, self._row_type)

    def _add(self, items: list[Any]) -> None:
        if self._max_rows is not None:
            items = items[: self._max_rows - len(self._rows)]
        self._rows += items
        if self._bar is not None:
            self._bar.update(len(items))

    @contextmanager
    def _closing_bar(self) -> Iterator[None]:
        if self._bar is None:
            yield
            return
        with self._bar:
            yield
            self._bar.total = len(self._rows)  # the server's total may be missing or out of date


def _checked(max_rows: int) -> int:
    if isinstance(max_rows, bool) or not hasattr(max_rows, "__index__"):
        raise TypeError(f"max_rows must be a whole number or None, not {max_rows!r}")
    if max_rows < 0:
        raise ValueError(f"max_rows must not be negative, and is {max_rows}")
    return operator.index(max_rows)
