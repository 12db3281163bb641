"""Pickles that an earlier release wrote still open, with all their data.

Users cache results and pass errors through task queues. A pickle names the module of each class,
so these tests fail when such a class moves. Each folder is named for the commit that wrote its
samples; never rewrite them.
"""

import pickle
from datetime import UTC, datetime
from pathlib import Path

import pytest

import nexus
import nexus_async
from nexus import cortex, models
from nexus.chat import TextPart, ToolPart
from nexus.contract import ContractReport

ADA = {
    "id": "a1",
    "firstName": "Ada",
    "createdAt": "2026-01-02T03:04:05.000Z",
    "modelConfig": {"modelName": "gpt-4.1"},
    "addedLater": [1],
}


@pytest.fixture(params=["11bd92a", "2d9d47e"])
def load(request):
    folder = Path(__file__).parent / f"pickles-{request.param}"
    return lambda name: pickle.loads((folder / f"{name}.pickle").read_bytes())


def test_a_result(load):
    agent = load("result")
    assert type(agent) is models.AgentDetail
    assert agent.created_at == datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert agent.model_config.model_name == "gpt-4.1"
    assert agent.to_dict() == ADA


def test_a_page(load):
    page = load("page")
    assert (type(page), page.meta.total) == (nexus.Page, 1)
    assert [agent.to_dict() for agent in page] == [ADA]
    assert list(page.to_dataframe().first_name) == ["Ada"]


def test_an_async_page(load, loop):
    page = load("async_page")
    assert type(page) is nexus_async.AsyncPage
    assert [agent.to_dict() for agent in loop.blocking(page)] == [ADA]


def test_a_first_page_still_knows_that_it_is_not_the_whole_list(load):
    page = load("first_page")
    assert page.data[0].first_name == "Ada"
    with pytest.raises(nexus.NexusError, match="holds no client"):
        list(page)


def test_results_with_behaviour_of_their_own(load):
    assert [file.to_dict() for file in load("paged_result")] == [{"name": "a.txt"}]
    assert load("query_result").to_dataframe().to_dict("records") == [{"n": 3}]


def test_a_chat_message(load):
    message = load("chat_message")
    assert type(message) is nexus.ChatMessage
    assert (message.id, message.text, message.finish_reason) == ("m1", "We open at nine.", "stop")
    assert [type(part) for part in message.parts] == [ToolPart, TextPart, models.SourceUrlChunk]
    assert message.to_dict()["parts"][0]["input"] == {"q": "hours"}


def test_an_unknown_chunk(load):
    chunk = load("unknown_chunk")
    assert type(chunk) is models.UnknownChunk
    assert chunk.to_dict() == {"type": "hologram", "depth": 3}


def test_errors(load):
    limited, failed, late = load("api_error"), load("job_error"), load("timeout_error")
    assert type(limited) is nexus.NexusRateLimitError
    assert (limited.status, limited.retry_after, limited.attempts) == (429, 600, 1)
    assert limited.headers["Retry-After"] == "600"
    assert str(limited).startswith("429 TOO_MANY_REQUESTS")
    assert (type(failed), failed.last.name) == (nexus.NexusJobError, "a.pdf")
    assert (type(late), late.timeout, late.last.status) == (nexus.NexusTimeoutError, 0.2, "PENDING")


def test_a_contract_report(load):
    report = load("contract_report")
    assert (type(report), report.state) == (ContractReport, "mismatch")
    assert report.issues[0] == ("lastName", "is missing")


def test_cortex_messages_and_errors(load):
    init, assistant, result = load("cortex_messages")
    assert (init.subtype, assistant.content[0].text, result.result) == ("init", "Fixed.", "Fixed.")
    assert result.to_dict()["num_turns"] == 1
    assert "Fixed." in repr([init, assistant, result])
    error = load("cortex_error")
    assert (type(error), error.exit_code, error.stderr) == (cortex.CortexError, 3, "boom")
