"""Served any value of an official result type, we return what the official SDK does."""

from datetime import datetime

import pytest

from interop.differential import translate
from interop.differential.official import METHODS, as_json, sample
from nexus.contract.v1 import V1_RESPONSE_CONTRACT

# Waiters return what the method that they poll does, and raw streams have no type.
TYPED = [name for name, method in METHODS.items() if method["results"] and ".waitFor" not in name]
PAGED_BY_ENVELOPE = {name for name, method in METHODS.items() if method["kind"] == "page"}
PAGED_BY_ENVELOPE.add("tickets.listAcrossOrganizations")


def assert_reads_as(value, expected, at):
    """Each field of the sample is an attribute, in snake_case, with the sample's value."""
    if isinstance(expected, list):
        assert isinstance(value, list), at
        for item, expected_item in zip(value, expected, strict=True):
            assert_reads_as(item, expected_item, f"{at}[]")
    elif isinstance(expected, dict) and "$object" in expected:
        for key, field in expected["$object"].items():
            assert_reads_as(getattr(value, translate.snake(key)), field, f"{at}.{key}")
    elif isinstance(expected, dict):
        assert value.keys() == expected.keys(), at
        for key, entry in expected.items():
            assert_reads_as(value[key], entry, f"{at}[{key!r}]")
    elif isinstance(value, datetime):
        assert value == datetime.fromisoformat(expected), at
    else:
        assert (type(value), value) == (type(expected), expected), at
        assert not (at.endswith("At") and isinstance(value, str)), f"{at} is no datetime"


def to_json(result):
    if isinstance(result, list):
        return [to_json(item) for item in result]
    return result.to_dict() if hasattr(result, "to_dict") else result


def on_the_wire(name, result):
    """The response that should give `result`: a stream's events, text, or a JSON envelope."""
    kind, value = METHODS[name]["kind"], as_json(result)
    if kind == "stream":
        done = {"type": "done", "chatId": "c", "messageId": "m", "status": "completed"}
        return [value, done] if name.startswith("emulator") and value["type"] != "done" else [value]
    if kind == "page":
        return {"data": value["data"], "meta": wire_meta(value["meta"])}
    if name in PAGED_BY_ENVELOPE:
        return {"meta": wire_meta(value.pop("meta")), "data": value}
    return {"data": value} if kind == "json" else value


def wire_meta(meta):
    """Each client works `paging` out for itself."""
    return {"hasMore": meta.pop("paging") == "has-more", **meta}


@pytest.mark.parametrize("name", TYPED)
def test_the_result_is_the_official_one(recorder, theirs, connect, name):
    reports = []
    ours = connect(
        recorder.url, response_contract=V1_RESPONSE_CONTRACT, on_response_contract=reports.append
    )
    kind, arguments = METHODS[name]["kind"], sample(name, "minimal")
    for result in METHODS[name]["results"]:
        expected = result.get("value")
        response = on_the_wire(name, expected)
        recorder.serve(kind, response)
        their_result = theirs(name, arguments)["result"]
        segments = recorder.take()["path"].split("/")
        our_result = translate.call(ours, name, arguments, segments)
        recorder.take()

        if name in PAGED_BY_ENVELOPE:
            their_result["meta"]["hasMore"] = response["meta"][
                "hasMore"
            ]  # we keep all that was sent
        assert to_json(our_result) == their_result
        assert_reads_as(our_result[0] if kind == "stream" else our_result, expected, name)

    verdict = "passed" if kind in ("json", "page") else "unchecked"
    assert [report.state for report in reports] == [verdict] * len(METHODS[name]["results"])
