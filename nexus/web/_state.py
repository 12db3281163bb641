"""The stored records, which `nexus.web._store.records` defines."""

from nexus.web._store.records import (
    LEASE_SECONDS,
    OpenTurn,
    StoredChat,
    StoredMessage,
    column_text,
    digest,
    new_id,
)

__all__ = [
    "LEASE_SECONDS",
    "OpenTurn",
    "StoredChat",
    "StoredMessage",
    "column_text",
    "digest",
    "new_id",
]
