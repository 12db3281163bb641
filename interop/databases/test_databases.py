"""What differs between the databases, with gunicorn and uvicorn in front of them."""

import subprocess
import sys

import pytest

from interop.databases.servers import execute
from tests.stored.samples import assert_is_whole, restore, titles
from tests.web.visitor import chunks, outcome, refusal


@pytest.fixture
def url(request):
    """An empty database on the server that the test's parameter names."""
    return request.getfixturevalue(request.param).new_database()


def on_databases(*names):
    return pytest.mark.parametrize("url", names, indirect=True)


def assert_takes_any_text(ada, server):
    question, answer = "Привет 👋", "я" * 11_000 + "👋" * 30_000
    server.reply(answer)
    assert ada.ask(question, chat="чат") == answer
    assert ada.ask("ю" * 20_000, chat="чат") == "ю" * 20_000
    assert ada.texts("чат") == [question, answer, *["ю" * 20_000] * 2]
    assert titles(ada)["чат"] == question


@on_databases("postgresql", "mariadb")
@pytest.mark.parametrize(("library", "framework"), [("sqlalchemy", "flask"), ("django", "wsgi")])
def test_a_store_of_2d9d47e_is_upgraded(url, library, framework, workers, server):
    restore("chats-2d9d47e", library, url)
    ada = workers.start(framework, url)

    assert_is_whole(ada, server)
    assert [titles(ada)["French"], *ada.texts("French")] == ["Où est le café ?"] * 3
    assert_takes_any_text(ada, server)
    assert execute(url, "SELECT title FROM nexus_chats WHERE user_id = 'ADA'") == []


@on_databases("mariadb")
@pytest.mark.parametrize("framework", ["fastapi", "asgi"])
def test_mariadb_takes_any_text_up_to_its_limit(url, framework, workers, server):
    ada = workers.start(framework, url.replace("+pymysql", ""))
    assert_takes_any_text(ada, server)

    fits, too_large = "я" * 550_000, "я" * 650_000  # stored, each letter takes 7 of the 4 Mi bytes
    server.reply(fits)
    server.reply(too_large)
    assert ada.ask("One") == fits
    assert outcome("failed") in list(chunks(ada.send("Two")))
    assert refusal(ada.send(too_large))[0] == 413
    assert ada.ask("Three") == "Three"
    assert ada.texts() == ["One", fits, "Two", "", "Three", "Three"]
    assert ada.messages()[3]["metadata"] == {"outcome": "failed"}


@on_databases("pgbouncer")
@pytest.mark.parametrize("framework", ["flask", "fastapi", "wsgi"])
def test_turns_behind_pgbouncer(url, framework, workers, pool):
    ada = workers.start(framework, url.replace("+psycopg", ""))

    def talk(chat):
        return [ada.ask(text, chat=chat) for text in "abcd"], ada.texts(chat)

    chats = [f"c{number}" for number in range(12)]
    assert list(pool.map(talk, chats)) == [(list("abcd"), list("aabbccdd"))] * 12
    assert len(workers.turns) == 48


@on_databases("postgresql", "mariadb")
def test_alembic_migrates_the_app_and_keeps_the_chats(url, workers, tmp_path):
    def alembic(*arguments):
        command = [sys.executable, "-m", "alembic", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, stderr=subprocess.STDOUT, text=True)

    def replace(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))

    ada = workers.start("flask", url)
    ada.ask("Hi")
    alembic("init", "migrations")
    replace("alembic.ini", "driver://user:pass@localhost/dbname", url)
    models = "import sqlalchemy as sa\ntarget_metadata = sa.MetaData()\n"
    models += "sa.Table('orders', target_metadata, sa.Column('id', sa.Integer))"
    replace("migrations/env.py", "target_metadata = None", models)

    assert "nexus_" not in alembic("revision", "--autogenerate")
    alembic("upgrade", "head")
    assert execute(url, "SELECT * FROM orders") == []
    assert ada.texts() == ["Hi", "Hi"]
