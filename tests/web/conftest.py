"""Fixtures that run one test body on Flask, Django under WSGI and Django under ASGI."""

import contextlib

import pytest

from nexus import NexusClient
from nexus.testing import LocalNexus
from tests.web.sites import DjangoSite, FlaskSite, set_up_django
from tests.web.visitor import Visitor


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    set_up_django(tmp_path_factory.mktemp("django") / "db.sqlite3")
    sites = {"flask": FlaskSite(), "wsgi": DjangoSite(asgi=False), "asgi": DjangoSite(asgi=True)}
    with contextlib.ExitStack() as stack:
        for site in sites.values():
            site.url = stack.enter_context(site.serving)
        yield sites


@pytest.fixture(params=["flask", "wsgi", "asgi"])
def site(request, sites):
    return sites[request.param]


@pytest.fixture
def keep_alive():
    return 0.05


@pytest.fixture
def server(keep_alive):
    with LocalNexus(keep_alive=keep_alive) as server:
        yield server


@pytest.fixture
def client(server):
    with NexusClient(server.api_key, server.url, max_total_retry_wait=0.3) as client:
        yield client


@pytest.fixture
def routes(site, server, client):
    """Builds the routes for the site under test."""

    def routes(client=client, deployment_id=server.deployment_id, **options):
        return site.routes(client, deployment_id, **{"user": site.user, **options})

    return routes


@pytest.fixture
def mount(site, routes):
    """Serves new routes. They remember nothing, like another worker's."""
    return lambda **options: site.install(routes(**options))


@pytest.fixture
def visit(site, mount):
    """Opens a browser, signed in if it is given a name."""
    mount()
    with contextlib.ExitStack() as stack:

        def visit(name=None):
            visitor = stack.enter_context(contextlib.closing(Visitor(site.url)))
            if name:
                visitor.sign_in(name)
            return visitor

        yield visit


@pytest.fixture
def ada(visit):
    return visit("ada")
