"""Which columns a DataFrame has, and that no value changes on its way in."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nexus
from nexus import NexusError, models
from nexus._core.model import Model, model
from nexus._core.serde.decode import decoder

TIME = "datetime64[us, UTC]"


@model
class Link(Model):
    """No model of the API holds itself directly, but the next release's may."""

    name: str
    next: Link | None = None


def frame(kind, *payloads):
    return nexus.to_dataframe(map(decoder(kind), payloads), of=kind)


def cells(series):
    return [None if value is pd.NA or value is pd.NaT else value for value in series.astype(object)]


def test_columns_and_dtypes_come_from_the_type_even_with_no_rows():
    empty = frame(models.TraceSummary)
    full = frame(models.TraceSummary, {"id": "t", "generationCount": 1, "newField": 5})
    assert len(empty) == 0
    assert empty.dtypes.equals(full.dtypes)
    assert list(empty.columns[:4]) == ["id", "status", "agent_id", "agent_name"]
    wanted = ["status", "generation_count", "total_cost_usd", "started_at", "tags"]
    assert list(empty.dtypes[wanted].map(str)) == ["string", "Int64", "float64", TIME, "object"]
    assert empty.dtypes["total_duration_ms"] == "Int64"


def test_every_model_of_the_api_makes_a_table_with_a_column_for_each_field():
    kinds = [getattr(models, name) for name in models.__all__]
    kinds = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Model)]
    assert len(kinds) > 500
    for kind in kinds:
        tops = dict.fromkeys(name.partition(".")[0] for name in frame(kind, {}).columns)
        assert list(tops) == [field.name for field in kind.__attrs_attrs__]


def test_an_optional_nested_model_flattens_whether_or_not_it_is_there():
    df = frame(models.AgentDetail, {"modelConfig": {"modelName": "gpt-4.1"}}, {"modelConfig": None})
    assert cells(df["model_config.model_name"]) == ["gpt-4.1", None]
    assert "model_config" not in df


def test_a_model_inside_itself_stays_one_cell():
    df = frame(Link, {"name": "a", "next": {"name": "b", "next": {"name": "c"}}})
    assert list(df.columns) == ["name", "next"]
    assert df["next"][0] == {"name": "b", "next": {"name": "c", "next": None}}


def test_a_list_of_models_is_one_cell_that_survives_csv_whole():
    nodes = [{"nodeId": f"n{n}", "outputSummary": "x" * 200} for n in range(10)]
    df = frame(models.ExecutionDiagnose, {"nodes": nodes})
    assert [node["node_id"] for node in df["nodes"][0]] == [f"n{n}" for n in range(10)]
    assert df.to_csv().count("x" * 200) == 10


def test_a_free_form_map_is_one_cell_with_its_own_keys_and_is_a_copy():
    document = decoder(models.DocumentDetail)({"metadata": {"camelCase": {"a.b": [1]}}})
    cell = nexus.to_dataframe(document)["metadata"][0]
    assert cell == {"camelCase": {"a.b": [1]}}
    cell["camelCase"]["a.b"].clear()
    assert document.metadata == {"camelCase": {"a.b": [1]}}


def test_a_union_has_the_columns_of_all_its_members():
    icons = [{"type": "emoji", "emoji": "☕"}, {"type": "image", "url": "u"}, "whatsapp"]
    df = frame(models.EmbedActionButton, *({"icon": icon} for icon in icons))
    assert cells(df["icon.type"]) == ["emoji", "image", None]
    assert cells(df["icon.emoji"]) == ["☕", None, None]
    assert cells(df["icon.url"]) == [None, "u", None]
    assert cells(df["icon"]) == [None, None, "whatsapp"]
    assert df.dtypes.equals(frame(models.EmbedActionButton).dtypes)


def test_models_of_several_classes_share_a_table():
    chunks = [{"type": "text-delta", "delta": "a"}, {"type": "error", "errorText": "b"}]
    df = nexus.to_dataframe(map(decoder(models.ChatStreamChunk), chunks))
    assert cells(df["delta"]) == ["a", None]
    assert cells(df["error_text"]) == [None, "b"]


