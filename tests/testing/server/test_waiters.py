"""A job that the server does not keep has always succeeded, so a user's script runs to its end."""

import pytest

WAITERS = [
    ("workflow_executions", "wait", 1, "COMPLETED"),
    ("workflows", "wait_for_node", 3, "COMPLETED"),
    ("evaluations", "wait_for_execution", 2, "COMPLETED"),
    ("evaluations", "wait_for_judging", 2, "COMPLETED"),
    ("prompt_eval_runs", "wait", 1, "COMPLETED"),
    ("credentials", "wait_for_connection", 1, "COMPLETED"),
    ("tool_connection", "wait_for_connection", 1, "COMPLETED"),
]


@pytest.mark.parametrize(("resource", "name", "ids", "status"), WAITERS)
def test_a_job_has_succeeded(client, resource, name, ids, status):
    waiter = getattr(getattr(client, resource), name)
    assert waiter(*["some-id"] * ids, timeout=20).status == status


def test_the_other_waiters_succeed(client):
    sent = client.channels.wait_for_test_send("m1", connection_id="c1", timeout=20)
    assert sent.status == "delivered"
    assert client.emulator.wait_for_reply("d1", "s1", timeout=20).messages[-1].type == "AI"
    assert client.prompt_assistant.wait_for_thread("t1", timeout=20).thread.status == "completed"


def test_the_emulator_streams_an_answer(client):
    with client.emulator.stream_message("d1", "s1", content="Hi") as stream:
        assert [event.type for event in stream] == ["start", "token", "message", "done"]
