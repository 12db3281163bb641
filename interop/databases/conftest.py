"""Real database servers for the web tests' fixtures, and real web servers."""

import pytest

from interop.databases.servers import MariaDB, PgBouncer, PostgreSQL
from tests.stored.workers import Workers
from tests.web.fixtures import *  # noqa: F403


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL().running() as server:
        yield server


@pytest.fixture(scope="session")
def pgbouncer(postgresql):
    with PgBouncer(postgresql).running() as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    with MariaDB().running() as server:
        yield server


@pytest.fixture
def workers(server, tmp_path):
    with Workers(server, tmp_path) as workers:
        yield workers


@pytest.fixture(scope="session")
def new_database(postgresql):
    return postgresql.new_database
