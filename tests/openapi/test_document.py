"""openapi/nexus.json keeps the conventions of openapi/README.md. `make spec` validates it."""

import collections
import json
from pathlib import Path

import pytest

SPEC = json.loads((Path(__file__).parents[2] / "openapi/nexus.json").read_bytes())
SCHEMAS = SPEC["components"]["schemas"]
OPERATIONS = [operation for item in SPEC["paths"].values() for operation in item.values()]
METHODS = {
    f"{method['resource']}.{method['name']}": (method, operation)
    for operation in OPERATIONS
    for method in operation["x-methods"]
}
WAITERS = [waiter for operation in OPERATIONS for waiter in operation.get("x-waiters", [])]


def resolve(schema):
    return resolve(SCHEMAS[schema["$ref"].rpartition("/")[2]]) if "$ref" in schema else schema


def nested(schema):
    """Every schema written inside `schema`."""
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    inner += [schema[key] for key in ("items", "additionalProperties") if key in schema]
    for each in inner:
        yield each
        yield from nested(each)


def methods_where(test):
    return {name for name, (_, operation) in METHODS.items() if test(operation)}


def test_it_holds_the_whole_api():
    assert len(OPERATIONS) == 494
    assert sum(not operation["x-methods"] for operation in OPERATIONS) == 23
    assert len(METHODS) + sum("official" in waiter for waiter in WAITERS) == 480
    assert sum("x-class" in tag for tag in SPEC["tags"]) == 49


def test_each_method_is_listed_by_its_resource():
    listed = [f"{tag['name']}.{name}" for tag in SPEC["tags"] for name in tag.get("x-order", [])]
    assert sorted(listed) == sorted(METHODS)


def test_summaries_and_warnings_are_single_lines_of_prose():
    described = [*OPERATIONS, *WAITERS, *(method for method, _ in METHODS.values())]
    lines = [each["summary"] for each in described]
    assert [line for line in lines if len(line) > 90] == []
    lines += [each["warning"] for each in described if "warning" in each]
    assert [line for line in lines if "\n" in line or not line.endswith(".")] == []


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("agents.update", "live"),
        ("agents.versions.createCheckpoint", "live"),
        ("agents.versions.restore", "publish"),
        ("agents.delete", "cannot restore"),
        ("documents.delete", "cannot be undone"),
        ("phoneNumbers.buy", "billed"),
        ("phoneNumbers.release", "twilio_released"),
        ("agents.generateProfilePicture", "costs money"),
    ],
)
def test_a_call_that_surprises_has_a_warning(name, word):
    assert word in METHODS[name][0]["warning"]


def test_every_object_has_a_name():
    unnamed = {name for name in SCHEMAS for each in nested(SCHEMAS[name]) if "properties" in each}
    assert unnamed == set()


def test_paging_names_real_parameters_and_fields():
    paged = [operation for operation in OPERATIONS if "x-paging" in operation]
    styles = collections.Counter(operation["x-paging"]["style"] for operation in paged)
    assert styles == {"page": 25, "offset": 7, "cursor": 5, "backwards": 2}
    for operation in paged:
        paging = operation["x-paging"]
        envelope = operation["responses"]["200"]["content"]["application/json"]["schema"]
        payload = resolve(envelope["properties"]["data"])
        fields = payload.get("properties", {})
        assert paging["parameter"] in [each["name"] for each in operation["parameters"]]
        assert (fields[paging["items"]] if "items" in paging else payload)["type"] == "array"
        assert {paging[key] for key in ("next", "total") if key in paging} <= fields.keys()


def test_only_chat_takes_a_session_token():
    chat = {name for name in METHODS if name.startswith("chat.")}
    assert methods_where(lambda each: "security" in each) == chat - {"chat.createSession"}


def test_the_long_running_methods_have_ten_minutes():
    assert methods_where(lambda each: each.get("x-deadline") == {"seconds": 600}) == {
        "analytics.exportCsv",
        "cueTranscripts.export",
        "documents.delete",
        "goldenConversations.generate",
        "promptAssistant.chat",
        "skills.executeTask",
        "skills.testExternalTool",
        "tools.execute",
        "workflows.testNode",
    }


@pytest.mark.parametrize(
    ("schema", "field", "expected"),
    [
        ("AgentSummary", "createdAt", {"type": "string", "format": "date-time"}),
        ("CostBreakdownEntry", "bucket", {"type": "string", "format": "date-time"}),
        ("WorkspaceMountCredentialsStorage", "bucket", {"type": "string"}),
        ("TimelinePoint", "date", {"type": "string"}),
        ("GetMessagesResult", "nextBefore", {"type": "string"}),
        ("AnalyticsOverview", "totalMessages", {"type": "integer"}),
        ("AnalyticsOverview", "totalMessagesChange", {"type": "number"}),
        ("PromptEvalRollupCost", "totalUsdTenThousandths", {"type": "integer"}),
        ("TracingSummary", "totalCostUsd", {"type": "number"}),
    ],
)
def test_times_and_integers_are_told_from_their_lookalikes(schema, field, expected):
    declared = SCHEMAS[schema]["properties"][field]
    first = declared.get("anyOf", [declared])[0]
    assert {key: first[key] for key in first.keys() - {"description"}} == expected
