"""What every result can do: `to_dict`, equality, copies and a safe repr."""

import copy
import pickle
import typing

import attrs
import pytest

from nexus import models, params
from tests.support.spec import SCHEMAS, sample

AGENT = sample(SCHEMAS["AgentDetail"], full=True) | {"brandNew": {"list": [1]}}


@pytest.fixture
def agent(client, server):
    server.respond("GET /agents/{id}", AGENT)
    return client.agents.get("a1")


def test_to_dict_is_a_fresh_copy(agent):
    first = agent.to_dict()
    first["brandNew"]["list"].append(2)
    first["modelConfig"].clear()
    assert agent.to_dict() == AGENT


def test_to_dict_shows_changes_at_any_depth(agent):
    agent.first_name, agent.bio = "Ada", None
    agent.model_config.model_name = "newer"
    config = AGENT["modelConfig"] | {"modelName": "newer"}
    assert agent.to_dict() == AGENT | {"firstName": "Ada", "bio": None, "modelConfig": config}


def test_a_misspelt_attribute_cannot_be_set(agent):
    with pytest.raises(AttributeError):
        agent.frist_name = "Ada"


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_has_the_json_and_the_changes(agent, clone):
    agent.role = "Changed"
    other = clone(agent)
    assert other == agent
    assert other.to_dict() == AGENT | {"role": "Changed"}
    other.role = "Again"
    assert (other != agent, agent.role) == (True, "Changed")


def test_equality_sees_unknown_fields(client, server):
    server.respond("GET /agents/{id}", {"id": "a"}, {"id": "a"}, {"id": "a", "brandNew": 1})
    first, same, newer = (client.agents.get("a") for _ in range(3))
    assert first == same != newer
    assert first != {"id": "a"}


def test_a_model_can_be_built_by_keyword(client, server):
    built = models.ChatStopResult(accepted=False, turn_id=None)
    token = client.chat.create_session(server.deployment_id).token
    assert client.chat.stop(server.deployment_id, token=token) == built
    assert built.to_dict() == {"accepted": False, "turnId": None}
    assert models.AbortChunk(type="abort").to_dict() == {"type": "abort"}
    assert pickle.loads(pickle.dumps(built)) == built == attrs.evolve(built)


def test_a_repr_is_short(client, server):
    server.respond("GET /agents", [AGENT | {"bio": "long " * 10_000}] * 20)
    server.respond("GET /agents/{id}", AGENT | {"prompt": "long " * 10_000})
    assert "17 more" in repr(client.agents.list())
    assert len(repr(client.agents.list())) < 2_000
    assert len(repr(client.agents.get("a1"))) < 1_500
    assert repr(client.agents.get("a1")).startswith("AgentDetail(id='x', first_name='x', ")


def test_a_repr_hides_tokens_and_secrets(client, server):
    session = client.chat.create_session(server.deployment_id)
    assert session.token not in repr(session)
    assert session.chat_id in repr(session)

    secrets = {"apiKey": "s3cret", "Authorization": "s3cret", "client_secret": "s3cret"}
    shown = repr(models.DataChunk(type="data-*", data={"headers": secrets, "maxTokens": 5}))
    assert "s3cret" not in shown
    assert "'maxTokens': 5" in shown


@pytest.mark.parametrize("package", [models, params])
def test_every_public_type_imports_with_annotations_that_resolve(package):
    assert set(dir(package)) == set(package.__all__)
    for name in package.__all__:
        if isinstance(kind := getattr(package, name), type):
            assert kind.__doc__
            assert typing.get_type_hints(kind)
    with pytest.raises(AttributeError, match="Agnet"):
        _ = package.Agnet
