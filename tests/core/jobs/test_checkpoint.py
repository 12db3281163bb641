"""With a checkpoint, `chat.ask_many` pays for no answer twice."""

import json
import re
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

from nexus import NexusError
from nexus._core.flow.steps import Sleep
from nexus.testing import LocalNexus
from tests.support.blocking import unwrap
from tests.support.wire import wait_until

MINT, SEND = "POST /deployments/{id}/chat-session", "POST /deployments/{id}/chat"
STREAM, STATUS = "GET /deployments/{id}/chat/stream", "GET /deployments/{id}/chat/status"

PROGRAM = """
import asyncio, signal, sys
import nexus, nexus_async

signal.signal(signal.SIGINT, signal.default_int_handler)
flavour, key, url, deployment_id, path, *questions = sys.argv[1:]
kind = nexus.NexusClient if flavour == "sync" else nexus_async.AsyncNexusClient
client = kind(key, url, stream_idle_timeout=3600)
run = client.chat.ask_many(deployment_id, questions, concurrency=3, checkpoint=path)
asyncio.run(run)
"""


@pytest.fixture
def server():
    """With no keep-alive, which would wake a run that hangs after Ctrl-C."""
    with LocalNexus(keep_alive=3600) as server:
        yield server


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


@pytest.fixture
def ask(client, server, path):
    def ask(questions, deployment_id=server.deployment_id, **options):
        return unwrap(client.chat.ask_many(deployment_id, questions, checkpoint=path, **options))

    return ask


@pytest.fixture
def lose_a_response(ask, server):
    """Leaves the question "Hi" in the checkpoint as sent, with no outcome."""

    def lose(*, after=True):
        server.fail(SEND, 504, after=after)
        with pytest.warns(UserWarning, match="504"):
            return ask(["Hi"])[0].chat_id

    return lose


def paid_for(server):
    return Counter(text for texts in server.chats.values() for text in texts)


def age(path, seconds):
    """Make the checkpoint's entries older."""
    header, *entries = map(json.loads, path.read_text().splitlines())
    lines = [header, *(entry | {"at": time.time() - seconds} for entry in entries)]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_a_killed_run_is_finished_by_the_next(ask, server, path, flavour, how):
    questions = [f"question {n}" for n in range(10)]
    for _ in range(4):
        server.reply("quick")
    for _ in range(3):
        server.reply("slow and whole", hold_after=3)
    arguments = [flavour, server.api_key, server.url, server.deployment_id, path, *questions]
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM, *arguments], stderr=subprocess.PIPE
    ) as run:
        try:
            wait_until(lambda: len(server.chats) == 7)
            with pytest.raises(NexusError, match="in use by another run"):
                ask(questions)
        finally:
            run.send_signal(how)
        run.communicate()  # it ends although its three turns do not
    server.release()

    answers = ask(questions)
    assert paid_for(server) == Counter(questions)
    assert Counter(a.text for a in answers[:7]) == {"quick": 4, "slow and whole": 3}
    assert repr(answers).endswith("10 answered, 7 reused, 0 failed>")
    assert not any(request.path.endswith("/stop") for request in server.requests)
    tokens = {request.headers.get("x-chat-session-token") for request in server.requests}
    assert not any(secret in path.read_text() for secret in {*tokens, server.api_key} - {None})


def test_questions_may_be_added_reordered_and_repeated(ask, client, server, capsys):
    first = ask(["a", "b", "a"])
    server.requests.clear()
    assert list(ask(["a", "b", "a"])) == list(first)
    assert server.requests == []

    second = ask(["c", "a", "a", "b", "a"], f" {server.deployment_id}\n", progress=True)
    assert [second[1], second[3], second[2]] == list(first)
    assert (paid_for(server), second.reused) == ({"a": 3, "b": 1, "c": 1}, 3)
    assert re.search(r"5/5 .*3 reused", capsys.readouterr().err)

    other = client.deployments.create(name="Other", type="API", agent_id=server.agent_id)
    assert (ask(["b"], other.id).reused, ask(["b"]).reused) == (0, 1)


