"""How keyword arguments and nested dicts become JSON."""

import copy
from datetime import UTC, datetime, timedelta, timezone
from types import MappingProxyType

import pytest

import nexus
from nexus.resources.scores import ScoresResource

AGENT = {"first_name": "A", "last_name": "B", "role": "C"}
CONFIG = {"model_name": "gpt-4.1", "model_provider": "OPEN_AI"}


def test_none_is_null_only_where_a_field_is_nullable(client, server):
    server.respond("PATCH /folders/{id}", {})
    client.folders.update("f1", name=None, parent_id=None)
    assert server.requests[-1].json == {"parentId": None}
    client.folders.update("f1", name=nexus.UNSET)
    assert server.requests[-1].json == {}


def test_none_is_null_where_any_json_is_allowed_and_the_docstring_says_so(client, server):
    score = {"name": "n", "scorable_type": "CHAT", "scorable_id": "c1", "value_type": "BOOLEAN"}
    server.respond("POST /scores", {})
    client.scores.record(**score, boolean_value=True, metadata=None)
    assert server.requests[-1].json["metadata"] is None
    assert "`metadata`" in ScoresResource.record.__doc__.partition("sent as null")[2]


def test_nested_keys_are_renamed_and_the_argument_is_left_alone(client, server):
    config = CONFIG | {"temperature": 0, "thinking_level": None}
    before = copy.deepcopy(config)
    for given in (config, MappingProxyType(config)):
        client.agents.create(**AGENT, model_config=given)
        sent = server.requests[-1].json["modelConfig"]
        assert sent == {"modelName": "gpt-4.1", "modelProvider": "OPEN_AI", "temperature": 0}
    assert config == before


def test_a_key_that_is_snake_case_on_the_wire_stays_so(client, server):
    client.documents.add_website(url="https://a.example", mode="crawl", config={"max_depth": 2})
    assert server.requests[-1].json["config"] == {"max_depth": 2}


@pytest.mark.parametrize("key", ["model_nmae", "modelName"])
def test_an_unknown_key_is_refused_and_the_nearest_is_named(client, server, key):
    with pytest.raises(TypeError, match=f"'{key}' is not a key of model_config.*'model_name'"):
        client.agents.create(**AGENT, model_config={key: "gpt-4.1"})
    assert server.requests == []


def test_a_model_from_a_response_is_sent_whole(client, server):
    sent = {"modelName": "gpt-4.1", "modelProvider": "OPEN_AI", "brandNew": 1}
    server.respond("GET /agents/{id}", {"modelConfig": sent})
    config = client.agents.get("a1").model_config
    config.temperature = 0.5
    client.agents.create(**AGENT, model_config=config)
    assert server.requests[-1].json["modelConfig"] == sent | {"temperature": 0.5}


def test_a_free_form_map_keeps_its_keys_and_its_nulls(client, server):
    given = {"first_name": None, "camelCase": {"inner_key": [{"model_name": 1}]}}
    client.skills.execute_task("skill-task", input=given)
    assert server.requests[-1].json == {"input": given}


def test_any_iterable_is_a_list_but_a_string_is_refused(client, server):
    server.respond("POST /skills/collections/{id}/documents", {"message": "Attached."})
    for ids in (("d1", "d2"), iter(["d1", "d2"]), {"d1": 1, "d2": 2}.keys()):
        client.skills.attach_documents_to_collection("c1", document_ids=ids)
        assert server.requests[-1].json == {"documentIds": ["d1", "d2"]}
    with pytest.raises(TypeError, match="document_ids takes a list"):
        client.skills.attach_documents_to_collection("c1", document_ids="d1")


@pytest.mark.parametrize(("ids", "sent"), [(["t1", "t2"], "t1,t2"), ("t1", "t1")])
def test_a_comma_separated_query(client, server, ids, sent):
    client.tracks.read_rollups(track_ids=ids)
    assert server.requests[-1].query == {"trackIds": [sent]}


@pytest.mark.parametrize("ids", [["t1", None], ["t1,t2"]])
def test_an_item_that_a_comma_separated_query_would_garble_is_refused(client, server, ids):
    with pytest.raises((TypeError, ValueError), match="track_ids"):
        client.tracks.read_rollups(track_ids=ids)
    assert server.requests == []


@pytest.mark.parametrize("force", ["false", "0", 1])
def test_a_flag_that_is_no_bool_is_refused(client, server, force):
    with pytest.raises(TypeError, match="force must be True or False"):
        client.skills.delete_external_tool("t1", force=force)
    assert server.requests == []


def test_a_flag_that_is_false_sends_nothing(client, server):
    client.workspaces.list(folder_stats=True)
    client.workspaces.list(folder_stats=False)
    assert [request.query for request in server.requests] == [{"include": ["folder-stats"]}, {}]


def test_a_time_in_a_body_must_be_aware(client, server):
    noon = datetime(2025, 1, 2, 14, tzinfo=timezone(timedelta(hours=2)))
    client.tracing.bulk_export(start_date=noon)
    assert server.requests[-1].json == {"startDate": "2025-01-02T12:00:00.000Z"}
    with pytest.raises(ValueError, match="no time zone"):
        client.tracing.bulk_export(start_date=noon.astimezone(UTC).replace(tzinfo=None))


def test_a_union_body_takes_only_the_keys_of_its_member(client, server):
    client.tool_connection.connect("t1", auth_type="oauth", service="gmail", api_key=None)
    assert server.requests[-1].json == {"authType": "oauth", "service": "gmail"}
    with pytest.raises(
        TypeError, match=r"'api_key' is not a key .* auth_type is 'oauth'"
    ) as refused:
        client.tool_connection.connect("t1", auth_type="oauth", service="gmail", api_key="s3cret")
    assert "s3cret" not in str(refused.value)


def test_an_argument_that_contains_itself_is_refused(client):
    task = {"title": "T", "children": []}
    task["children"].append(task)
    with pytest.raises(nexus.NexusError, match="contain themselves"):
        client.tracks.import_plan("t1", tasks=[task])


def test_a_dataset_needs_a_name_since_that_gives_its_format(client, server):
    with pytest.raises(ValueError, match="file_name"):
        client.evaluations.upload_dataset("t1", "s1", file=b"input\n1\n")
    assert server.requests == []
