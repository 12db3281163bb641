"""When each waiter stops, and what it gives or raises."""

import functools
from typing import NamedTuple

import pytest

import nexus
from tests.support.spec import DOCUMENT, snake

QUICK = {"interval": 0.001, "timeout": 60}


def statuses(*names):
    return [{"status": name} for name in names]


def folder(**fields):
    return {"status": "READY", "type": "WEBSITE_FOLDER", "totalChildren": 2} | fields


def session(*messages):
    """A session with messages of these types; `AI+` is one that calls a tool."""
    return {"messages": [{"type": m.rstrip("+"), "hasToolCalls": m == "AI+"} for m in messages]}


class Waiter(NamedTuple):
    name: str
    route: str
    going: list
    done: list
    failed: list
    keywords: dict | None = None

    def __call__(self, client, **options):
        ids = [f"id{index}" for index in range(self.route.count("{"))]
        method = functools.reduce(getattr, self.name.split("."), client)
        return method(*ids, **(self.keywords or {}), **(QUICK | options))


EVALUATION = "GET /skills/tasks/{id}/evaluations/{id}"
WAITERS = [
    Waiter(
        "documents.wait",
        "GET /documents/{id}",
        [*statuses("PENDING", "SYNCING"), folder(pendingChildren=1), folder(processingChildren=1)],
        [{"status": "READY", "totalChildren": 0}, folder(), folder(type="FOLDER", totalChildren=0)],
        [*statuses("ERROR"), folder(errorChildren=1), folder(totalChildren=0)],
    ),
    Waiter(
        "workflow_executions.wait",
        "GET /workflows/executions/{id}/poll",
        statuses("PENDING", "RUNNING"),
        statuses("COMPLETED"),
        statuses("FAILED", "CANCELLED"),
    ),
    Waiter(
        "workflows.wait_for_node",
        "GET /workflows/{id}/executions/{id}/nodes/{id}",
        statuses("PENDING", "READY", "RUNNING", "WAITING"),
        statuses("COMPLETED"),
        statuses("FAILED", "ERROR", "SKIPPED", "CANCELLED"),
    ),
    Waiter(
        "evaluations.wait_for_execution",
        EVALUATION,
        [{"status": "EXECUTING", "failedRows": 1}],
        statuses("EXECUTED", "JUDGING", "COMPLETED"),
        [*statuses("FAILED", "DRAFT"), {"status": "EXECUTED", "failedRows": 1}],
    ),
    Waiter(
        "evaluations.wait_for_judging",
        EVALUATION,
        statuses("JUDGING"),
        statuses("COMPLETED"),
        [*statuses("FAILED", "EXECUTED"), {"status": "COMPLETED", "failedRows": 1}],
    ),
    Waiter(
        "prompt_eval_runs.wait",
        "GET /prompt-eval/runs/{id}",
        statuses("QUEUED", "RUNNING"),
        statuses("COMPLETED"),
        statuses("FAILED", "ABORTED"),
    ),
    Waiter(
        "emulator.wait_for_reply",
        "GET /emulator/{id}/sessions/{id}",
        [
            session(),
            session("HUMAN", "AI", "HUMAN"),
            session("USER", "AI", "USER", "AI+", "TOOL"),
            {"messages": [None, 7]},
        ],
        [session("HUMAN", "AI"), session("HUMAN", "AI+", "TOOL", "AI", "SYSTEM")],
        [],
    ),
    Waiter(
        "channels.wait_for_test_send",
        "GET /channels/whatsapp-templates/test-send/{id}/status",
        statuses("queued", "sent"),
        statuses("delivered", "read"),
        statuses("failed", "undelivered"),
        {"connection_id": "c1"},
    ),
    *(
        Waiter(name, route, statuses("PENDING"), statuses("COMPLETED", "FAILED", "EXPIRED"), [])
        for name, route in [
            ("credentials.wait_for_connection", "GET /credentials/connect/{id}"),
            ("tool_connection.wait_for_connection", "GET /tools/connect/{id}/status"),
        ]
    ),
]
THREAD = "GET /prompt-assistant/threads/{id}"
UNKNOWN = [{"status": "BRAND_NEW"}, {"status": ["odd"]}, {}, "text", None]

each_waiter = pytest.mark.parametrize("wait", WAITERS, ids=lambda waiter: waiter.name)


def test_every_waiter_is_tested_here():
    operations = [operation for item in DOCUMENT["paths"].values() for operation in item.values()]
    declared = {
        f"{snake(w['resource'])}.{w['name']}" for o in operations for w in o.get("x-waiters", ())
    }
    assert declared == {wait.name for wait in WAITERS} | {"prompt_assistant.wait_for_thread"}


