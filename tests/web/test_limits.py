"""No hook, turn or database outage can hold a chat or a worker without limit."""

import contextlib
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from nexus.web import wait_for_hooks
from tests.web.fixtures import everywhere, on
from tests.web.visitor import chunks, first_words, outcome, refusal, sent, text_of, wait_until

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["user", "before_turn"])
def test_a_hook_that_raises_stop_iteration_fails_like_any_other(ada, mount, name):
    mount(**{name: lambda *arguments: next(iter([]))})
    assert ada.send("Hi", headers={"Connection": "close"}).status_code == 500

    mount(after_turn=lambda turn: next(iter([])))
    assert ada.ask("Hi") == "Hi"


@pytest.mark.parametrize("request_", ["stop", "delete"])
def test_a_before_turn_that_hangs_frees_the_chat_after_a_stop(
    ada, server, mount, pause, pool, skip_ahead, request_
):
    mount(before_turn=lambda request, turn: pause(request, turn) if turn.text == "Hang" else None)
    hung = pool.submit(ada.send, "Hang")
    assert pause.reached.wait(30)
    assert getattr(ada, request_)().ok
    skip_ahead(30)

    assert ada.ask("Next") == "Next"
    pause.resume.set()
    assert refusal(hung.result())[0] == 409
    assert (ada.texts(), list(server.chats.values())) == (["Next", "Next"], [["Next"]])


@everywhere
def test_an_after_turn_that_hangs_holds_neither_the_chat_nor_its_stream(
    ada, mount, pause, skip_ahead
):
    mount(after_turn=lambda turn: turn.text == "Hang" and pause(None, turn))
    stream = chunks(ada.send("Hang"))
    assert pause.reached.wait(30)
    assert ada.ask("Next") == "Next"
    skip_ahead(20)

    assert outcome("completed") in stream


def test_a_turn_is_stopped_when_its_stream_is_too_large(ada, server, finished, monkeypatch):
    monkeypatch.setattr("nexus.web._stream.transcriber.MAX_STREAM_BYTES", 100_000)
    words = "x" * 999 + " "
    server.reply(words * 200, hold_after=200, stop_delay=0)
    stream = list(chunks(ada.send("Hi")))

    assert (stream[-2], stream[-1]["type"]) == (outcome("failed"), "error")
    assert ada.texts()[1] == text_of(stream) == words * 94
    assert (finished[0].outcome, len(sent(server, "/stop"))) == ("failed", 1)


def test_a_turn_is_stopped_after_an_hour(ada, server, finished, skip_ahead):
    server.reply("one two", hold_after=3, stop_delay=0)
    stream = chunks(ada.send("Hi"))
    first_words(stream)
    skip_ahead(3_400)
    assert ada.texts() == ["Hi"]
    skip_ahead(200)

    assert next(stream) == outcome("failed")
    assert [(turn.message.text, turn.outcome) for turn in finished] == [("one ", "failed")]
    assert len(sent(server, "/stop")) == 1


@contextlib.contextmanager
def outage(site):
    """The table of messages is away, so no answer can be stored."""
    with site.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE nexus_messages RENAME TO away")
    try:
        yield
    finally:
        with site.engine.begin() as connection:
            connection.exec_driver_sql("ALTER TABLE away RENAME TO nexus_messages")


@pytest.mark.parametrize("seconds", [200, 300])
def test_an_answer_outlasts_a_database_outage(
    ada, site, server, finished, skip_ahead, caplog, seconds
):
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    with outage(site):
        server.release()
        assert (list(stream)[-2], finished) == (outcome("completed"), [])
        skip_ahead(seconds)
        if seconds == 300:
            wait_until(lambda: "next request will fetch it" in caplog.text)

    if seconds == 200:
        wait_until(lambda: finished)
    assert ada.texts() == ["Hi", "one two"]
    assert [turn.message.text for turn in finished] == ["one two"]


@on("starlette")
def test_the_stream_does_not_wait_for_a_database_that_hangs(
    ada, site, server, finished, skip_ahead, monkeypatch
):
    monkeypatch.setattr("nexus.web._turn.turn._STREAM_WAITS_FOR_STORE", 0)
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    with site.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE nexus_chats SET title = 'locked'")
        server.release()
        assert (list(stream)[-2], finished) == (outcome("completed"), [])

    wait_until(lambda: finished)


def test_a_turn_that_ends_as_its_worker_exits_is_left_to_the_next(ada, server, mount, finished):
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("Hi"))
    wait_for_hooks()
    server.release()
    assert (text_of(stream), finished) == ("one two", [])

    mount()
    assert ada.texts() == ["Hi", "one two"]
    assert len(finished) == 1


def test_a_wsgi_worker_that_exits_finishes_its_hooks(server, tmp_path):
    program = f"""
import threading, time
from flask import Flask
from nexus import NexusClient
from nexus.flask import chat_blueprint

def after_turn(turn):
    begun.set()
    threading.main_thread().join()
    time.sleep(0.2)
    print(turn.message.text)

app, begun = Flask("app"), threading.Event()
client = NexusClient({server.api_key!r}, {server.url!r})
options = dict(anonymous=True, store="sqlite:///chats.db", after_turn=after_turn)
app.register_blueprint(chat_blueprint(client, {server.deployment_id!r}, **options))
message = dict(role="user", parts=[dict(type="text", text="Hi")])
app.test_client().post("/api/chat", json=dict(id="c1", messages=[message]))
begun.wait()
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)

    assert (run.stdout, run.stderr) == (b"Hi\n", b"")


@on("flask")
def test_the_guides_quota_holds_when_turns_overlap(
    visit, server, mount, pool, tmp_path, monkeypatch
):
    guide = (ROOT / "docs/guides/set-a-quota.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], code := {})
    code["DAILY_TURNS"] = 5
    mount(before_turn=code["before_turn"])
    tabs, barrier = [visit("ada") for _ in range(12)], threading.Barrier(12)
    for _ in tabs:
        server.reply("one two", hold_after=3)

    def post(number):
        barrier.wait(30)
        return tabs[number].send("Hi", chat=f"c{number}")

    responses = list(pool.map(post, range(12)))
    assert sorted(response.status_code for response in responses) == [200] * 5 + [429] * 7
    server.release()
    assert {text_of(chunks(response)) for response in responses if response.ok} == {"one two"}
    code["engine"].dispose()