def test_what_failed_is_asked_again(ask, server):
    server.fail(SEND, 400)
    server.reply([{"type": "error", "errorText": "Overloaded."}])
    server.reply("")
    with pytest.warns(UserWarning, match="3 of 4"):
        ask(list("abcd"), concurrency=1)
    assert [answer.text for answer in ask(list("abcd"))] == list("abcd")
    assert paid_for(server) == {"a": 1, "b": 2, "c": 2, "d": 1}


def test_an_answer_whose_response_was_lost_is_collected(ask, server, lose_a_response):
    chat_id = lose_a_response()
    for route in (MINT, STATUS, STREAM):  # while Nexus cannot say, the question is not asked again
        server.fail(route, 500)
        with pytest.warns(UserWarning, match="could not be collected"):
            ask(["Hi"])
    (answer,) = ask(["Hi"])
    assert (answer.text, answer.chat_id, answer.seconds) == ("Hi", chat_id, None)
    assert paid_for(server) == {"Hi": 1}


def test_an_answer_whose_stream_is_gone_comes_from_the_history(ask, server, lose_a_response):
    lose_a_response()
    server.fail(STREAM, 404)
    assert (ask(["Hi"])[0].text, paid_for(server)) == ("Hi", {"Hi": 1})


def test_a_question_that_is_still_on_its_way_is_waited_for(
    ask, server, lose_a_response, monkeypatch
):
    monkeypatch.setattr("nexus._core.jobs.question._TIME_TO_ARRIVE", 100)
    monkeypatch.setattr("nexus._core.jobs.question.Sleep", lambda _: Sleep(0))
    lose_a_response()
    server.fail(MINT, 404)  # as for a chat that has no message yet
    assert (ask(["Hi"]).reused, paid_for(server)) == (1, {"Hi": 1})


@pytest.mark.parametrize("fate", ["never arrived", "failed", "hangs", "closed"])
def test_a_question_that_will_get_no_answer_is_asked_again(
    ask, client, server, path, lose_a_response, fate
):
    if fate == "failed":
        server.reply([{"type": "text-delta", "id": "t", "delta": "Ha"}, {"type": "error"}])
    elif fate == "hangs":
        server.reply("Never", hold_after=1)
    chat_id = lose_a_response(after=fate != "never arrived")
    if fate == "closed":
        client.conversations.close(chat_id)
    age(path, 4000)
    (answer,) = ask(["Hi"])
    assert answer.text == "Hi"
    assert answer.chat_id != chat_id


def test_a_file_cut_anywhere_or_saved_by_an_editor_is_accepted(ask, server, path):
    ask(["é\u2028", "b"], concurrency=1)
    whole = path.read_bytes()
    for saved in [
        *(whole[:-1], whole[:-20], whole[:-20] + b"\n", whole + b"\0\0\0", whole + b"\n\n"),
        b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n"),
    ]:
        path.write_bytes(saved)
        assert ask(["é\u2028", "b", "c"]).reused == 2
        assert ask(["é\u2028", "b", "c"]).reused == 3
    for saved in (b"", b"\n", b"\xef\xbb\xbf", whole[:9], whole.splitlines()[0]):
        path.write_bytes(saved)
        assert (ask(["c"]).reused, ask(["c"]).reused) == (0, 1)


def test_any_other_file_is_refused_and_left_as_it_is(ask, server, path):
    ask(["a"])
    header, sent, answered = path.read_bytes().splitlines(keepends=True)
    server.requests.clear()
    for saved, reason in [
        (b"question\nWhy?\n", "not a checkpoint"),
        (b"notes", "not a checkpoint"),
        (b'{"question": "Why?"}', "not a checkpoint"),
        (b'{\n  "format": 1\n}', "not a checkpoint"),
        (b"\nnotes", "not a checkpoint"),
        (b"\x89PNG\xff" * 1000, "not a checkpoint"),
        (header.replace(b"1", b"2") + sent, "version 2"),
        (header + sent[:30] + b"\n" + answered, "Line 2 .* is damaged"),
    ]:
        path.write_bytes(saved)
        with pytest.raises(ValueError, match=reason):
            ask(["a"])
        assert path.read_bytes() == saved
    assert server.requests == []
