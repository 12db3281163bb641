"""Gathers the items of a paged list for one DataFrame. Each client only fetches what it is told."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Self

from nexus._lazy import needs_extra
from nexus._notebook.frames import frame_of_models

if TYPE_CHECKING:
    from pandas import DataFrame
    from tqdm import tqdm


class RowCollector:
    """The rows so far. A bad argument or a missing package is met here, before any page loads."""

    def __init__(
        self, row_type: Any, *, expected: int | None, max_rows: int | None, progress: bool
    ) -> None:
        self._row_type = row_type
        self._rows: list[object] = []
        self._max_rows = None if max_rows is None else _checked(max_rows)
        self._is_over = False
        if expected is not None and self._max_rows is not None:
            expected = min(expected, self._max_rows)
        self._bar = _bar(expected) if progress else None

    @property
    def wants_more(self) -> bool:
        return not self._is_over and len(self._rows) != self._max_rows

    def add(self, items: list[Any] | None) -> None:
        """Take a page's items, or `None` for the end of the list."""
        if items is None:
            self._is_over = True
            return
        if self._max_rows is not None:
            items = items[: self._max_rows - len(self._rows)]
        self._rows += items
        if self._bar is not None:
            self._bar.update(len(items))

    def frame(self) -> DataFrame:
        return frame_of_models(self._rows, self._row_type)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *exc_info: object) -> None:
        if self._bar is not None:
            if error_type is None:  # the server's total may have been missing, or out of date
                self._bar.total = len(self._rows)
            self._bar.close()


def _checked(max_rows: int) -> int:
    if isinstance(max_rows, bool) or not hasattr(max_rows, "__index__"):
        raise TypeError(f"max_rows must be a whole number or None, not {max_rows!r}")
    if max_rows < 0:
        raise ValueError(f"max_rows must not be negative, and is {max_rows}")
    return operator.index(max_rows)


def _bar(total: int | None) -> tqdm[Any]:
    # Not `tqdm.auto`: it warns in each kernel that lacks ipywidgets, and a text bar shows anywhere.
    with needs_extra("notebook"):
        from tqdm import tqdm
    return tqdm(total=total, unit=" rows")
