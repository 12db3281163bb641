"""Chat stores that an earlier release wrote still open, with all their data.

These are on SQLite, and `interop/databases` opens those of PostgreSQL and MariaDB.
`tests/web/test_adoption.py` opens the session in `chats-11bd92a`.
"""

import pytest

from tests.stored.samples import assert_is_whole, restore, titles
from tests.stored.workers import Workers


@pytest.fixture(params=[("sqlalchemy", "flask"), ("django", "wsgi")], ids=lambda pair: pair[0])
def serve(request, server, tmp_path):
    """Serves a sample in a process of its own, because Django can be configured only once."""
    library, site = request.param
    url = f"sqlite:///{tmp_path}/chats.db"

    def serve(sample):
        restore(sample, library, url)
        return workers.start(site, url)

    with Workers(server, tmp_path) as workers:
        yield serve


def test_the_first_store_of_schema_1(serve, server):
    assert_is_whole(serve("chats-schema-1"), server)


def test_a_store_of_2d9d47e(serve, server):
    ada = serve("chats-2d9d47e")
    assert_is_whole(ada, server)
    assert [titles(ada)["French"], *ada.texts("French")] == ["Où est le café ?"] * 3


def test_a_store_of_schema_2(serve, server):
    ada = serve("chats-schema-2")
    assert_is_whole(ada, server)
    assert titles(ada)["French"] == "Coffee"
    assert ada.texts("French") == ["Où est le café ?", "Un instant.", "Allô ?", "", "Au coin."]
    assert [message.get("metadata") for message in ada.messages("French")] == [
        None,
        {"outcome": "completed", "feedback": {"rating": "down", "comment": "Slow"}},
        None,
        {"outcome": "handed_off"},
        {"author": "human"},
    ]
    ada.ask("Edited", chat="French", id="m1")
    assert (titles(ada)["French"], ada.texts("French")) == ("Coffee", ["Edited", "Edited"])
