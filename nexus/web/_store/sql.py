"""The store on SQLAlchemy, for Flask and Starlette. It creates its tables on first use."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any, Final, TypeAlias

import sqlalchemy as sa

from nexus.web._store.base import ChatStore, Row, Write

StoreOption: TypeAlias = str | sa.URL | sa.Engine

SCHEMA_VERSION: Final = 1

_EXAMPLES: Final = (
    'store="sqlite:///chats.db" for one host, '
    'or store="postgresql+psycopg://user:password@host/database" for several'
)
_SET_UP_TRIES: Final = 8

_metadata = sa.MetaData()
_schema = sa.Table(
    "nexus_schema",
    _metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
)
_chats = sa.Table(
    "nexus_chats",
    _metadata,
    sa.Column("key", sa.String(64), primary_key=True),
    sa.Column("revision", sa.String(32), nullable=False),
    sa.Column("scope", sa.String(64), nullable=False),
    sa.Column("user_id", sa.Text),
    sa.Column("page_id", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("updated_at", sa.BigInteger),
    sa.Column("message_count", sa.Integer, nullable=False),
    sa.Column("chat_id", sa.Text),
    sa.Column("last_turn_id", sa.Text),
    sa.Column("turn", sa.Text),
    sa.Column("replay", sa.LargeBinary),
    sa.Column("was_deleted", sa.Boolean, nullable=False),
    sa.Index("nexus_chats_by_scope", "scope", "updated_at"),
)
_messages = sa.Table(
    "nexus_messages",
    _metadata,
    sa.Column("chat_key", sa.ForeignKey(_chats.c.key, ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("id_digest", sa.String(64), nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("file_digests", sa.Text, nullable=False),
)

# The statements that every turn runs are built once: building one costs more than running it.
_has_key = _chats.c.key == sa.bindparam("old_key")
_is_unchanged = _has_key & (_chats.c.revision == sa.bindparam("old_revision"))
_SELECT_CHAT: Final = _chats.select().where(_has_key)
_INSERT_CHAT: Final = _chats.insert()
_UPDATE_CHAT: Final = _chats.update().where(_is_unchanged)
_DELETE_CHAT: Final = _chats.delete().where(_is_unchanged)
_INSERT_MESSAGES: Final = _messages.insert()


class SqlStore(ChatStore):
    """Chats in the database that the app's `store` option names."""

    def __init__(self, store: StoreOption | None) -> None:
        engine = _engine_for(store)
        is_sqlite = engine.dialect.name == "sqlite"
        # An app's own engine may be set otherwise. With autocommit a write could be left half done,
        # and at a stricter level the loser of a race would get an error.
        level = "SERIALIZABLE" if is_sqlite else "READ COMMITTED"
        self._engine = engine.execution_options(isolation_level=level)
        self._is_set_up = False
        self._setting_up = threading.Lock()
        # SQLite has one writer at a time, and the others sleep and retry. A lock is much faster.
        self._one_at_a_time = threading.Lock() if is_sqlite else contextlib.nullcontext()

    def list_chats(self, scope: str, before: tuple[int, str] | None, limit: int) -> Sequence[Row]:
        chats = _chats.c
        statement = (
            sa.select(chats.key, chats.page_id, chats.title, chats.updated_at)
            .where(chats.scope == scope, chats.updated_at.is_not(None))
            .order_by(chats.updated_at.desc(), chats.key.desc())
            .limit(limit)
        )
        if before is not None:
            statement = statement.where(sa.tuple_(chats.updated_at, chats.key) < before)
        return self._rows(statement)

    def _select_chat(self, key: str) -> Row | None:
        return next(iter(self._rows(_SELECT_CHAT, old_key=key)), None)

    def _select_turns(self, keys: Sequence[str]) -> list[str | None]:
        statement = sa.select(_chats.c.turn).where(_chats.c.key.in_(keys))
        return [row["turn"] for row in self._rows(statement)]

    def _select_messages(self, key: str, id_digest: str | None = None) -> Sequence[Row]:
        statement = _messages.select().where(_messages.c.chat_key == key)
        if id_digest is not None:
            statement = statement.where(_messages.c.id_digest == id_digest)
        return self._rows(statement.order_by(_messages.c.position))

    def _write(self, write: Write) -> bool:
        with self._connection() as connection:
            if not _write_chat(connection, write):
                return False
            if write.drop_from is not None:
                dropped = _messages.c.chat_key == write.key, _messages.c.position >= write.drop_from
                connection.execute(_messages.delete().where(*dropped))
            if write.messages:
                rows = [{"chat_key": write.key, **row} for row in write.messages]
                connection.execute(_INSERT_MESSAGES, rows)
            connection.commit()
        return True

    def _rows(self, statement: sa.Executable, **parameters: object) -> Sequence[Any]:
        with self._connection() as connection:
            return connection.execute(statement, parameters).mappings().all()

    @contextlib.contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        if not self._is_set_up:
            with self._setting_up:
                if not self._is_set_up:
                    _set_up(self._engine)
                    self._is_set_up = True
        with self._one_at_a_time, self._engine.connect() as connection:
            yield connection


