"""Real database servers for the web tests' fixtures, and real web servers."""

import pytest

from interop.databases.servers import MariaDB, PgBouncer, PostgreSQL
from tests.stored.workers import Workers
from tests.web.fixtures import *  # noqa: F403

# Every site on every server would take too long. This has both stores on both kinds of database.
SITES_ON = {
    "postgresql": ["wsgi", "asgi", "flask"],
    "pgbouncer": ["starlette"],
    "mariadb": ["wsgi", "starlette"],
}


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


@pytest.fixture(scope="session", params=SITES_ON)
def new_database(request):
    """What the web tests' sites take their databases from."""
    return request.getfixturevalue(request.param).new_database


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if "new_database" not in parameters or "site" not in parameters:
            return True
        return parameters["site"] in SITES_ON[parameters["new_database"]]

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)
