"""Dumps of chat stores, as each was written by the commit or the schema that its folder names.

In each, the user `ada` of the tenant `red` has a finished chat, a deleted one, and one whose worker
died in mid-turn. Never rewrite a sample.
"""

from pathlib import Path

import sqlalchemy

from tests.web.visitor import chunks, file_part, text_of

_SUFFIXES = {"sqlite": "", "postgresql": "-postgresql", "mysql": "-mariadb"}


def restore(sample, library, url):
    """Fill an empty database from the dump of what `sqlalchemy` or `django` wrote."""
    engine = sqlalchemy.create_engine(
        url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT"
    )
    dump = Path(__file__).parent / sample / f"{library}{_SUFFIXES[engine.name]}.sql"
    with engine.connect() as connection:
        for statement in dump.read_text(encoding="utf-8").split(";\n")[:-1]:
            connection.exec_driver_sql(statement)


def titles(ada):
    return {chat["id"]: chat["title"] for chat in ada.chats()["chats"]}


def assert_is_whole(ada, server):
    """All that the samples have in common is there, and the chats go on."""
    newest, *_, oldest = titles(ada).items()
    assert (newest, oldest) == (("open", "Still there?"), ("done", "When do you open?"))
    assert ada.texts("done") == ["When do you open?", "We open at nine ✅"]
    assert ada.messages("done")[0]["parts"][0]["filename"] == "a.txt"
    assert ada.messages("deleted") == []
    assert text_of(chunks(ada.replay("done"))) == "We open at nine ✅"

    duplicate = ada.send(file_part("a.txt", b"abc"), "When do you open?", chat="done", id="m1")
    assert (text_of(chunks(duplicate)), server.chats) == ("We open at nine ✅", {})

    assert ada.ask("Hello?", chat="open") == "Hello?"  # this server never had the open turn
    assert ada.texts("open") == ["Still there?", "", "Hello?", "Hello?"]
