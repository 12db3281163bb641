"""A server that has drifted never makes a call raise, and never has a value coerced."""

import functools
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nexus
from nexus import models
from nexus._core.serde.decode import decoder
from nexus.contract.v1 import V1_RESPONSE_CONTRACT
from tests.support.spec import SCHEMAS, TIME, members, sample


@pytest.fixture
def agent(client, server):
    def agent(payload):
        server.respond("GET /agents/{id}", payload)
        return client.agents.get("a1")

    return agent


def test_drifted_fields_are_returned_as_sent(agent):
    sent = {
        "id": "a1",
        "status": "ARCHIVED",
        "lastName": 7,
        "firstName": None,
        "modelConfig": ["odd"],
        "brandNew": {"innerKey": 1},
    }
    got = agent(sent)
    assert (got.status, got.last_name, got.model_config) == ("ARCHIVED", 7, ["odd"])
    assert (got.first_name, got.role, got.created_at) == (None, None, None)
    assert list(got.to_dict().items()) == list(sent.items())


@pytest.mark.parametrize("payload", ["text", 7, True, ["a"], None])
def test_a_payload_of_another_kind_is_returned(agent, payload):
    assert agent(payload) == payload


def test_an_item_of_another_kind_is_returned(client, server):
    server.respond("GET /folders", {"folders": [{"name": "A"}, "B", None], "assignments": "none"})
    got = client.folders.list()
    assert (got.folders[0].name, got.folders[1:], got.assignments) == ("A", ["B", None], "none")


@pytest.mark.parametrize("total", ["3", 3.0, 2.5, True])
def test_a_number_is_never_converted(client, server, total):
    server.respond("GET /documents/{id}", {"totalChildren": total, "processingProgress": 1})
    got = client.documents.get("d1")
    assert (got.total_children, type(got.total_children)) == (total, type(total))
    assert type(got.processing_progress) is int


@pytest.mark.parametrize(
    ("spelled", "read"),
    [
        ("2025-03-04T05:06:07.080Z", datetime(2025, 3, 4, 5, 6, 7, 80_000, UTC)),
        ("2025-03-04T05:06:07", datetime(2025, 3, 4, 5, 6, 7, tzinfo=UTC)),
        ("2025-03-04 07:06:07+02", datetime(2025, 3, 4, 5, 6, 7, tzinfo=UTC)),
        ("2025-03-04T05:06:07.123456789Z", datetime(2025, 3, 4, 5, 6, 7, 123_456, UTC)),
        ("yesterday", "yesterday"),
        ("", ""),
        (1741064767, 1741064767),
    ],
)
def test_a_time_is_aware_or_as_sent_and_keeps_its_spelling(agent, spelled, read):
    got = agent({"createdAt": spelled})
    assert got.created_at == read
    assert got.to_dict() == {"createdAt": spelled}


def test_a_changed_time_is_spelled_anew(agent):
    got = agent({"createdAt": "2025-03-04T05:06:07"})
    got.created_at = datetime(2026, 1, 1, 2, tzinfo=timezone(timedelta(hours=2)))
    assert got.to_dict() == {"createdAt": "2026-01-01T00:00:00.000Z"}


def test_a_union_member_with_an_unknown_tag_still_has_attributes(client, server):
    sent = {"status": "queued", "request": {"id": "r1"}}
    server.respond("POST /roles", sent)
    got = client.roles.create(name="Sales", owner_user_id="u1")
    assert (got.status, got.request.id, got.to_dict()) == ("queued", "r1", sent)


def test_chunks_of_every_kind_keep_their_type(client, server):
    known = [sample(member, full=True) for member in members(SCHEMAS["ChatStreamChunk"])]
    known.sort(key=lambda chunk: chunk["type"] in ("finish", "abort", "error"))
    odd = [{"type": "hologram", "depth": 3}, {"type": "data-a", "data": 1}]
    server.reply(odd + known)
    token = client.chat.create_session(server.deployment_id).token
    with client.chat.stream(server.deployment_id, token=token, content="Hi") as stream:
        chunks = list(stream)
    assert [chunk.to_dict() for chunk in chunks] == odd + known
    assert [chunk.type for chunk in chunks] == [chunk["type"] for chunk in odd + known]
    assert [type(chunk) for chunk in chunks[:2]] == [models.UnknownChunk, models.DataChunk]
    assert len({type(chunk) for chunk in chunks[2:]}) == len(known) == 28


def test_an_unknown_emulator_event_keeps_its_type(client, server):
    route = "POST /emulator/{id}/sessions/{id}/messages/stream"
    server.respond(route, [{"type": "hologram"}, {"type": "done"}])
    with client.emulator.stream_message("d1", "s1", content="Hi") as events:
        first, last = events
    assert (type(first), first.type, last.type) == (models.UnknownChunk, "hologram", "done")


def test_200_levels_of_nesting_work_in_both_directions(connect, server):
    reports = []
    client = connect(
        server.url,
        api_key=server.api_key,
        response_contract=V1_RESPONSE_CONTRACT,
        on_response_contract=reports.append,
    )
    leaf = sample(SCHEMAS["AvailableVariable"], full=False)
    tree = functools.reduce(lambda child, _: leaf | {"children": [child]}, range(200), leaf)
    server.respond("GET /workflows/{id}/nodes/{id}/available-variables", {"variables": [tree]})
    got = client.workflows.get_available_variables("w1", "n1")
    assert got.to_dict() == {"variables": [tree]}
    assert reports[-1].state == "passed"
    assert len(repr(got)) < 1_000

    metadata = functools.reduce(lambda inner, _: {"innerKey": inner}, range(200), 1)
    plan = functools.reduce(
        lambda c, _: {"title": "T", "children": [c]}, range(100), {"title": "T"}
    )
    server.respond("GET /documents/{id}", {"metadata": metadata})
    assert client.documents.get("d1").to_dict() == {"metadata": metadata}
    client.tracks.import_plan("t1", tasks=[plan])
    assert server.requests[-1].json == {"tasks": [plan]}


def test_nesting_past_the_interpreters_limit_is_our_error():
    document = models.DataChunk(type="data-*", data={})
    document.data["self"] = document.data
    with pytest.raises(nexus.NexusError, match="nested too deeply"):
        document.to_dict()


TYPES = [getattr(models, name) for name in models.__all__ if name != "Model"]
WIRE_NAMES = sorted({name for schema in SCHEMAS.values() for name in schema.get("properties", ())})
ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(max_size=8)
    | st.sampled_from([TIME, "0001-01-01T00:00+23:59", "9999-12-31T23:59-23:59", "text-delta"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["type", "kind", "status", "id", "at"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=10)
@given(st.lists(ANY_JSON, min_size=1, max_size=7))
def test_any_json_decodes_into_any_type_and_back(values):
    everything = {name: values[i % len(values)] for i, name in enumerate(WIRE_NAMES)}
    for kind in TYPES:
        fields = SCHEMAS.get(getattr(kind, "__name__", ""), {}).get("properties", ["type", "kind"])
        for sent in (values[0], {name: everything[name] for name in fields}):
            got = decoder(kind)(sent)
            assert models.DataChunk(type="data-*", data=got).to_dict()["data"] == sent
