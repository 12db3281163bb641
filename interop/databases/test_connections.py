"""Many open Django chats do not use up PostgreSQL's connections."""

import resource

import pytest
from django.contrib.auth import get_user_model

from tests.web.fixtures import on
from tests.web.visitor import chunks, first_words, text_of, wait_until

CHATS = 150  # PostgreSQL allows 100 connections


@pytest.fixture(autouse=True)
def _enough_sockets():
    """Both ends of each chat's two connections are in this process."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8 * CHATS), most))


@on("wsgi", "asgi")
@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
@pytest.mark.parametrize("keep_alive", [15])
def test_open_chats_hold_no_connection(ada, site, visit, server, mount, postgresql, pool, caplog):
    def connections():
        ours = f"backend_type = 'client backend' AND datname = '{site.engine.url.database}'"
        [(count,)] = postgresql.execute(f"SELECT count(*) FROM pg_stat_activity WHERE {ours}")
        return count

    def begin(number):
        stream = chunks(ada.send("Hi", chat=f"c{number}"))
        first_words(stream)
        return stream

    users = []
    mount(after_turn=lambda turn: users.append(get_user_model().objects.get(username=turn.user)))
    server.reply(lambda text: "one two", hold_after=3)
    streams = list(pool.map(begin, range(CHATS)))

    assert server.open_streams == CHATS
    wait_until(lambda: connections() == 0)  # the watchdog looks in now and then
    assert visit("bob").chats() == {"chats": [], "next": None}  # signing in needs the database

    server.release()  # all the answers are stored at once
    assert [text_of(stream) for stream in streams] == ["two"] * CHATS
    assert len(users) == CHATS
    assert [record.message for record in caplog.records if record.name == "nexus"] == []
