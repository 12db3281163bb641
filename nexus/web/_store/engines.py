"""Turns the `store` option into an engine, and gives the store connections of its own."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Final

import sqlalchemy as sa

from nexus._core.process import PerProcess

_EXAMPLES: Final = (
    'store="sqlite:///chats.db" for one host, '
    'or store="postgresql://user:password@host/database" for several'
)
# For a URL that names no driver, the first of these that is installed is used.
_DRIVERS: Final = {
    "postgresql": ("psycopg", "psycopg2"),
    "mysql": ("mysqldb", "pymysql"),
    "mariadb": ("mysqldb", "pymysql"),
}


def _engine_for(store: object) -> sa.Engine:
    """The engine that `store` is or names. This does not connect yet."""
    if store is None:
        raise TypeError(f"The chat routes keep chats in your database. Add {_EXAMPLES}.")
    if isinstance(store, str | sa.URL):
        engine = _new_engine(_parse(store))
    elif isinstance(store, sa.Engine):
        engine = store
    else:
        raise TypeError(
            f"store must be a database URL or a sync Engine, not {type(store).__name__}. "
            f"Use {_EXAMPLES}."
        )
    if isinstance(engine.pool, sa.pool.SingletonThreadPool):
        raise ValueError(f"Each thread would have its own in-memory database. Use {_EXAMPLES}.")
    if engine.name == "sqlite":
        folder = Path((engine.url.database or "").removeprefix("file:")).absolute().parent
        if not folder.is_dir():
            raise ValueError(f"The folder {folder} does not exist. Create it for store's file.")
    return engine


def _parse(store: str | sa.URL) -> sa.URL:
    try:
        url = sa.make_url(store.strip() if isinstance(store, str) else store)
        if url.drivername == "postgres":  # as hosting services spell it
            url = url.set(drivername="postgresql")
        dialect = url.get_dialect()
    except (sa.exc.ArgumentError, ValueError):  # their text could show the password
        raise ValueError(f"store is not a database URL. Use {_EXAMPLES}.") from None
    if dialect.is_async:
        raise ValueError(f"store needs a sync driver, not {url.drivername}. Use {_EXAMPLES}.")
    return url


def _new_engine(url: sa.URL) -> sa.Engine:
    if url.get_backend_name() == "sqlite":
        engine = sa.create_engine(url, connect_args={"timeout": 30})
        sa.event.listen(engine, "connect", _use_write_ahead_log)
        return engine
    if url.drivername not in _DRIVERS:
        return sa.create_engine(url, pool_pre_ping=True)
    for driver in _DRIVERS[url.drivername]:
        with contextlib.suppress(ImportError):
            return _new_engine(url.set(drivername=f"{url.drivername}+{driver}"))
    package = '"psycopg[binary]"' if url.drivername == "postgresql" else "pymysql"
    raise ImportError(f"store needs a driver for {url.drivername}. Run: pip install {package}")


def _use_write_ahead_log(connection: Any, _: object) -> None:
    """Readers then never wait for a writer, and a commit does not wait for the disk."""
    # This fails at once if another worker is setting it, and then it holds for both.
    with contextlib.suppress(connection.OperationalError):
        connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")


class Connections:
    """Connects as an engine does, with its settings and events, but from a pool of our own.

    The app's requests may hold every connection of the engine's pool while they wait for the store.
    """

    def __init__(self, store: object) -> None:
        self._engine = engine = _engine_for(store)
        # An app's engine may be set otherwise. With autocommit a write could be left half done,
        # and at a stricter level the loser of a race would get an error.
        self._options: dict[str, Any] = {"isolation_level": "READ COMMITTED"}
        if engine.name == "sqlite":  # setting the level is slow there, and ours needs none
            self._options = {"isolation_level": "SERIALIZABLE"} if engine is store else {}
        # SQLite has one writer at a time, and the others sleep and retry. A lock is much faster.
        self._lock: PerProcess[contextlib.AbstractContextManager[object]] = PerProcess(
            lambda: threading.Lock() if engine.name == "sqlite" else contextlib.nullcontext()
        )
        self._pools: dict[int, sa.Pool] = {}  # by process id
        close_idle = partial(_close_idle, self._pools)
        sa.event.listen(engine, "engine_disposed", lambda _: close_idle())
        weakref.finalize(self, close_idle)
        # SQLite can lose data if a child inherits a connection, even one that it never uses.
        os.register_at_fork(before=close_idle)

    @contextlib.contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        try:
            with self._lock.get(), self._check_out() as connection:
                if self._engine.driver == "psycopg":
                    # Behind PgBouncer, the next transaction may not find a prepared statement.
                    driver_connection: Any = connection.connection.driver_connection
                    driver_connection.prepare_threshold = None
                yield connection.execution_options(**self._options)
        except sa.exc.DBAPIError as error:
            error.hide_parameters = True  # they are users' messages, and the error will be logged
            if error.connection_invalidated:  # after a restart, the idle ones are broken too
                _close_idle(self._pools)
            raise

    def _check_out(self) -> sa.Connection:
        try:
            return sa.Connection(self._engine, self._pool().connect())
        except self._engine.dialect.loaded_dbapi.Error as error:  # as `Engine.connect` reports it
            raise sa.exc.OperationalError(None, None, error) from error

    def _pool(self) -> sa.Pool:
        """It is copied on first use, when the app has added all its listeners to the original."""
        original, pid = self._engine.pool, os.getpid()
        if not isinstance(original, sa.QueuePool):
            return original  # no other kind makes a caller wait, and one holds a database in memory
        return self._pools.get(pid) or self._pools.setdefault(pid, original.recreate())


def _close_idle(pools: dict[int, sa.Pool]) -> None:
    if pool := pools.get(os.getpid()):
        pool.dispose()
