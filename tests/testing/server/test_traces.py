"""The trace that each turn leaves, and the reports that add traces up."""

import csv
import json
from datetime import UTC, datetime, timedelta

import pytest

BREAKDOWN = "GET /tracing/analytics/cost-breakdown"


@pytest.fixture
def sales(api, visit):
    """A visitor of a second agent, which has a model of its own."""
    config = {"modelName": "claude-local", "modelProvider": "ANTHROPIC"}
    person = {"firstName": "Sales", "lastName": "Bot", "role": "Sales", "modelConfig": config}
    agent = api("POST /agents", person)["id"]
    return visit(api("POST /deployments", {"name": "Shop", "type": "API", "agentId": agent})["id"])


def test_a_user_gets_the_cost_by_agent_and_day(client, server, sales, visitor):
    for speaker in (sales, sales, visitor):
        list(speaker.say("Four"))
    frame = client.tracing.list_traces().to_dataframe()
    by_day = frame.groupby(["agent_name", frame["started_at"].dt.date])["total_cost_usd"].sum()
    # A token is four characters. The second question is sent with the first turn.
    expected = {"Local Agent": 18e-6, "Sales Bot": 18e-6 + 24e-6}
    assert by_day.groupby("agent_name").sum().to_dict() == pytest.approx(expected)
    entries = client.tracing.get_cost_breakdown(group_by="agent").entries
    assert {one.group_label: one.total_cost_usd for one in entries} == pytest.approx(expected)


def test_aged_traces_are_reported_on_earlier_days_until_they_expire(client, server, visitor):
    for days in 3, 3, 2:
        list(visitor.say("Four"))
        server.age_traces(days=days)
    now = datetime.now(UTC)
    for rows in client.tracing.list_traces(), client.tracing.list_generations():
        ages = {((now - row.started_at).days, (now - row.completed_at).days) for row in rows}
        assert ages == {(2, 2), (5, 5)}
    assert len(client.tracing.get_timeline().points) == 2


def test_a_trace_follows_its_turn(api, server, visitor):
    server.reply("Hello", hold_after=1)
    events = visitor.say()
    (running,) = api("GET /tracing/traces")
    assert (running["status"], running["totalCostUsd"]) == ("IN_PROGRESS", None)
    assert (running["agentId"], running["conversationId"]) == (server.agent_id, visitor.chat_id)
    server.release()
    list(events)
    done = api(f"GET /tracing/traces/{running['id']}")
    generation = api(f"GET /tracing/generations/{done['generations'][0]['id']}")
    assert (done["status"], done["totalCostUsd"]) == ("COMPLETED", generation["costUsd"])
    assert generation["messages"] == [{"role": "user", "content": "Hi"}]
    assert generation["response"] == "Hello"
    api(f"DELETE /tracing/traces/{done['id']}")
    assert api.refused(f"DELETE /tracing/traces/{done['id']}")[0] == 404
    assert api.refused(f"GET /tracing/generations/{generation['id']}")[0] == 404


def test_a_failed_or_stopped_turn_has_no_cost(api, server, visitor):
    server.reply([{"type": "error", "errorText": "Overloaded"}])
    list(visitor.say())
    server.reply("Never said", hold_after=0, stop_delay=0)
    events = visitor.say()
    visitor("POST /chat/stop", {})
    list(events)
    list(visitor.say())
    paid, failed, stopped = api("GET /tracing/generations?sortBy=costUsd")
    assert (failed["status"], failed["errorMessage"]) == ("FAILED", "Overloaded")
    assert (stopped["status"], stopped["isAborted"]) == ("COMPLETED", True)
    assert (failed["costUsd"], stopped["costUsd"]) == (None, None)
    assert api("GET /tracing/generations?maxCostUsd=1") == [paid]
    summary = api("GET /tracing/analytics/summary")
    assert (summary["totalTraces"], summary["failedTraces"]) == (3, 1)
    assert summary["totalCostUsd"] == paid["costUsd"]