def test_timestamps_are_utc_in_any_year():
    sent = ["2026-01-01T12:00:00.123456+02:00", None, "9999-12-31T23:59:59Z", "0001-01-01T00:00Z"]
    column = frame(models.AgentSummary, *({"createdAt": at} for at in sent))["created_at"]
    assert str(column.dtype) == TIME
    assert column[0].isoformat() == "2026-01-01T10:00:00.123456+00:00"
    assert column[1] is pd.NaT
    assert (column[2].year, column[3].year) == (9999, 1)


@pytest.mark.parametrize("sent", ["0001-01-01T00:00:00+02:00", "9999-12-31T23:59:59-05:00"])
def test_a_timestamp_that_overflows_in_utc_is_kept_as_sent(sent):
    assert frame(models.AgentSummary, {"createdAt": sent})["created_at"][0].isoformat() == sent


def test_a_drifted_timestamp_is_kept_beside_the_good_ones():
    sent = ["2026-01-01T12:00:00+02:00", "soon", 1767225600]
    column = frame(models.AgentSummary, *({"createdAt": at} for at in sent))["created_at"]
    assert list(column) == [datetime(2026, 1, 1, 10, tzinfo=UTC), "soon", 1767225600]
    assert column[0].utcoffset() == timedelta(0)


@pytest.mark.parametrize(
    ("wire", "name", "values", "dtype"),
    [
        ("size", "size", [1, None], "Int64"),
        ("size", "size", [2**53 + 1, None, 2**63 - 1], "Int64"),
        ("size", "size", [2**63, None, -1], "object"),
        ("size", "size", [1, "2"], "object"),
        ("size", "size", [1, 2.5], "object"),
        ("size", "size", [1, True], "object"),
        ("isFolder", "is_folder", [True, None, False], "boolean"),
        ("isFolder", "is_folder", [True, 0, "false"], "object"),
        ("name", "name", ["a", None, "", "half \ud83d"], "string"),
        ("name", "name", ["a", 5], "object"),
        ("processingProgress", "processing_progress", [0.5, 2**53 + 1], "object"),
        ("processingProgress", "processing_progress", [0.5, "0.5"], "object"),
        ("tags", "tags", [["a", "b"], ["c", "d"]], "object"),
    ],
)
def test_a_dtype_is_used_only_where_it_holds_every_value(wire, name, values, dtype):
    column = frame(models.DocumentDetail, *({wire: value} for value in values))[name]
    assert str(column.dtype) == dtype
    assert list(map(repr, cells(column))) == list(map(repr, values))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("ab"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("k"), inner, max_size=2),
    max_leaves=3,
)


@given(st.lists(JSON, max_size=4))
def test_any_json_in_any_kind_of_field_comes_out_equal(values):
    keys = ("size", "name", "isFolder", "createdAt", "metadata", "processingProgress")
    df = frame(models.DocumentDetail, *(dict.fromkeys(keys, value) for value in values))
    for name in ("size", "name", "is_folder", "created_at", "metadata", "processing_progress"):
        assert [None if cell != cell else cell for cell in cells(df[name])] == values


def test_something_else_in_place_of_an_object_gets_a_column_of_its_own():
    df = frame(models.AgentDetail, {"id": "a", "modelConfig": "gpt-4"}, "oops")
    assert cells(df["model_config"]) == ["gpt-4", None]
    assert cells(df["(row)"]) == [None, "oops"]
    assert cells(df["id"]) == ["a", None]


def test_an_empty_list_of_no_stated_type_is_an_empty_frame():
    assert nexus.to_dataframe([]).shape == (0, 0)


def test_a_value_that_is_nested_too_deeply_is_refused():
    deep = []
    for _ in range(5000):
        deep = [deep]
    with pytest.raises(NexusError, match="too deeply"):
        frame(models.DocumentDetail, {"metadata": {"a": deep}})


@pytest.mark.parametrize("given", [None, "text", {"id": "a"}, [{"id": "a"}], [1], 5])
def test_what_is_not_models_is_refused(given):
    with pytest.raises(TypeError, match="takes models"):
        nexus.to_dataframe(given)


def test_a_type_that_is_no_model_is_refused():
    with pytest.raises(TypeError, match=r"nexus\.models"):
        nexus.to_dataframe([], of="AgentSummary")
