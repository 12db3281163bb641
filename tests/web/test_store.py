"""The `store` option, and what happens when the database is new, newer than us, or failing."""

import contextlib
import re
import subprocess
import sys
import threading

import flask
import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from flask_sqlalchemy import SQLAlchemy

from nexus import NexusClient
from nexus.flask import chat_blueprint
from tests.stored.samples import restore
from tests.web.fixtures import on
from tests.web.visitor import chunks, first_words, text_of, wait_until

CLIENT = NexusClient("nxs_test_key", "http://127.0.0.1")  # a list of chats never calls Nexus
NO_CHATS = {"chats": [], "next": None}


def flask_app(store):
    app = flask.Flask(__name__)
    app.testing = True
    app.register_blueprint(chat_blueprint(CLIENT, "d1", user=lambda request: 1, store=store))
    return app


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


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ValueError, match=re.escape(f"{tmp_path / 'data'} does not exist")):
        flask_app(f"sqlite:///{tmp_path}/data/chats.db")


@pytest.mark.parametrize(
    ("scheme", "driver"), [("postgresql", "psycopg"), ("postgres", "psycopg"), ("mysql", "pymysql")]
)
def test_a_url_without_a_driver_gets_the_installed_one(scheme, driver, monkeypatch):
    flask_app(f"{scheme}://ada@127.0.0.1/chats")  # this imports the driver, and does not connect

    for module in "psycopg", "psycopg2", "pymysql", "MySQLdb":
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=f"pip install .?{driver}"):
        flask_app(f"{scheme}://ada@127.0.0.1/chats")


@pytest.mark.parametrize("sample", [None, "chats-2d9d47e"])
def test_workers_that_start_together_all_find_the_tables(sample, new_database, pool, engines):
    url, barrier = new_database(), threading.Barrier(8)
    if sample:
        restore(sample, "sqlalchemy", url)
    apps = [flask_app(url) for _ in range(8)]  # on one thread: Python 3.11's parser needs that

    def first_request(app):
        barrier.wait()
        return app.test_client().get("/api/chat").json

    assert list(pool.map(first_request, apps)) == [NO_CHATS] * 8
    with sqlalchemy.create_engine(url).connect() as connection:
        assert connection.exec_driver_sql("SELECT * FROM nexus_schema").all() == [(2,)]
        tables = sqlalchemy.inspect(connection).get_table_names()
    assert sorted(tables) == ["nexus_chats", "nexus_messages", "nexus_schema"]


def test_an_upgrade_that_was_cut_short_is_finished(new_database, engines):
    url = new_database()
    restore("chats-2d9d47e", "sqlalchemy", url)
    engine = sqlalchemy.create_engine(url)

    def die(connection, cursor, statement, *_):
        if "ADD inbox_cursor" in statement:
            raise SystemExit

    sqlalchemy.event.listen(engine, "before_cursor_execute", die)
    with pytest.raises(SystemExit):
        flask_app(engine).test_client().get("/api/chat")

    assert flask_app(url).test_client().get("/api/chat/c1/messages").json == {"messages": []}


def test_requests_that_hold_all_of_the_engines_connections_are_served(new_database, pool, engines):
    app, barrier = flask.Flask(__name__), threading.Barrier(2)
    app.config["SQLALCHEMY_DATABASE_URI"] = new_database()
    db = SQLAlchemy(app, engine_options={"pool_size": 2, "max_overflow": 0})

    def user(request):
        user_id = db.session.scalar(sqlalchemy.select(1))  # the session keeps its connection
        barrier.wait()
        return user_id

    with app.app_context():
        app.register_blueprint(chat_blueprint(CLIENT, "d1", user=user, store=db.engine))
    responses = pool.map(lambda _: app.test_client().get("/api/chat").json, range(2))
    assert list(responses) == [NO_CHATS] * 2