def test_an_agent_serves_its_draft_until_it_has_published(api, server, visitor):
    def served():
        list(visitor.say())
        newest = api("GET /tracing/generations")[0]["id"]
        return api(f"GET /tracing/generations/{newest}")["systemPrompt"].splitlines()[-1]

    agent = f"/agents/{server.agent_id}"
    api(f"PATCH {agent}", {"prompt": "one", "autoPublish": False})
    assert served() == "one"
    api(f"PATCH {agent}", {"prompt": "two"})
    api(f"PATCH {agent}", {"prompt": "three", "autoPublish": False})
    assert served() == "two"


def test_traces_can_be_filtered(api, server, sales, visitor):
    list(sales.say())
    list(visitor.say())
    for query, found in {
        "": [visitor, sales],
        "order=asc&startDate=2020-01-01": [sales, visitor],
        f"agentId={server.agent_id}": [visitor],
        f"conversationId={sales.chat_id}": [sales],
        "model=CLAUDE": [sales],
        "endDate=2020-01-01": [],
        "status=FAILED": [],
    }.items():
        ids = [one["conversationId"] for one in api(f"GET /tracing/traces?{query}")]
        assert ids == [one.chat_id for one in found], query
    assert "claude-local" in api("GET /tracing/models")


@pytest.mark.parametrize(
    "query",
    [
        "bucket=day",
        "bucket=day&groupBy=model",
        "bucket=day&groupBy=agent",
        "bucket=hour&groupBy=workflow",
        "bucket=day&groupBy=deployment&groupBy=agent",
        "groupBy=model&groupBy=agent",
        "groupBy=colour",
    ],
)
def test_a_breakdown_that_the_service_cannot_make_is_refused(api, query):
    assert api.refused(f"{BREAKDOWN}?{query}")[0] == 400


def test_reports_group_by_dimension_and_time(api, server, visitor):
    list(visitor.say())
    (trace,) = api("GET /tracing/traces")
    midnight = f"{trace['startedAt'][:10]}T00:00:00.000Z"
    (entry,) = api(f"{BREAKDOWN}?groupBy=deployment&bucket=day")["entries"]
    assert (entry["groupLabel"], entry["bucket"]) == ("Local chat", midnight)
    (entry,) = api(f"{BREAKDOWN}?groupBy=deployment&groupBy=agent")["entries"]
    assert entry["groupKey"] == f"{server.deployment_id}|{server.agent_id}"
    assert entry["groupLabels"] == {"deployment": "Local chat", "agent": "Local Agent"}
    assert api(f"{BREAKDOWN}?groupBy=workflow")["entries"] == []
    (point,) = api("GET /tracing/analytics/timeline")["points"]
    assert (point["date"], point["totalCostUsd"]) == (midnight, trace["totalCostUsd"])

    start, end = (datetime.now(UTC) + timedelta(days=days) for days in (1, 3))
    dates = {"startDate": start.isoformat(), "endDate": end.isoformat()}
    later = api("GET /tracing/analytics/summary", params=dates)
    assert (later["totalTraces"], later["previousPeriod"]["totalTraces"]) == (0, 1)


def test_an_export_stops_at_its_limit_without_saying_so(api, visitor):
    for _ in range(101):
        visitor.send("POST /chat", {"content": "Hi"})
    assert len(json.loads(api("POST /tracing/export", {})["content"])) == 100
    table = api("POST /tracing/export", {"format": "csv", "limit": 500})["content"]
    assert [row["status"] for row in csv.DictReader(table.splitlines())] == ["COMPLETED"] * 101
    assert api("POST /tracing/export", {"agentId": "other"})["content"] == "[]"
    assert api.refused("POST /tracing/export", {"limit": 501})[0] == 400


def test_a_custom_model_answers_until_a_model_config_clears_it(api, server, visitor):
    named = {"modelName": "gpt-4.1", "modelProvider": "OPEN_AI"}
    for body in {"modelConfig": named | {"customModelId": "m1"}}, named, {"modelConfig": named}:
        api(f"PATCH /agents/{server.agent_id}", body)
        list(visitor.say())
    models = [one["modelName"] for one in api("GET /tracing/generations?order=asc")]
    assert models == ["m1", "m1", "gpt-4.1"]
