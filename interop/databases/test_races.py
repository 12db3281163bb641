"""Workers that race for one row never get an error: one wins, and the others try again."""

import attrs
import pytest

from nexus.django._store import DjangoStore
from nexus.web._store.records import StoredChat, StoredMessage
from nexus.web._store.sql import SqlStore


def create_or_remove(chat):
    if chat.revision:
        return StoredChat(key=chat.key)
    message = StoredMessage({"id": "m1"})
    return attrs.evolve(chat, updated_at=1, message_count=1, new_messages=(message,))


@pytest.mark.usefixtures("mount")
def test_a_chat_is_created_and_removed_by_many_at_once(site, pool, rows):
    """It calls the store itself, because requests are too slow to make MySQL report a deadlock."""
    store = DjangoStore() if site.name == "wsgi" else SqlStore(site.database_url)

    list(pool.map(lambda _: store.update(store.load("key"), create_or_remove), range(40)))
    assert rows() == []  # after an even number of changes
