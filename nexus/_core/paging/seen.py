"""The ids that one iteration has met, in bounded memory."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Any, Final, TypeAlias

MAX_IDS: Final = 10_000

_ID_KEYS: Final = ("id", "rowId", "threadId", "path")

ItemId: TypeAlias = str | int | None


def ids_of(items: list[Any]) -> list[ItemId]:
    """The id of each item on a page, or `None` where it has none or shares it with another."""
    ids = [_id_of(item) for item in items]
    if len(set(ids)) == len(ids):
        return ids
    counts = Counter(ids)
    return [item_id if counts[item_id] == 1 else None for item_id in ids]


def _id_of(item: object) -> ItemId:
    if isinstance(item, dict):
        for key in _ID_KEYS:
            if key in item:
                return item[key] if isinstance(item[key], str | int) else None
    return None


class SeenIds:
    """The last `MAX_IDS` ids. An id that is met again counts as the newest.

    Attributes:
        is_complete: Whether every item that was met, and may still be in the list, is known here.
    """

    def __init__(self) -> None:
        self.is_complete = True
        # Each id has the era in which it was last met. The items of earlier eras are gone.
        self._eras: dict[ItemId, int] = {}
        self._era = 0

    def __contains__(self, item_id: ItemId) -> bool:
        return item_id in self._eras

    def add(self, ids: list[ItemId]) -> None:
        for item_id in ids:
            if item_id is None:
                self.is_complete = False
            else:
                self._eras.pop(item_id, None)
                self._eras[item_id] = self._era
        for oldest in list(islice(self._eras, max(len(self._eras) - MAX_IDS, 0))):
            if self._eras.pop(oldest) == self._era:
                self.is_complete = False

    def can_bridge(self, change: int) -> bool:
        """Whether enough is remembered to find the place again after so many items came or went.

        Rereading far back, or a flood of new items, could push out ids that are still ahead.
        """
        return change <= MAX_IDS // 4 or len(self._eras) + change <= MAX_IDS

    def assume_gone(self) -> None:
        """Note that all items so far have left the list, so forgetting them will lose nothing.

        This lets a loop delete any number of items. The ids are kept for as long as there is room.
        """
        self._era += 1
