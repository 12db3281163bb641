"""The async client's page."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from nexus._core.model import model
from nexus._core.paging.page import AsyncPaged
from nexus.models import PaginationMeta

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")


@model
class AsyncPage(AsyncPaged[T]):
    """One page of a list, in `data`. Iterating it gives those items and all later ones."""

    _ITEMS = "data"

    data: list[T]
    meta: PaginationMeta

    async def to_dataframe(
        self, *, progress: bool = False, max_rows: int | None = None
    ) -> DataFrame:
        """The items of this page and all later ones as a DataFrame. Needs the `notebook` extra.

        Args:
            progress: Whether to show a progress bar.
            max_rows: The most rows to take. No page beyond them is loaded.
        """
        return await self._async_dataframe(progress, max_rows)
