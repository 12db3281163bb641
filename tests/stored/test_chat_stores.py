"""Chat stores that an earlier release wrote still open, with all their data.

Each sample is a dump of a SQLite database in which the user `ada` of the tenant `red` has a
finished chat, a deleted one, and one whose worker died in mid-turn. Never rewrite the samples.
`tests/web/test_adoption.py` opens the session in `chats-11bd92a`.
"""

import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from tests.web.visitor import Visitor, chunks, file_part, text_of

# Django can be configured only once, so the site has a process of its own.
SITE = """
import sys
from django.core.management import call_command
from tests.web.sites import build_site, set_up_django

name, database, nexus_url, api_key, deployment_id = sys.argv[1:]
set_up_django(database)
if name == "wsgi":
    call_command("migrate", verbosity=0)
site = build_site(name, database)
with site.serving as url, site.connect(api_key, nexus_url) as client:
    site.install(site.routes(client, deployment_id, user=lambda request: "ada"), tenants=True)
    print(url, flush=True)
    sys.stdin.read()
"""


@pytest.fixture(params=[("sqlalchemy", "flask"), ("django", "wsgi")], ids=lambda pair: pair[0])
def ada(request, server, tmp_path):
    sample, site = request.param
    dump = Path(__file__).parent / "chats-schema-1" / f"{sample}.sql"
    with contextlib.closing(sqlite3.connect(tmp_path / "chats.db")) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    arguments = [f"sqlite:///{tmp_path}/chats.db", server.url, server.api_key, server.deployment_id]
    with (
        subprocess.Popen(
            [sys.executable, "-c", SITE, site, *arguments],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
        contextlib.closing(Visitor(process.stdout.readline().strip() + "/org/red")) as visitor,
    ):
        yield visitor


def test_a_store_of_schema_1(ada, server):
    titles = [(chat["id"], chat["title"]) for chat in ada.chats()["chats"]]
    assert titles == [("open", "Still there?"), ("done", "When do you open?")]
    assert ada.texts("done") == ["When do you open?", "We open at nine ✅"]
    assert ada.messages("done")[0]["parts"][0]["filename"] == "a.txt"
    assert ada.messages("deleted") == []
    assert text_of(chunks(ada.replay("done"))) == "We open at nine ✅"

    duplicate = ada.send(file_part("a.txt", b"abc"), "When do you open?", chat="done", id="m1")
    assert (text_of(chunks(duplicate)), server.chats) == ("We open at nine ✅", {})

    assert ada.ask("Hello?", chat="open") == "Hello?"  # this server never had the open turn
    assert ada.texts("open") == ["Still there?", "", "Hello?", "Hello?"]
