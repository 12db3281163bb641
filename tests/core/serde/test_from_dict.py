"""Models from stored JSON, from `nexus.testing.build`, and through pydantic and FastAPI."""

import json
from datetime import UTC, datetime

import jsonschema
import pytest

import nexus
import nexus_async
from nexus import ChatMessage, NexusError, models
from nexus.chat import TextPart, ToolPart
from nexus.models import AgentDetail, AgentSummary
from nexus.testing import build
from tests.support.spec import DOCUMENT, SCHEMAS, sample

CLASSES = [
    kind
    for name in models.__all__
    if isinstance(kind := getattr(models, name), type) and "properties" in SCHEMAS.get(name, ())
]
AGENT = sample(SCHEMAS["AgentDetail"], full=True) | {"brandNew": {"list": [1]}}


def stored(model):
    return json.loads(json.dumps(model.to_dict()))


def test_from_dict_is_the_inverse_of_to_dict_for_every_model():
    assert len(CLASSES) > 500
    for kind in CLASSES:
        sent = sample(SCHEMAS[kind.__name__], full=True) | {"brandNew": 1}
        model = kind.from_dict(sent)
        assert (type(model), model.to_dict()) == (kind, sent)
        assert kind.from_dict(stored(model)) == model


def test_from_dict_gives_typed_fields_and_shares_nothing():
    source = json.loads(json.dumps(AGENT))
    agent = AgentDetail.from_dict(source)
    source["brandNew"]["list"].clear()
    assert (agent.created_at.year, agent.model_config.model_name) == (2025, "x")
    assert agent.to_dict() == AGENT


def test_a_subclass_of_the_users_reads_json_too():
    class Employee(AgentDetail):
        pass

    assert type(Employee.from_dict(AGENT)) is Employee


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ("{}", TypeError, "json.loads"),
        ([AGENT], TypeError, "not list"),
        (None, TypeError, "not NoneType"),
        ({"id": "a", "first_name": "Ada"}, ValueError, "'firstName', not 'first_name'"),
    ],
)
def test_from_dict_refuses_what_to_dict_never_returns(given, error, cause):
    with pytest.raises(error, match=cause):
        AgentDetail.from_dict(given)


def test_a_chat_message_comes_back_with_its_parts(client, server):
    server.reply(
        [
            {"type": "tool-input-available", "toolCallId": "c", "toolName": "find", "input": 1},
            {"type": "data-weather", "data": 1},
            {"type": "source-url", "sourceId": "s", "url": "https://a.example"},
            {"type": "text-delta", "id": "t", "delta": "Hello"},
            {"type": "finish", "finishReason": "stop"},
        ]
    )
    message = client.chat.conversation(server.deployment_id).stream("Hi").final_message()
    copy = ChatMessage.from_dict(stored(message))
    assert (copy, copy.text) == (message, "Hello")
    assert list(map(type, copy.parts)) == [
        ToolPart,
        models.DataChunk,
        models.SourceUrlChunk,
        TextPart,
    ]
    assert list(nexus.to_dataframe([message, copy])["text"]) == ["Hello", "Hello"]
    assert str(nexus.to_dataframe([], of=ChatMessage)["text"].dtype) == "string"


def test_an_unknown_part_or_chunk_is_kept():
    odd = {"type": "hologram", "depth": 3}
    message = ChatMessage.from_dict({"parts": [odd, None, {"type": "text", "text": "Hi"}]})
    assert (message.parts[0], message.text) == (models.UnknownChunk.from_dict(odd), "Hi")
    assert message.parts[0].to_dict() == odd


@pytest.mark.parametrize("kind", [nexus.Page, nexus.Page[AgentSummary], nexus_async.AsyncPage])
def test_a_page_says_to_store_its_items(kind):
    with pytest.raises(TypeError, match="Store its items"):
        kind.from_dict({"data": [], "meta": {}})


@pytest.mark.parametrize(
    ("kind", "key", "more", "last"),
    [
        (models.GetMessagesResult, "messages", {"hasMore": True}, {"hasMore": False}),
        (models.CloudItemPage, "items", {"nextPageToken": "t"}, {"nextPageToken": ""}),
        (models.ListTasksResponse, "items", {"total": 2}, {"total": 1}),
        (models.CrossOrgTicketsResult, "tickets", {"meta": {"hasMore": True}}, {"meta": {}}),
    ],
)
def test_a_stored_paged_result_does_not_pass_for_the_whole_list(kind, key, more, last):
    assert [item.id for item in kind.from_dict({key: [{"id": "a"}], **last})] == ["a"]
    with pytest.raises(NexusError, match="holds no client"):
        list(kind.from_dict({key: [{"id": "a"}], **more}))


def test_every_built_model_is_valid_and_survives_storage():
    validator = jsonschema.Draft202012Validator(DOCUMENT)
    for kind in CLASSES:
        model = build(kind)
        assert not list(validator.descend(stored(model), SCHEMAS[kind.__name__])), kind
        assert kind.from_dict(stored(model)) == model == build(kind)


def test_build_takes_fields_at_any_depth():
    agent = build(
        AgentDetail, first_name="Ada", model_config={"model_name": "m"}, created_at="2026-01-02"
    )
    assert (agent.first_name, agent.model_config.model_name) == ("Ada", "m")
    assert agent.created_at == datetime(2026, 1, 2, tzinfo=UTC)
    assert build(ChatMessage, parts=[{"type": "text", "text": "Hi"}]).text == "Hi"
    assert list(build(nexus.Page[AgentDetail], data=[agent])) == [agent]


def test_build_refuses_an_unknown_field_or_class():
    with pytest.raises(
        TypeError, match=r"'frist_name' is not a field of AgentDetail.*'first_name'"
    ):
        build(AgentDetail, frist_name="Ada")
    with pytest.raises(TypeError, match=r"nexus\.models"):
        build(dict)
