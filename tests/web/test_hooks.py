"""`before_turn`, `after_turn` and `Refusal`."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus.web import ChatTurn, Refusal, TurnFile
from tests.web.fixtures import everywhere, on
from tests.web.visitor import chunks, file_part, first_words, message, refusal, text_of, wait_until

FILE = TurnFile("a.txt", "application/octet-stream", 3)


def test_before_turn_sees_the_message_and_may_change_what_is_sent(ada, server, mount):
    seen = []

    def before_turn(request, turn):
        seen.append((turn, list(server.requests)))
        return f"[plan: {request.headers['X-Plan']}] {turn.text}"

    mount(user=lambda request: 42, before_turn=before_turn)
    ada.ask(file_part("a.txt", b"abc"), "Hi", headers={"X-Plan": "pro"})

    turn = ChatTurn(user=42, id="c1", deployment_id=server.deployment_id, text="Hi", files=[FILE])
    assert seen == [(turn, [])]
    assert list(server.chats.values()) == [["[plan: pro] Hi"]]
    assert (ada.texts()[0], ada.chats()["chats"][0]["title"]) == ("Hi", "Hi")


@everywhere
def test_before_turn_may_read_the_fields_that_the_page_adds_to_the_body(ada, site, mount):
    async def with_starlette(request, turn):
        return (await request.json())["tone"]

    def with_others(request, turn):
        return (request.json if site.name == "flask" else json.loads(request.body))["tone"]

    mount(before_turn=with_starlette if site.name == "starlette" else with_others)
    larger_than_the_frameworks_limit = file_part("a.pdf", bytes(2_000_000))
    messages = [message(larger_than_the_frameworks_limit, "Earlier"), message("Hi")]
    body = {"id": "c1", "messages": messages, "tone": "formal"}

    assert text_of(chunks(ada.call("POST", "/api/chat", json=body))) == "formal"


def test_before_turn_does_not_run_for_a_duplicate_or_a_409(ada, server, mount):
    seen = []
    mount(before_turn=lambda request, turn: seen.append(turn.text))
    server.reply("one two", hold_after=3)
    first_words(chunks(ada.send("Hi", id="m1")))

    assert [ada.send("Hi", id="m1").status_code, ada.send("Other").status_code] == [200, 409]
    assert seen == ["Hi"]


@pytest.mark.parametrize("name", ["user", "before_turn", "client"])
@everywhere
def test_a_function_that_raises_starts_no_turn(ada, server, mount, rows, name):
    errors = [Refusal(429, "No more today.", {"Retry-After": 60}), KeyError("plan")]

    def function(*arguments):
        raise errors.pop(0)

    mount(**{name: function})
    response = ada.send("Hi", id="m1")
    assert (refusal(response), response.headers["Retry-After"]) == ((429, "No more today."), "60")
    assert ada.send("Hi", id="m1", headers={"Connection": "close"}).status_code == 500
    assert server.requests == rows() == []
    mount()
    assert ada.ask("Hi", id="m1") == "Hi"


def test_before_turn_that_returns_false_starts_no_turn(ada, server, mount):
    mount(before_turn=lambda request, turn: False)

    assert ada.send("Hi").status_code == 500
    assert server.requests == []


def test_a_refusal_cannot_be_a_success():
    with pytest.raises(ValueError, match="from 400 to 599"):
        Refusal(200, "Fine.")


@everywhere
def test_after_turn_gets_the_turn_once_before_the_stream_ends(ada, server, mount, finished):
    server.reply("one two", hold_after=3)
    streams = [chunks(ada.send(file_part("a.txt", b"abc"), "Hi"))]
    for _ in range(3):
        mount()
        streams.append(chunks(ada.replay()))
    server.release()
    assert [text_of(stream) for stream in streams] == ["one two"] * 4

    [turn] = finished
    assert (turn.user, turn.id, turn.text, turn.files) == ("ada", "c1", "Hi", [FILE])
    assert (turn.deployment_id, [turn.chat_id]) == (server.deployment_id, list(server.chats))
    assert (turn.outcome, turn.message.text) == ("completed", "one two")
    assert turn.message.id == ada.messages()[1]["id"]


def test_an_error_in_after_turn_is_only_logged(ada, mount, caplog):
    mount(after_turn=lambda turn: {}["ledger"])

    assert ada.ask("Hi") == "Hi"
    assert ada.texts() == ["Hi", "Hi"]
    wait_until(lambda: "KeyError: 'ledger'" in caplog.text)


def test_after_turn_that_hangs_does_not_hold_up_the_request_that_fetched_the_answer(
    ada, server, mount, monkeypatch
):
    monkeypatch.setattr("nexus.web._turn.chat._HOOK_WAIT", 0)
    monkeypatch.setattr("nexus.web._turn.turn._STREAM_WAITS_FOR_HOOK", 600)
    done = threading.Event()
    mount(after_turn=lambda turn: done.wait(60))
    server.reply("one two", drop_after=3)
    server.fail("GET /deployments/{id}/chat/stream", 400)
    ada.ask("Hi")

    assert ada.texts() == ["Hi", "one two"]
    done.set()


@on("starlette")
def test_hooks_that_hang_on_every_thread_do_not_lock_other_chats(ada, visit, mount, monkeypatch):
    hanging, done = [], threading.Event()

    def before_turn(request, turn):
        if turn.text == "Hang":
            hanging.append(turn)
            done.wait(60)
            raise Refusal(503, "Too late.")

    tabs = [visit("ada") for _ in range(24)]
    mount(before_turn=before_turn)
    with ThreadPoolExecutor(len(tabs)) as pool:
        for number, tab in enumerate(tabs):
            pool.submit(tab.send, "Hang", chat=f"tab{number}")
        wait_until(lambda: len(hanging) == len(tabs))
        monkeypatch.setattr("nexus_async._web_runtime._STUCK_SECONDS", 0.05)

        assert ada.stop("tab0").json()["accepted"]
        assert ada.ask("Hi") == "Hi"
        done.set()


def test_after_turn_still_runs_when_many_earlier_calls_hang(ada, mount, monkeypatch):
    for module in "nexus.django._views", "nexus_async._web_runtime":
        monkeypatch.setattr(f"{module}._STUCK_SECONDS", 0.05)
    begun, done = [], threading.Event()
    mount(after_turn=lambda turn: begun.append(turn) or done.wait(60))
    responses = [ada.send("Hi", chat=f"c{number}") for number in range(17)]

    wait_until(lambda: len(begun) == len(responses))
    done.set()
    assert {text_of(chunks(response)) for response in responses} == {"Hi"}
