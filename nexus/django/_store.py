"""The store on Django's ORM.

Django gives each thread its own database connection, and keeps it until the request ends. An open
chat would then hold one for its whole turn, and a hundred chats would use up PostgreSQL's. So the
connections are closed after each use, and only a few threads use the store at a time.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import Any, Final

import attrs
from django.apps import apps
from django.db import IntegrityError, OperationalError, connections, router, transaction
from django.db.models import Q, QuerySet

from nexus._core.process import PerProcess
from nexus.web._store.base import MYSQL_DEADLOCK, ChatStore, Queries, Row, Write

_SLOTS: Final = PerProcess(lambda: threading.BoundedSemaphore(8))
# Django's test database is SQLite in memory, where a thread fails at once if a table is busy.
# A semaphore of one would not do: a busy thread can take it again before a waiting one wakes up.
_SQLITE_SLOT: Final = PerProcess(threading.Lock)


def close_connections() -> None:
    """Close this thread's connections, unless the app or a test has a transaction open."""
    for connection in connections.all(initialized_only=True):
        if not connection.in_atomic_block:
            connection.close()


@attrs.frozen
class DjangoStore(ChatStore):
    """Chats in one of the project's databases.

    Attributes:
        alias: The database. Without it, the project's routers are asked each time.
    """

    alias: str | None = None

    def for_request(self) -> DjangoStore:
        return DjangoStore(_routed_database())

    @contextlib.contextmanager
    def _connect(self) -> Iterator[Queries]:
        alias = self.alias or _routed_database()
        close_connections()  # a thread must not hold one while it waits for a slot
        with _SQLITE_SLOT.get() if connections[alias].vendor == "sqlite" else _SLOTS.get():
            try:
                yield _DjangoQueries(alias)
            finally:
                close_connections()


def _routed_database() -> str:
    """The primary, for reading too: a replica could lag behind another worker's write."""
    return router.db_for_write(apps.get_model("nexus", "ChatRecord"))


class _DjangoQueries(Queries):
    def __init__(self, alias: str) -> None:
        self._alias = alias
        # The models are looked up late, because Django imports this package before it defines any.
        self._chats: QuerySet[Any] = QuerySet(apps.get_model("nexus.ChatRecord"), using=alias)
        self._messages: QuerySet[Any] = QuerySet(apps.get_model("nexus.MessageRecord"), using=alias)

    def chat(self, key: str) -> Row | None:
        return self._chats.filter(key=key).values().first()

    def summaries(self, scope: str, before: tuple[int, str] | None, limit: int) -> Sequence[Row]:
        chats = self._chats.filter(scope=scope, updated_at__isnull=False)
        if before is not None:
            time, key = before
            chats = chats.filter(Q(updated_at__lt=time) | Q(updated_at=time, key__lt=key))
        newest_first = chats.order_by("-updated_at", "-key")
        return list(newest_first.values("key", "page_id", "title", "updated_at")[:limit])

    def turns(self, keys: Sequence[str]) -> list[str | None]:
        return list(self._chats.filter(key__in=keys).values_list("turn", flat=True))

    def messages(self, key: str, id_digest: str | None = None) -> Sequence[Row]:
        messages = self._messages.filter(chat=key)
        if id_digest is not None:
            messages = messages.filter(id_digest=id_digest)
        return list(messages.order_by("position").values())

    def max_statement_size(self) -> int | None:
        if connections[self._alias].vendor != "mysql":
            return None
        with connections[self._alias].cursor() as cursor:
            cursor.execute("SELECT @@max_allowed_packet")
            return int(cursor.fetchone()[0])

    def write(self, write: Write) -> bool:
        try:
            with transaction.atomic(self._alias):
                if not self._write_chat(write):
                    return False
                self._write_messages(write)
        except IntegrityError:
            if write.revision is None:  # another worker has just created the chat
                return False
            raise
        except OperationalError as error:
            if MYSQL_DEADLOCK in error.args:
                return False
            raise
        return True

    def _write_chat(self, write: Write) -> bool:
        if write.revision is None:
            self._chats.create(**write.chat or {})
            return True
        unchanged = self._chats.filter(key=write.key, revision=write.revision)
        if write.chat is not None:
            return unchanged.update(**write.chat) == 1
        # `delete` selects its rows first, so it would not notice a change that came in between.
        if not unchanged.update(turn=None):
            return False
        unchanged.delete()
        return True

    def _write_messages(self, write: Write) -> None:
        of_chat = self._messages.filter(chat=write.key)
        if write.drop_from is not None:
            of_chat.filter(position__gte=write.drop_from).delete()
        self._messages.bulk_create(of_chat.model(chat_id=write.key, **row) for row in write.added)
        for row in write.edited:
            of_chat.filter(position=row["position"]).update(**row)
