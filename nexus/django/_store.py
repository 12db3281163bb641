"""The store on Django's ORM."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Final

from django.apps import apps
from django.db import IntegrityError, connections, router, transaction
from django.db.models import Q, QuerySet

from nexus.web._store.base import ChatStore, Row, Write

_SLOTS: Final = threading.BoundedSemaphore(8)
# Django's test database is SQLite in memory, where a thread fails at once if a table is busy.
# A semaphore of one would not do: a busy thread can take it again before a waiting one wakes up.
_SQLITE_SLOT: Final = threading.Lock()


def store_slot() -> AbstractContextManager[object]:
    """What a thread holds while it uses the store, so that few connections are open at a time."""
    return _SQLITE_SLOT if connections[_rows("ChatRecord").db].vendor == "sqlite" else _SLOTS


class DjangoStore(ChatStore):
    """Chats in the database that the project's routers choose for writing."""

    def list_chats(self, scope: str, before: tuple[int, str] | None, limit: int) -> Sequence[Row]:
        chats = _rows("ChatRecord").filter(scope=scope, updated_at__isnull=False)
        if before is not None:
            time, key = before
            chats = chats.filter(Q(updated_at__lt=time) | Q(updated_at=time, key__lt=key))
        newest_first = chats.order_by("-updated_at", "-key")
        return list(newest_first.values("key", "page_id", "title", "updated_at")[:limit])

    def _select_chat(self, key: str) -> Row | None:
        return _rows("ChatRecord").filter(key=key).values().first()

    def _select_turns(self, keys: Sequence[str]) -> list[str | None]:
        return list(_rows("ChatRecord").filter(key__in=keys).values_list("turn", flat=True))

    def _select_messages(self, key: str, id_digest: str | None = None) -> Sequence[Row]:
        messages = _rows("MessageRecord").filter(chat=key)
        if id_digest is not None:
            messages = messages.filter(id_digest=id_digest)
        return list(messages.order_by("position").values())

    def _write(self, write: Write) -> bool:
        chats, messages = _rows("ChatRecord"), _rows("MessageRecord")
        try:
            with transaction.atomic(chats.db):
                if not _write_chat(chats, write):
                    return False
                if write.drop_from is not None:
                    messages.filter(chat=write.key, position__gte=write.drop_from).delete()
                messages.bulk_create(
                    messages.model(chat_id=write.key, **row) for row in write.messages
                )
        except IntegrityError:
            if write.revision is not None:
                raise
            return False  # another worker has just created the chat
        return True


def _write_chat(chats: QuerySet[Any], write: Write) -> bool:
    if write.revision is None:
        chats.create(**write.chat or {})
        return True
    unchanged = chats.filter(key=write.key, revision=write.revision)
    if write.chat is not None:
        return unchanged.update(**write.chat) == 1
    # `delete` selects its rows first, so it would not notice a change that came in between.
    if not unchanged.update(turn=None):
        return False
    unchanged.delete()
    return True


def _rows(model_name: str) -> QuerySet[Any]:
    """A table in the primary database: a replica could lag behind another worker's write.

    The model is looked up late, because Django imports this package before models may be defined.
    """
    model = apps.get_model("nexus", model_name)
    return QuerySet(model, using=router.db_for_write(model))
