"""Mocks and editors see every resource and the real signature of every method."""

import functools
import inspect
from unittest import mock

import pytest

from nexus import NexusClient
from nexus_async import AsyncNexusClient
from tests.support.spec import METHODS

each_class = pytest.mark.parametrize("cls", [NexusClient, AsyncNexusClient])


def finish(result):
    """The result of a call on either client's mock."""
    if not inspect.iscoroutine(result):
        return result
    with pytest.raises(StopIteration) as end:
        result.send(None)
    return end.value.value


@each_class
@pytest.mark.parametrize(
    ("name", "args", "kwargs"),
    [
        ("agents.get", ["a1"], {}),
        ("agents.versions.create_checkpoint", ["a1"], {"name": "v1"}),
        ("chat.history", ["d1"], {"token": "t"}),
        ("chat.stream", ["d1"], {"token": "t", "content": "Hi"}),
        ("workflows.run", ["w1"], {"output_type": int}),
        ("documents.wait", ["d1"], {"timeout": 5}),
    ],
)
def test_an_autospec_accepts_a_right_call_and_rejects_a_wrong_one(cls, name, args, kwargs):
    client = mock.create_autospec(cls, instance=True)
    method = functools.reduce(getattr, name.split("."), client)
    method.return_value = "result"

    assert finish(method(*args, **kwargs)) == "result"
    method.assert_called_once_with(*args, **kwargs)
    assert isinstance(method, mock.AsyncMock) == (cls is AsyncNexusClient)
    with pytest.raises(TypeError, match="misspelt"):
        finish(method(*args, **kwargs, misspelt=1))
    with pytest.raises(TypeError, match="missing"):
        finish(method(**kwargs))


def test_a_patched_class_builds_clients_with_checked_resources():
    with mock.patch("nexus.NexusClient", autospec=True) as patched:
        agents = patched(api_key="key").agents
        agents.get("a1")
        with pytest.raises(TypeError, match="misspelt"):
            agents.get("a1", misspelt=1)
        with pytest.raises(AttributeError, match="fetch"):
            agents.fetch("a1")


def test_a_resource_of_a_real_client_is_built_once_and_can_be_patched():
    with NexusClient(api_key="key") as client:
        agents = client.agents
        with mock.patch.object(client, "agents") as patched:
            assert client.agents is patched
        assert client.agents is agents


@each_class
def test_every_signature_names_its_keywords(cls):
    for method in METHODS:
        parameters = inspect.signature(method.on(cls)).parameters
        _, kwargs, _ = method.arguments(full=True)
        assert kwargs.keys() <= parameters.keys(), method
        assert all(each.kind is not each.VAR_KEYWORD for each in parameters.values()), method
