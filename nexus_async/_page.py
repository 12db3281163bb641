"""The async client's page."""

from __future__ import annotations

from typing import TypeVar

from nexus._core.model import model
from nexus._core.paged import AsyncPaged
from nexus.models import PaginationMeta

T = TypeVar("T")


@model
class AsyncPage(AsyncPaged[T]):
    """One page of a list, in `data`. `async for` gives those items and all later ones."""

    _ITEMS = "data"

    data: list[T]
    meta: PaginationMeta