def test_the_engines_events_apply_and_its_dispose_closes_our_connections(new_database, engines):
    engine, events = sqlalchemy.create_engine(new_database()), []
    app = flask_app(engine)
    for name in "connect", "begin", "close":
        sqlalchemy.event.listen(engine, name, lambda *_, name=name: events.append(name))

    app.test_client().get("/api/chat")
    engine.dispose()
    assert list(dict.fromkeys(events)) == ["connect", "begin", "close"]


# Forks while a thread is in the middle of a query, and again when its connection is idle.
FORK = """
import os, sys, threading
import flask, sqlalchemy
from nexus import NexusClient
from nexus.flask import chat_blueprint

engine, app = sqlalchemy.create_engine(sys.argv[1]), flask.Flask("app")
client = NexusClient("nxs_test_key", "http://127.0.0.1")
app.register_blueprint(chat_blueprint(client, "d1", user=lambda request: 1, store=engine))
parent, busy, resume, opened = os.getpid(), threading.Event(), threading.Event(), []
sqlalchemy.event.listen(engine, "connect", lambda *_: opened.append(os.getpid()))
sqlalchemy.event.listen(engine, "close", lambda *_: opened.remove(os.getpid()))

@sqlalchemy.event.listens_for(engine, "begin")
def pause(connection):
    if os.getpid() == parent:
        busy.set()
        resume.wait()

def report(name):
    status = app.test_client().get("/api/chat").status_code
    print(name, status, opened.count(os.getpid()), len(opened), flush=True)

def fork():
    if os.fork() == 0:
        report("child")
        os._exit(0)
    os.wait()

thread = threading.Thread(target=report, args=["parent"])
thread.start()
busy.wait()
fork()
resume.set()
thread.join()
fork()
report("parent")
"""


def test_a_child_process_has_its_own_connection(new_database):
    output = subprocess.check_output([sys.executable, "-c", FORK, new_database()], text=True)
    # The status, the connections that the process opened itself, and all that it has.
    assert output.splitlines() == [
        "child 200 1 2",
        "parent 200 1 1",
        "child 200 1 1",
        "parent 200 1 1",
    ]


def test_alembic_leaves_our_tables_alone_and_still_sees_the_apps(new_database, engines):
    engine = sqlalchemy.create_engine(new_database())

    def dropped():
        with engine.connect() as connection:
            changes = compare_metadata(
                MigrationContext.configure(connection), sqlalchemy.MetaData()
            )
        return sorted(table.name for _, table in changes)

    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE orders (id INTEGER)")
        connection.exec_driver_sql("CREATE TABLE nexus_messages (id INTEGER)")
    assert dropped() == ["nexus_messages", "orders"]  # this app has no chat routes yet

    with engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE nexus_messages")
    assert flask_app(engine).test_client().get("/api/chat").json == NO_CHATS
    assert dropped() == ["orders"]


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
    engine, in_use = sqlalchemy.create_engine(new_database()), set()
    sqlalchemy.event.listen(engine, "checkout", lambda _, record, __: in_use.add(record))
    sqlalchemy.event.listen(engine, "checkin", lambda _, record: in_use.discard(record))
    mount(store=engine, before_turn=lambda request, turn: wait_until(lambda: not in_use))
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    first_words(stream)

    wait_until(lambda: not in_use)  # the watchdog looks in now and then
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


@on("flask")
def test_an_engine_with_autocommit_stores_a_change_whole_or_not_at_all(
    ada, site, server, mount, engines, finished
):
    mount(store=sqlalchemy.create_engine(site.database_url, isolation_level="AUTOCOMMIT"))
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    with without_messages_table(site):
        server.release()
        list(stream)

    wait_until(lambda: finished)
    assert ada.texts() == ["Hi", "one two"]


def test_a_message_that_was_sent_but_not_stored_is_not_sent_again(ada, site, server, skip_ahead):
    ada.chats()
    with without_messages_table(site):
        assert ada.send("Hi", id="m1", headers={"Connection": "close"}).status_code == 500
    skip_ahead(5)

    assert ada.ask("Hi", id="m1") == "Hi"
    assert (list(server.chats.values()), ada.texts()) == ([["Hi"]], ["Hi", "Hi"])
