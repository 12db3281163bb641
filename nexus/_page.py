"""The sync client's page."""

from __future__ import annotations

from typing import TypeVar

from nexus._core.model import model
from nexus._core.paged import SyncPaged
from nexus.models import PaginationMeta

T = TypeVar("T")


@model
class Page(SyncPaged[T]):
    """One page of a list, in `data`. Iterating it gives those items and all later ones."""

    _ITEMS = "data"

    data: list[T]
    meta: PaginationMeta
