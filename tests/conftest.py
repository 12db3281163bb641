"""Fixtures that run one test body on both clients."""

import contextlib
import os

import pytest
from hypothesis import settings

from tests.support.blocking import Loop

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _clean_environment(monkeypatch):
    """No test may pick up a real key, host, CLI or proxy from the machine."""
    for name in list(os.environ):
        if name.startswith(("NEXUS_", "CORTEX_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def loop():
    with contextlib.closing(Loop()) as loop:
        yield loop


@pytest.fixture(params=["sync", "async"])
def flavour(request):
    return request.param


@pytest.fixture
def connect(flavour, loop):
    """Builds clients of the flavour under test, with a sync face, and closes them afterwards."""
    import nexus
    import nexus_async

    with contextlib.ExitStack() as stack:

        def connect(base_url, *, keyless=False, **options):
            name = "ChatClient" if keyless else "NexusClient"
            kind = (
                getattr(nexus, name) if flavour == "sync" else getattr(nexus_async, f"Async{name}")
            )
            if not keyless:
                options.setdefault("api_key", "nxs_test_key")
            return stack.enter_context(loop.blocking(kind(base_url=base_url, **options)))

        yield connect


@pytest.fixture
def server():
    from nexus.testing import LocalNexus

    with LocalNexus() as server:
        yield server


@pytest.fixture
def client(connect, server):
    return connect(server.url, api_key=server.api_key)
