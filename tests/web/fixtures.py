"""Fixtures that run one test body on Flask, Django under WSGI and ASGI, and Starlette."""

import contextlib
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy
from django.core.management import call_command
from django.db import connections

from nexus import NexusClient
from nexus.testing import LocalNexus
from tests.web.sites import build_site, set_up_django
from tests.web.visitor import Visitor

SITES = ["flask", "wsgi", "asgi", "starlette"]


def on(*names):
    """Runs a test on these sites."""
    return pytest.mark.parametrize("site", names, indirect=True)


everywhere = on(*SITES)


@pytest.fixture(scope="session")
def sites(new_database):
    django_url, other_url = new_database(), new_database()
    set_up_django(django_url)
    call_command("migrate", verbosity=0)
    connections.close_all()
    sites = {}
    with contextlib.ExitStack() as stack:
        for name in SITES:
            url = django_url if name in ("wsgi", "asgi") else other_url
            engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.pool.NullPool)
            if engine.name == "sqlite":
                sqlalchemy.event.listen(engine, "connect", _never_wait_for_the_disk)
            site = sites[name] = build_site(name, engine)
            site.name, site.database_url, site.engine = name, url, engine
            site.url = stack.enter_context(site.serving)
        yield sites


def _never_wait_for_the_disk(connection, _):
    connection.execute("PRAGMA synchronous=OFF")


@pytest.fixture(params=["wsgi", "starlette"])
def site(request, sites):
    """Unless a test names its sites, it runs on one of each store and runtime."""
    site = sites[request.param]
    with site.engine.begin() as connection:
        for table in "nexus_messages", "nexus_chats":
            if sqlalchemy.inspect(connection).has_table(table):
                connection.exec_driver_sql(f"DELETE FROM {table}")
    return site


@pytest.fixture
def rows(site):
    """Returns all that the store holds."""

    def rows():
        with site.engine.connect() as connection:
            tables = filter(
                sqlalchemy.inspect(connection).has_table, ["nexus_chats", "nexus_messages"]
            )
            return [
                row
                for name in tables
                for row in connection.exec_driver_sql(f"SELECT * FROM {name}")
            ]

    return rows


@pytest.fixture
def keep_alive():
    return 0.05


@pytest.fixture
def server(keep_alive):
    with LocalNexus(keep_alive=keep_alive) as server:
        yield server


@pytest.fixture
def client(site, server):
    with site.connect(server.api_key, server.url, max_total_retry_wait=0.6) as client:
        yield client


@pytest.fixture
def finished():
    """The turns that `after_turn` was given."""
    return []


@pytest.fixture
def routes(site, server, client, finished):
    """Builds the routes for the site under test."""

    def routes(client=client, deployment_id=server.deployment_id, **options):
        defaults = {"user": site.user, "after_turn": finished.append}
        return site.routes(client, deployment_id, **defaults | options)

    return routes


@pytest.fixture
def mount(site, routes):
    """Serves new routes. They share only the database with the old ones, like another worker."""
    return lambda tenants=False, **options: site.install(routes(**options), tenants=tenants)


@pytest.fixture
def visit(site, mount):
    """Opens a browser, signed in if it is given a name."""
    mount()
    with contextlib.ExitStack() as stack:

        def visit(name=None, url=site.url):
            visitor = stack.enter_context(contextlib.closing(Visitor(url)))
            if name:
                visitor.sign_in(name)
            return visitor

        yield visit


@pytest.fixture
def ada(visit):
    return visit("ada")


@pytest.fixture
def pool():
    """Threads for requests that are made together."""
    with ThreadPoolExecutor(16) as pool:
        yield pool


class Pause:
    """A `before_turn` that keeps a message from being sent until `resume` is set."""

    def __init__(self):
        self.reached, self.resume = threading.Event(), threading.Event()
        self.refusal = None

    def __call__(self, request, turn):
        self.reached.set()
        assert self.resume.wait(30)
        if self.refusal:
            raise self.refusal


@pytest.fixture
def pause(pool):
    pause = Pause()
    yield pause
    pause.resume.set()


@pytest.fixture
def skip_ahead(monkeypatch):
    """Moves the wall clock on by so many seconds. The watchdog looks at it often."""
    real, skipped = time.time, []
    monkeypatch.setattr(time, "time", lambda: real() + sum(skipped))
    monkeypatch.setattr("nexus.web._turn.watchdog.TICK_SECONDS", 0.02)
    return skipped.append


@pytest.fixture(autouse=True)
def outlast_any_stall(monkeypatch):
    """No short time limit of the routes decides a test, unless the test sets it."""
    limits = "agent.INBOX_TIMEOUT inbox.INBOX_TIMEOUT chat.SILENT_WAIT_SECONDS chat._HOOK_WAIT"
    for limit in limits.split():
        monkeypatch.setattr(f"nexus.web._turn.{limit}", 30)
    monkeypatch.setattr("nexus.web._turn.turn._STREAM_WAITS_FOR_STORE", 600)


@pytest.fixture
def support(server):
    """The client of a support team, which works in the inbox."""
    with NexusClient(server.api_key, server.url) as client:
        yield client.conversations


@pytest.fixture
def worker(site, server):
    """Another worker of the same site, as a process with a `url`."""
    arguments = [site.name, site.database_url, server.url, server.api_key, server.deployment_id]
    with subprocess.Popen(
        [sys.executable, "-m", "tests.web.worker", *arguments],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        process.url = process.stdout.readline().strip()
        yield process
        process.kill()
