"""One turn at a time, and each message once, however requests race across workers."""

import random
import threading
from itertools import repeat

import pytest

from nexus.web import Refusal
from tests.web.visitor import (
    chunks,
    first_words,
    message,
    outcome,
    refusal,
    sent,
    text_of,
    types_of,
    wait_until,
)

SEND = "POST /deployments/{id}/chat"


@pytest.fixture
def together(site, routes, visit, pool):
    """Posts one message for each set of options at the same moment, over three workers."""
    site.install(*(routes(path=f"/w{number}") for number in range(3)))

    def together(*posts):
        browsers, barrier = [visit("ada") for _ in posts], threading.Barrier(len(posts))

        def post(number):
            barrier.wait(30)
            return browsers[number].send("Hi", path=f"/w{number % 3}", **posts[number])

        return list(pool.map(post, range(len(posts))))

    return together


def test_chats_that_begin_together_all_survive(ada, together):
    for response in together(*({"chat": name} for name in "abcdef")):
        assert text_of(chunks(response)) == "Hi"

    assert sorted(chat["id"] for chat in ada.chats("/w0")["chats"]) == list("abcdef")


def test_a_message_that_is_posted_many_times_at_once_has_one_turn(ada, server, together, finished):
    server.reply("one two", hold_after=3)
    responses = together(*[{"id": "m1"}] * 6)
    server.release()

    first, *others = [list(chunks(response)) for response in responses]
    assert others == [first] * 5
    assert list(server.chats.values()) == [["Hi"]]
    assert ada.texts(path="/w1") == ["Hi", "one two"]
    assert len(finished) == 1


def test_of_different_messages_at_once_one_wins(ada, server, together):
    server.reply("one two", hold_after=3)
    responses = together(*({"id": name} for name in "abcdef"))

    statuses = [response.status_code for response in responses]
    assert sorted(statuses) == [200, *[409] * 5]
    assert [message["id"] for message in ada.messages(path="/w2")] == [
        "abcdef"[statuses.index(200)]
    ]
    assert list(server.chats.values()) == [["Hi"]]


def test_a_message_that_is_posted_again_later_has_no_second_turn(ada, server):
    first = list(chunks(ada.send("one", id="m1")))
    assert list(chunks(ada.send("one", id="m1"))) == first
    ada.ask("two")

    assert refusal(ada.send("one", id="m1")) == (409, "This message was already sent.")
    assert list(server.chats.values()) == [["one", "two"]]


def test_a_message_without_an_id_is_never_a_duplicate(ada):
    body = {"id": "c1", "messages": [{**message("Hi"), "id": None}]}
    for _ in range(2):
        assert text_of(chunks(ada.call("POST", "/api/chat", json=body))) == "Hi"

    assert len({message["id"] for message in ada.messages()}) == 4


def test_a_refused_message_can_be_posted_again(ada, server):
    ada.ask("one")
    for status in 400, 500:
        server.fail(SEND, status)
        assert ada.send("two", id="m2").status_code in (400, 502)
        assert ada.texts() == ["one", "one"]

    assert ada.ask("two", id="m2") == "two"


def test_a_message_waits_for_a_stopped_turn_but_not_for_a_running_one(ada, server, mount):
    server.reply("one two", hold_after=3, stop_delay=0.2)
    first_words(chunks(ada.send("Hi", id="m1")))
    mount()
    assert refusal(ada.send("Next", id="m2"))[0] == 409
    assert refusal(ada.send("Hi", id="m1", trigger="regenerate-message"))[0] == 409
    assert ada.texts() == ["Hi"]

    assert ada.stop().json()["accepted"] is True
    mount()
    assert ada.ask("Next", id="m2") == "Next"
    assert ada.texts() == ["Hi", "one ", "Next", "Next"]


@pytest.mark.parametrize("shape", ["abort", "error"])
def test_stop_ends_the_turn_with_abort(ada, server, mount, shape):
    server.reply("one two", hold_after=3, stop_delay=0, stop_shape=shape)
    stream = chunks(ada.send("Hi"))
    first_words(stream)
    mount()

    assert ada.stop().json() == {
        "accepted": True,
        "turnId": sent(server, "/stop")[0].json["turnId"],
    }
    rest = list(stream)
    assert rest[0] == outcome("stopped")
    assert types_of(rest[1:]) == (["abort", "finish"] if shape == "abort" else ["abort"])
    assert list(chunks(ada.replay()))[3:] == rest
    assert ada.messages()[1]["metadata"] == {"outcome": "stopped"}
    assert ada.stop().json() == {"accepted": False, "turnId": None}


@pytest.mark.parametrize("keep_alive", [600])
def test_a_first_turn_can_be_stopped_before_its_first_frame(ada, server, mount):
    server.reply("one", hold_after=0, stop_delay=0)
    response = ada.send("Hi")
    mount()

    assert ada.stop().json()["accepted"] is True
    assert types_of(chunks(response)) == ["start", "message-metadata", "abort", "finish"]


def test_before_the_first_byte_the_history_has_the_message_and_a_replay_waits(
    ada, mount, pause, pool
):
    mount(before_turn=pause)
    response = pool.submit(ada.send, "Hi")
    assert pause.reached.wait(30)
    mount()

    replay = pool.submit(ada.replay)
    assert (ada.texts(), ada.chats()["chats"][0]["title"]) == (["Hi"], "Hi")
    assert refusal(ada.send("Other"))[0] == 409
    assert not replay.done()
    pause.resume.set()
    assert list(chunks(replay.result())) == list(chunks(response.result()))