@each_waiter
def test_it_polls_through_errors_and_unknown_states_until_the_job_ends(client, server, wait):
    for status in (429, 500, 502, 503, 504):
        server.fail(wait.route, status)
    for end in wait.done:
        seen = []
        server.respond(wait.route, *wait.going, *UNKNOWN, end)
        assert wait(client, on_poll=seen.append, **capped(wait)).to_dict() == end
        assert len(seen) == len(wait.going) + len(UNKNOWN) + 1
    for end in wait.failed:
        named = end | dict.fromkeys(["id", "executionId", "nodeId", "messageSid"], "job-7")
        server.respond(wait.route, *wait.going, named)
        with pytest.raises(nexus.NexusJobError, match="job-7") as raised:
            wait(client)
        assert raised.value.last.to_dict() == named


def capped(wait):
    return {} if wait.name.endswith("connection") else {"max_interval": 0.001}


@each_waiter
def test_time_runs_out_with_the_last_state(client, server, wait, skip_ahead):
    server.respond(wait.route, wait.going[0])
    with pytest.raises(nexus.NexusTimeoutError, match="/id0") as raised:
        wait(client, timeout=100, on_poll=skip_ahead(100))
    assert (raised.value.timeout, raised.value.last.to_dict()) == (100, wait.going[0])


@each_waiter
def test_a_job_that_has_ended_costs_one_request(client, server, wait):
    server.respond(wait.route, wait.done[0])
    assert wait(client).to_dict() == wait.done[0]
    assert len(server.requests) == 1


def test_a_failure_gives_the_servers_reason(client, server):
    server.respond("GET /documents/{id}", {"status": "ERROR", "errorMessage": "No text in it"})
    with pytest.raises(nexus.NexusJobError, match="ERROR: No text in it"):
        client.documents.wait("d1")


def test_a_perfect_mean_of_one_row_in_ten_does_not_pass(client, server):
    ended = {
        "status": "COMPLETED",
        "averageScore": 1.0,
        "datasetRowCount": 10,
        "judgeFailedRows": 9,
    }
    server.respond(EVALUATION, ended)
    with pytest.raises(nexus.NexusJobError, match="judge_failed_rows=9, of 10 rows") as raised:
        client.evaluations.wait_for_judging("t1", "s1")
    assert raised.value.last.average_score == 1.0
    assert client.evaluations.wait_for_execution("t1", "s1").status == "COMPLETED"


@pytest.mark.parametrize("name", ["wait_for_execution", "wait_for_judging"])
def test_failed_rows_can_be_allowed_but_a_failed_evaluation_cannot(client, server, name):
    wait = functools.partial(getattr(client.evaluations, name), "t1", "s1")
    with pytest.raises(TypeError, match="allow_failed_rows"):
        wait(allow_failed_rows="no")
    assert server.requests == []

    server.respond(EVALUATION, {"status": "COMPLETED", "failedRows": 2, "judgeFailedRows": 1})
    assert wait(allow_failed_rows=True).failed_rows == 2
    server.respond(EVALUATION, {"status": "FAILED"})
    with pytest.raises(nexus.NexusJobError, match="FAILED"):
        wait(allow_failed_rows=True)


def thread(status, *roles):
    return {"status": status, "messages": [{"role": role} for role in roles]}


@pytest.mark.parametrize(
    ("options", "states", "outcome"),
    [
        ({}, [thread("in_progress", "user", "assistant"), thread("completed")], "terminal"),
        ({}, [thread("generating"), thread("brand-new"), thread("failed")], "terminal"),
        ({}, [thread("cancelled")], "terminal"),
        ({"until": "assistant-reply"}, [thread("in_progress"), thread("generating")], "generating"),
        (
            {"after_message_count": 2},
            [
                thread("in_progress", "user", "assistant"),
                thread("in_progress", "user", "assistant", "user"),
                thread("generating", "user", "assistant", "user", "assistant"),
                thread("in_progress", "user", "assistant", "user", "assistant"),
            ],
            "assistant-replied",
        ),
    ],
)
def test_a_thread_ends_by_the_official_rules(client, server, options, states, outcome):
    server.fail(THREAD, 500)
    server.respond(THREAD, *states)
    result = client.prompt_assistant.wait_for_thread("t1", **options, **QUICK)
    assert (result.outcome, result.thread.to_dict()) == (outcome, states[-1])
    assert len(server.requests) == len(states) + 1


def test_a_thread_that_outlasts_the_wait_is_an_outcome_once_it_was_seen(client, server, skip_ahead):
    server.respond(THREAD, thread("generating"))
    result = client.prompt_assistant.wait_for_thread("t1", timeout=100, on_poll=skip_ahead(100))
    assert (result.outcome, result.thread.status) == ("timed-out", "generating")
    assert result.waited_ms >= 100_000

    server.fail(THREAD, 503, times=100)
    with pytest.raises(nexus.NexusTimeoutError):
        client.prompt_assistant.wait_for_thread("t1", timeout=0.05)


def test_a_misspelt_until_is_refused(client, server):
    with pytest.raises(ValueError, match="assistant-reply"):
        client.prompt_assistant.wait_for_thread("t1", until="reply")
    assert server.requests == []
