"""The web tests run on SQLite here. `interop/databases` runs some on real servers."""

import pytest

from tests.web.fixtures import *  # noqa: F403


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """Makes an empty database, and returns its URL."""
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database')}/chats.db"
