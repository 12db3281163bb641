"""`chat.ask_many` and its answers. The checkpoint has a file of its own."""

import pickle
import threading

import pandas
import pytest

from nexus import NexusApiError, NexusError
from tests.support.blocking import unwrap
from tests.support.wire import wait_until

MINT, SEND = "POST /deployments/{id}/chat-session", "POST /deployments/{id}/chat"
WITH_A_TOOL = [
    {"type": "tool-input-available", "toolCallId": "c1", "toolName": "search", "input": {}},
    {"type": "text-delta", "id": "t", "delta": "Found."},
    {"type": "finish", "finishReason": "stop"},
]


def test_each_question_gets_a_chat_and_the_answers_keep_their_order(client, server):
    together, lock, running, most = threading.Barrier(3), threading.Lock(), set(), []

    def answer(text):
        with lock:
            running.add(text)
            most.append(len(running))
        together.wait(20)
        with lock:
            running.remove(text)
        return text.upper()

    server.reply(answer)
    questions = [f"question {n}" for n in range(9)]
    answers = unwrap(client.chat.ask_many(server.deployment_id, iter(questions), concurrency=3))

    assert [(a.question, a.text, a.error) for a in answers] == [
        (question, question.upper(), None) for question in questions
    ]
    assert {a.chat_id: [a.question] for a in answers} == server.chats
    assert all(a.seconds > 0 and a.message.text == a.text for a in answers)
    assert (max(most), answers.failed, answers[-2:][1]) == (3, [], answers[8])


def test_a_failure_stops_no_other_question_and_one_warning_counts_them(client, server):
    thought = [{"type": "reasoning-delta", "id": "r", "delta": "Hm."}, {"type": "finish"}]
    broken = [
        {"type": "text-delta", "id": "t", "delta": "Ha"},
        {"type": "error", "errorText": "Oh"},
    ]
    server.reply({"silent": " ", "thought": thought, "broken": broken, "fine": "Yes."}.get)
    server.fail(MINT, 500)
    server.fail(SEND, 403)
    reasons = [
        *[("no chat", "500"), ("refused", "403"), ("silent", "no content")],
        *[("thought", "no content"), ("broken", "Oh"), (" \n", "empty"), (7, "not int")],
        *[(missing, "missing") for missing in (None, float("nan"), pandas.NA)],
    ]
    questions = [*(question for question, _ in reasons), "fine"]
    with pytest.warns(UserWarning, match="10 of 11 questions failed") as warned:
        answers = unwrap(client.chat.ask_many(server.deployment_id, questions, concurrency=1))

    assert len(warned) == 1
    assert "nexus" not in warned[0].filename.split("/")[-3:]
    assert answers.failed == answers[:-1]
    for answer, (_, reason) in zip(answers.failed, reasons, strict=True):
        assert answer.text is None
        assert reason in answer.error
    assert (answers[4].message.text, answers[-1].text) == ("Ha", "Yes.")


def test_a_turn_that_someone_stopped_is_a_failure(client, server):
    def stop():
        wait_until(lambda: server.chats)
        (chat_id,) = server.chats
        client.chat.conversation(server.deployment_id, chat_id=chat_id).stop()

    server.reply("one two three", hold_after=3, stop_delay=0)
    stopping = threading.Thread(target=stop)
    stopping.start()
    with pytest.warns(UserWarning, match="was stopped"):
        (answer,) = unwrap(client.chat.ask_many(server.deployment_id, ["Hi"]))
    stopping.join()
    assert answer.text is None


def test_what_would_hit_every_question_is_raised_at_once(client, server, connect):
    for status in (401, 403, 404):
        server.fail(MINT, status)
        with pytest.raises(NexusApiError, match=str(status)):
            client.chat.ask_many(server.deployment_id, ["Hi"] * 50, concurrency=1)
    with pytest.raises(NexusError, match="needs the API key"):
        connect(server.url, keyless=True).ask_many(server.deployment_id, ["Hi"])
    assert server.chats == {}


def test_bad_arguments_are_refused_before_anything_is_sent(client, server):
    for questions in ("Hi", b"Hi", None, {"q": "Hi"}, pandas.DataFrame({"question": ["Hi"]})):
        with pytest.raises(TypeError, match="questions must be"):
            client.chat.ask_many(server.deployment_id, questions)
    for concurrency in (0, 1001, 2.0, True, None):
        with pytest.raises((TypeError, ValueError), match="concurrency must be"):
            client.chat.ask_many(server.deployment_id, ["Hi"], concurrency=concurrency)
    with pytest.raises(TypeError, match="deployment_id"):
        client.chat.ask_many(None, ["Hi"])
    assert server.requests == []


def test_the_table_keeps_the_index_and_has_the_known_costs(client, server):
    server.reply({"tool": WITH_A_TOOL, "plain": "Yes.", "broken": [{"type": "error"}]}.get)
    questions = pandas.Series(["tool", None, "plain", "broken"], index=["d", "b", "b", "a"])
    with pytest.warns(UserWarning, match="2 of 4"):
        answers = client.chat.ask_many(server.deployment_id, questions)
    table = answers.to_dataframe(cost=True)

    columns = ["question", "text", "chat_id", "seconds", "error", "tool_calls"]
    assert (list(answers.to_dataframe()), list(table)) == (columns, [*columns, "cost_usd"])
    assert table.index.equals(questions.index)
    assert table.tool_calls.tolist() == [["search"], [], [], []]
    assert table.text.dropna().tolist() == ["Found.", "Yes."]
    assert table.cost_usd.isna().tolist() == [False, True, False, True]
    costs = {trace.conversation_id: trace.total_cost_usd for trace in client.tracing.list_traces()}
    assert table.cost_usd["d"] == costs[table.chat_id["d"]] > 0

    empty = client.chat.ask_many(server.deployment_id, []).to_dataframe(cost=True)
    assert (len(empty), empty.dtypes.to_dict()) == (0, table.dtypes.to_dict())


def test_a_cost_is_the_sum_of_the_chats_traces_and_missing_if_a_part_is(client, server):
    answers = client.chat.ask_many(server.deployment_id, ["Hi"])
    (chat_id,) = server.chats
    for costs, expected in [([0.25, 1], [1.25]), ([0.25, None], []), ([], [])]:
        traces = [{"conversationId": chat_id, "totalCostUsd": cost} for cost in costs]
        other = {"conversationId": "other", "totalCostUsd": 9}
        server.respond("GET /tracing/traces", [*traces, other])
        assert answers.to_dataframe(cost=True).cost_usd.dropna().tolist() == expected

    so_far = {"conversationId": chat_id, "status": "IN_PROGRESS", "totalCostUsd": 0}
    server.respond("GET /tracing/traces", [so_far])
    assert answers.to_dataframe(cost=True).cost_usd.isna().all()


def test_answers_can_be_pickled_without_their_client(client, server, loop):
    answers = unwrap(client.chat.ask_many(server.deployment_id, pandas.Series({"k": "Hi"})))
    stored = pickle.dumps(answers)
    assert server.api_key.encode() not in stored
    assert list(pickle.loads(stored)) == list(answers)
    copy = loop.blocking(pickle.loads(stored).to_dataframe)
    assert copy().text["k"] == "Hi"
    with pytest.raises(NexusError, match="hold no client"):
        copy(cost=True)
