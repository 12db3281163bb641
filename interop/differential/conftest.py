"""The official client and ours, side by side."""

import functools

import pytest

from interop.differential import official
from interop.differential.recorder import Recorder
from tests.conftest import _clean_environment, connect, flavour, loop, server  # noqa: F401


@pytest.fixture(scope="session")
def caller():
    with official.start_caller() as process:
        yield process


@pytest.fixture(scope="session")
def _recorder():
    with Recorder() as recorder:
        yield recorder


@pytest.fixture
def recorder(_recorder):
    _recorder.requests.clear()
    return _recorder


@pytest.fixture
def theirs(caller, recorder):
    """Calls an official method against the recorder."""
    options = {"baseUrl": recorder.url, "apiKey": "the-key", "organizationId": "the-org"}
    return functools.partial(official.call, caller, options)


@pytest.fixture
def ours(connect, recorder):  # noqa: F811
    """Our client, set up as `theirs` is."""
    return connect(recorder.url, api_key="the-key", organization_id="the-org")
