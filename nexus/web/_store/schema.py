"""The tables on SQLAlchemy, and how they are created or upgraded on first use.

Version 2 added `is_renamed` and `inbox_cursor`. On MySQL it also widened the columns, which held
64 KiB in the database's default character set.
"""

from __future__ import annotations

from typing import Any, Final

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

VERSION: Final = 2

MYSQL: Final = ("mysql", "mariadb")
"""The names of the dialects."""

# The collation is binary, so that a query for the user `ada` does not find the chats of `Ada`.
_Text: Final = sa.Text().with_variant(
    mysql.LONGTEXT(charset="utf8mb4", collation="utf8mb4_bin"), *MYSQL
)
_Bytes: Final = sa.LargeBinary().with_variant(mysql.LONGBLOB(), *MYSQL)

_metadata = sa.MetaData()
_schema = sa.Table(
    "nexus_schema",
    _metadata,
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
)
chats = sa.Table(
    "nexus_chats",
    _metadata,
    sa.Column("key", sa.String(64), primary_key=True),
    sa.Column("revision", sa.String(32), nullable=False),
    sa.Column("scope", sa.String(64), nullable=False),
    sa.Column("user_id", _Text),
    sa.Column("page_id", _Text, nullable=False),
    sa.Column("title", _Text, nullable=False),
    sa.Column("updated_at", sa.BigInteger),
    sa.Column("message_count", sa.Integer, nullable=False),
    sa.Column("chat_id", _Text),
    sa.Column("last_turn_id", _Text),
    sa.Column("turn", _Text),
    sa.Column("replay", _Bytes),
    sa.Column("was_deleted", sa.Boolean, nullable=False),
    sa.Column("is_renamed", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("inbox_cursor", _Text),
    sa.Index("nexus_chats_by_scope", "scope", "updated_at"),
)
messages = sa.Table(
    "nexus_messages",
    _metadata,
    sa.Column("chat_key", sa.ForeignKey(chats.c.key, ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("id_digest", sa.String(64), nullable=False),
    sa.Column("content", _Text, nullable=False),
    sa.Column("file_digests", _Text, nullable=False),
)


def create_or_upgrade(connection: sa.Connection) -> None:
    """Bring the tables to `VERSION`, and commit.

    MySQL and SQLite commit each change of a table on its own. So each step does only what is
    missing, and the version is written last. A worker that dies halfway does no harm, and one that
    loses a race gets a database error and can try again.
    """
    _schema.create(connection, checkfirst=True)
    version = connection.scalar(sa.select(sa.func.max(_schema.c.version))) or 0
    if version > VERSION:
        raise RuntimeError(
            f"The chat tables have schema version {version}, and this release of agent-nexus-sdk "
            f"knows only versions up to {VERSION}. Upgrade the package."
        )
    if version < VERSION:
        _metadata.create_all(connection)
        for table in chats, messages:
            _upgrade_columns(connection, table)
        connection.execute(_schema.delete().where(_schema.c.version < VERSION))
        connection.execute(_schema.insert().values(version=VERSION))
    connection.commit()


def _upgrade_columns(connection: sa.Connection, table: sa.Table) -> None:
    def definition(column: sa.Column[Any]) -> str:
        return str(sa.schema.CreateColumn(column).compile(connection))

    found = sa.inspect(connection).get_columns(table.name, connection.schema_for_object(table))
    types = {column["name"]: column["type"] for column in found}
    changes = [f"ADD {definition(column)}" for column in table.c if column.name not in types]
    if connection.dialect.name in MYSQL:
        narrow = [name for name, kind in types.items() if isinstance(kind, sa.TEXT | sa.BLOB)]
        if narrow:  # in one statement, because each one copies the table
            changes.append(", ".join(f"MODIFY {definition(table.c[name])}" for name in narrow))
    for change in changes:
        statement = sa.DDL(f"ALTER TABLE %(fullname)s {change}")  # type: ignore[no-untyped-call]
        connection.execute(statement.against(table))