@pytest.mark.parametrize("earlier", [[], ["Earlier"]], ids=["new chat", "old chat"])
def test_a_replay_that_waited_for_a_refused_message_is_empty(
    ada, mount, pause, pool, rows, earlier, monkeypatch
):
    for text in earlier:
        ada.ask(text)
    stored = len(rows())
    mount(before_turn=pause)
    response = pool.submit(ada.send, "Hi")
    assert pause.reached.wait(30)
    waiting = threading.Event()
    monkeypatch.setattr("nexus.web._turn.chat.poll_delays", lambda: waiting.set() or repeat(0.01))
    replay = pool.submit(ada.replay)
    assert waiting.wait(30)
    pause.refusal = Refusal(429, "No more today.")
    pause.resume.set()

    assert (response.result().status_code, replay.result().status_code) == (429, 204)
    assert len(rows()) == stored


@pytest.mark.parametrize("fate", ["sent", "stopped", "refused"])
def test_no_request_waits_long_for_a_slow_message_without_a_response(
    ada, server, mount, pause, pool, monkeypatch, fate
):
    monkeypatch.setattr("nexus.web._turn.chat.SILENT_WAIT_SECONDS", 0)
    ada.ask("Earlier")
    server.reply("one two", hold_after=3)
    mount(before_turn=pause)
    response = pool.submit(ada.send, "Hi", id="m1")
    assert pause.reached.wait(30)

    replay = chunks(ada.replay())
    assert refusal(ada.send("Hi", id="m1")) == (409, "This message is still being sent.")
    if fate == "stopped":
        ada.stop()
    pause.refusal = Refusal(429, "No more today.") if fate == "refused" else None
    pause.resume.set()
    start = next(replay)
    server.release()
    if fate == "refused":
        error = {"type": "error", "errorText": "The message was not sent. Send it again."}
        assert list(replay) == [outcome("failed"), error]
    else:
        assert [start, *replay] == list(chunks(response.result()))


def test_a_stop_before_the_message_is_sent_skips_the_turn(
    ada, server, mount, pause, pool, finished
):
    mount(before_turn=pause)
    response = pool.submit(ada.send, "Hi")
    assert pause.reached.wait(30)
    mount()

    assert ada.stop().json() == {"accepted": True, "turnId": None}
    pause.resume.set()
    stream = list(chunks(response.result()))
    assert types_of(stream) == ["start", "message-metadata", "abort"]
    assert list(chunks(ada.replay())) == stream
    assert (server.chats, [turn.outcome for turn in finished]) == ({}, ["stopped"])
    ada.ask("Next")
    assert ada.texts() == ["Hi", "", "Next", "Next"]


def test_a_stop_while_the_message_is_on_its_way_stops_the_turn(ada, server, mount, pool):
    server.fail(SEND, 429, retry_after=0.5)
    server.reply("one two", hold_after=3, stop_delay=0)
    response = pool.submit(ada.send, "Hi")
    wait_until(lambda: sent(server, "/chat"))
    mount()

    assert ada.stop().json()["accepted"] is True
    assert "abort" in types_of(chunks(response.result()))
    assert ada.messages()[1]["metadata"] == {"outcome": "stopped"}


def test_a_page_that_loads_at_any_moment_shows_each_message_once(ada, server, mount):
    ada.ask("Earlier")
    server.reply("one two three four five six", delay=0.02)
    ada.send("Hi")
    pages = []
    while not pages or len(pages[-1][0]) < 4:
        mount()
        pages.append((ada.messages(), ada.replay()))

    final = [message["id"] for message in pages[-1][0]]
    for history, replay in pages:
        start, *rest = chunks(replay)
        assert list(dict.fromkeys([*(each["id"] for each in history), start["messageId"]])) == final
        assert text_of(rest) == "one two three four five six"


def test_random_requests_to_three_workers_keep_every_rule(
    site, routes, visit, server, pool, finished
):
    site.install(*(routes(path=f"/w{number}") for number in range(3)))
    server.reply(lambda text: f"about {text}", delay=0.005, stop_delay=0.01)

    def browse(seed, browser):
        choose, served = random.Random(seed).choice, set()
        for _ in range(12):
            path, text = choose(["/w0", "/w1", "/w2"]), f"m{choose(range(12))}"
            match choose(["send"] * 4 + ["replay", "stop", "history"]):
                case "send" if (response := browser.send(text, id=text, path=path)).ok:
                    start, *rest = chunks(response)
                    assert f"about {text}".startswith(text_of(rest))
                    served.add((text, start["messageId"]))
                case "send":
                    assert response.status_code == 409
                case "replay" if (response := browser.replay(path=path)).status_code != 204:
                    assert "error" not in types_of(chunks(response))
                case "stop":
                    assert browser.stop(path=path).ok
                case "history":
                    roles = [each["role"] for each in browser.messages(path=path)]
                    assert roles == (["user", "assistant"] * 12)[: len(roles)]
        return served

    served = set().union(*pool.map(browse, range(5), [visit("ada") for _ in range(5)]))
    ids = [each["id"] for each in visit("ada").messages(path="/w0")]
    [sent_texts] = server.chats.values()
    assert set(zip(ids[::2], ids[1::2], strict=True)) == served
    assert sorted(turn.message.id for turn in finished) == sorted(ids[1::2])
    assert sent_texts == [text for text in ids[::2] if text in sent_texts]
