"""The `store` option, and what happens when the database is new, newer than us, or failing."""

import contextlib
import threading

import flask
import pytest
import sqlalchemy

from nexus import NexusClient
from nexus.flask import chat_blueprint
from tests.web.fixtures import on
from tests.web.visitor import chunks, first_words, text_of, wait_until


@pytest.fixture
def engines():
    """The engines that connect during a test, which are closed after it."""
    engines = set()

    def note(connection):
        engines.add(connection.engine)

    sqlalchemy.event.listen(sqlalchemy.Engine, "engine_connect", note)
    yield engines
    sqlalchemy.event.remove(sqlalchemy.Engine, "engine_connect", note)
    for engine in engines:
        engine.dispose()


@on("flask", "starlette")
def test_a_missing_or_mistaken_store_fails_at_start_up_with_the_line_to_add(routes):
    for store, cause in [
        (None, "keep chats in your database"),
        ("chats.db", "not a database URL"),
        ("postgress://ada:s3cret@localhost/chats", "not a database URL"),
        ("postgresql://ada:s3cret@localhost:port/chats", "not a database URL"),
        ("postgresql+asyncpg://ada:s3cret@localhost/chats", "sync driver"),
        ("sqlite://", "in-memory"),
        (object(), "URL or a sync Engine"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause) as caught:
            routes(store=store)
        assert 'store="sqlite:///chats.db"' in str(caught.value)
        assert "s3cret" not in str(caught.value)


def test_workers_that_start_together_all_find_the_tables(new_database, pool, engines):
    url, barrier = new_database(), threading.Barrier(8)

    def first_request(_):
        app = flask.Flask(__name__)
        client = NexusClient("nxs_test_key", "http://127.0.0.1")  # a list never calls Nexus
        app.register_blueprint(chat_blueprint(client, "d1", user=lambda request: 1, store=url))
        barrier.wait(30)
        return app.test_client().get("/api/chat").json

    assert list(pool.map(first_request, range(8))) == [{"chats": [], "next": None}] * 8
    with engines.copy().pop().connect() as connection:
        assert connection.exec_driver_sql("SELECT * FROM nexus_schema").all() == [(2,)]
        tables = sqlalchemy.inspect(connection).get_table_names()
    assert sorted(tables) == ["nexus_chats", "nexus_messages", "nexus_schema"]


@on("flask", "starlette")
def test_tables_of_a_later_release_are_left_alone(ada, mount, new_database, engines, caplog):
    url = new_database()
    with sqlalchemy.create_engine(url).begin() as connection:
        connection.exec_driver_sql("CREATE TABLE nexus_schema (version INTEGER)")
        connection.exec_driver_sql("INSERT INTO nexus_schema VALUES (3)")
    mount(store=url)

    assert ada.send("Hi").status_code == 500
    wait_until(lambda: "schema version 3" in caplog.text)
    assert sqlalchemy.inspect(connection.engine).get_table_names() == ["nexus_schema"]


@on("flask", "starlette")
def test_no_connection_is_held_while_a_turn_waits(ada, server, mount, new_database, engines):
    engine, held = sqlalchemy.create_engine(new_database()), []
    mount(store=engine, before_turn=lambda request, turn: held.append(engine.pool.checkedout()))
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    first_words(stream)

    assert [*held, engine.pool.checkedout()] == [0, 0]
    server.release()
    assert text_of(stream) == "two"


@contextlib.contextmanager
def without_messages_table(site):
    with site.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE nexus_messages RENAME TO away")
    try:
        yield
    finally:
        with site.engine.begin() as connection:
            connection.exec_driver_sql("ALTER TABLE away RENAME TO nexus_messages")


def test_an_answer_that_could_not_be_stored_is_fetched_later(ada, site, server, finished):
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    with without_messages_table(site):
        server.release()
        assert (text_of(stream), finished) == ("one two", [])

    assert ada.texts() == ["Hi", "one two"]
    assert len(finished) == 1


@on("flask")
def test_an_engine_with_autocommit_stores_a_change_whole_or_not_at_all(
    ada, site, server, mount, engines
):
    mount(store=sqlalchemy.create_engine(site.database_url, isolation_level="AUTOCOMMIT"))
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    with without_messages_table(site):
        server.release()
        list(stream)

    assert ada.texts() == ["Hi", "one two"]


def test_a_message_that_was_sent_but_not_stored_is_not_sent_again(ada, site, server, skip_ahead):
    ada.chats()
    with without_messages_table(site):
        assert ada.send("Hi", id="m1", headers={"Connection": "close"}).status_code == 500
    skip_ahead(5)

    assert ada.ask("Hi", id="m1") == "Hi"
    assert (list(server.chats.values()), ada.texts()) == ([["Hi"]], ["Hi", "Hi"])
