"""A job that the server does not keep has always succeeded, so a user's script runs to its end."""

import contextlib

import freezegun
import pytest

from nexus import NexusClient
from nexus.testing import LocalNexus

WAITERS = [
    ("workflows", "wait_for_node", 3, "COMPLETED"),
    ("evaluations", "wait_for_execution", 2, "COMPLETED"),
    ("evaluations", "wait_for_judging", 2, "COMPLETED"),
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


@pytest.mark.parametrize("frozen_first", [False, True])
def test_a_document_gets_ready_under_a_frozen_clock(frozen_first):
    contexts = [LocalNexus(processing_time=0.03), freezegun.freeze_time("2030-01-01")]
    server = contexts[0]
    with contextlib.ExitStack() as stack:
        for context in reversed(contexts) if frozen_first else contexts:
            stack.enter_context(context)
        client = stack.enter_context(NexusClient(server.api_key, base_url=server.url))
        document = client.documents.create_text(name="Returns", content="Five days.")
        assert client.documents.wait(document.id, interval=0.01).status == "READY"
        assert document.created_at.year == 2030
