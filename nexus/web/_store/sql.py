"""The store on SQLAlchemy, for Flask and Starlette."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeAlias

import sqlalchemy as sa

from nexus.web._store.base import MYSQL_DEADLOCK, ChatStore, Queries, Row, Write
from nexus.web._store.engines import Connections
from nexus.web._store.schema import MYSQL, chats, create_or_upgrade, messages

StoreOption: TypeAlias = str | sa.URL | sa.Engine

_SET_UP_TRIES: Final = 10

# The statements that every turn runs are built once: building one costs more than running it.
_has_key = chats.c.key == sa.bindparam("old_key")
_is_unchanged = _has_key & (chats.c.revision == sa.bindparam("old_revision"))
_SELECT_CHAT: Final = chats.select().where(_has_key)
_INSERT_CHAT: Final = chats.insert()
_UPDATE_CHAT: Final = chats.update().where(_is_unchanged)
_DELETE_CHAT: Final = chats.delete().where(_is_unchanged)
_INSERT_MESSAGES: Final = messages.insert()


class SqlStore(ChatStore):
    """Chats in the database that the app's `store` option names."""

    def __init__(self, store: StoreOption | None) -> None:
        self._connections = Connections(store)
        self._is_set_up = False

    @contextlib.contextmanager
    def _connect(self) -> Iterator[Queries]:
        if not self._is_set_up:
            self._set_up()
        with self._connections.connect() as connection:
            yield _SqlQueries(connection)

    def _set_up(self) -> None:
        """When workers change the tables together, the losers fail, and then find the work done."""
        for attempt in range(1, _SET_UP_TRIES + 1):
            try:
                with self._connections.connect() as connection:
                    create_or_upgrade(connection)
            except sa.exc.DBAPIError as error:
                if attempt == _SET_UP_TRIES or error.statement is None:  # it could not connect
                    raise
                time.sleep(0.03 * attempt)
            else:
                self._is_set_up = True
                return


class _SqlQueries(Queries):
    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._is_mysql = connection.dialect.name in MYSQL

    def chat(self, key: str) -> Row | None:
        return next(iter(self._rows(_SELECT_CHAT, old_key=key)), None)

    def summaries(self, scope: str, before: tuple[int, str] | None, limit: int) -> Sequence[Row]:
        statement = (
            sa.select(chats.c.key, chats.c.page_id, chats.c.title, chats.c.updated_at)
            .where(chats.c.scope == scope, chats.c.updated_at.is_not(None))
            .order_by(chats.c.updated_at.desc(), chats.c.key.desc())
            .limit(limit)
        )
        if before is not None:
            statement = statement.where(sa.tuple_(chats.c.updated_at, chats.c.key) < before)
        return self._rows(statement)

    def turns(self, keys: Sequence[str]) -> list[str | None]:
        statement = sa.select(chats.c.turn).where(chats.c.key.in_(keys))
        return [row["turn"] for row in self._rows(statement)]

    def messages(self, key: str, id_digest: str | None = None) -> Sequence[Row]:
        statement = messages.select().where(messages.c.chat_key == key)
        if id_digest is not None:
            statement = statement.where(messages.c.id_digest == id_digest)
        return self._rows(statement.order_by(messages.c.position))

    def max_statement_size(self) -> int | None:
        if not self._is_mysql:
            return None
        return int(self._connection.scalar(sa.text("SELECT @@max_allowed_packet")))

    def write(self, write: Write) -> bool:
        try:
            if not self._write_chat(write):
                return False
            self._write_messages(write)
        except sa.exc.OperationalError as error:
            if error.orig and MYSQL_DEADLOCK in error.orig.args:
                return False
            raise
        self._connection.commit()
        return True

    def _write_chat(self, write: Write) -> bool:
        if write.revision is None:
            try:
                self._connection.execute(_INSERT_CHAT, write.chat)
            except sa.exc.IntegrityError:  # another worker has just created the chat
                return False
            return True
        statement = _DELETE_CHAT if write.chat is None else _UPDATE_CHAT
        parameters = {**(write.chat or {}), "old_key": write.key, "old_revision": write.revision}
        return self._connection.execute(statement, parameters).rowcount == 1

    def _write_messages(self, write: Write) -> None:
        execute, columns = self._connection.execute, messages.c
        if write.drop_from is not None:
            dropped = columns.chat_key == write.key, columns.position >= write.drop_from
            execute(messages.delete().where(*dropped))
        if write.added:
            execute(_INSERT_MESSAGES, [{"chat_key": write.key, **row} for row in write.added])
        for row in write.edited:
            execute(messages.update().filter_by(chat_key=write.key, position=row["position"]), row)

    def _rows(self, statement: sa.Executable, **parameters: object) -> Sequence[Any]:
        return self._connection.execute(statement, parameters).mappings().all()