def _write_chat(connection: sa.Connection, write: Write) -> bool:
    if write.revision is None:
        try:
            connection.execute(_INSERT_CHAT, write.chat)
        except sa.exc.IntegrityError:
            return False
        return True
    statement = _DELETE_CHAT if write.chat is None else _UPDATE_CHAT
    parameters = {**(write.chat or {}), "old_key": write.key, "old_revision": write.revision}
    return connection.execute(statement, parameters).rowcount == 1


def _set_up(engine: sa.Engine) -> None:
    """Create the tables. When workers do that together, the losers fail and then find them."""
    for attempt in range(1, _SET_UP_TRIES + 1):
        try:
            with engine.begin() as connection:
                _create_tables(connection)
            return
        except sa.exc.DBAPIError:
            if attempt == _SET_UP_TRIES:
                raise
            time.sleep(0.05 * attempt)


def _create_tables(connection: sa.Connection) -> None:
    _schema.create(connection, checkfirst=True)
    version = connection.scalar(sa.select(sa.func.max(_schema.c.version)))
    if version is None:
        _metadata.create_all(connection)
        connection.execute(_schema.insert().values(version=SCHEMA_VERSION))
    elif version != SCHEMA_VERSION:
        raise RuntimeError(
            f"The chat tables have schema version {version}, and this release of agent-nexus-sdk "
            f"knows only version {SCHEMA_VERSION}. Upgrade the package."
        )


def _engine_for(store: object) -> sa.Engine:
    if store is None:
        raise TypeError(f"The chat routes keep chats in your database. Add {_EXAMPLES}.")
    if isinstance(store, str | sa.URL):
        engine = _new_engine(store)
    elif isinstance(store, sa.Engine):
        engine = store
    else:
        raise TypeError(
            f"store must be a database URL or a sync Engine, not {type(store).__name__}. "
            f"Use {_EXAMPLES}."
        )
    if isinstance(engine.pool, sa.pool.SingletonThreadPool):
        raise ValueError(f"Each thread would have its own in-memory database. Use {_EXAMPLES}.")
    return engine


def _new_engine(store: str | sa.URL) -> sa.Engine:
    try:
        url = sa.make_url(store.strip() if isinstance(store, str) else store)
        if url.drivername == "postgres":  # as hosting services spell it
            url = url.set(drivername="postgresql+psycopg")
        dialect = url.get_dialect()
    except (sa.exc.ArgumentError, ValueError):  # their text could show the password
        raise ValueError(f"store is not a database URL. Use {_EXAMPLES}.") from None
    if dialect.is_async:
        raise ValueError(f"store needs a sync driver, not {url.drivername}. Use {_EXAMPLES}.")
    # With `hide_parameters`, a database error does not put users' messages in the log.
    if dialect.name != "sqlite":
        return sa.create_engine(url, hide_parameters=True, pool_pre_ping=True)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": 30})
    sa.event.listen(engine, "connect", _use_write_ahead_log)
    return engine


def _use_write_ahead_log(connection: Any, _: object) -> None:
    """Readers then never wait for a writer, and a commit does not wait for the disk."""
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")
