"""No answer is lost and no chat stays locked when a worker, a connection or Nexus's pod dies."""

import http.server
import json
import threading
import time

import pytest

from tests.web.fixtures import everywhere, on
from tests.web.sites import serving
from tests.web.visitor import (
    chunks,
    first_words,
    outcome,
    refusal,
    text_of,
    types_of,
    wait_until,
)

SEND = "POST /deployments/{id}/chat"
RESUME = "GET /deployments/{id}/chat/stream"
STATUS = "GET /deployments/{id}/chat/status"
NO_TURN = {"turnId": None, "running": False, "outcome": None, "lastEventId": None, "frameCount": 0}


@pytest.fixture
def lose_nexus(ada, server):
    """Sends a message whose stream is cut for good after "one ", and returns its chunks."""

    def lose_nexus(**script):
        server.reply("one two three", drop_after=3, **script)
        server.fail(RESUME, 500)
        return list(chunks(ada.send("Hi")))

    return lose_nexus


def test_the_chats_of_a_killed_worker_go_on(ada, visit, server, worker, pool, finished, skip_ahead):
    doomed, ids = visit("ada", worker.url), {}
    for chat in "ended", "running":
        server.reply("one two", hold_after=3)
        ids[chat] = next(chunks(doomed.send("Hi", chat=chat)))["messageId"]
    pool.submit(doomed.send, "Hang", chat="unsent", id="m1")
    wait_until(lambda: ada.texts("unsent") == ["Hang"])
    worker.kill()
    worker.wait()

    replay = chunks(ada.replay("running"))
    assert next(replay)["messageId"] == ids["running"]
    server.release()
    assert text_of(replay) == "one two"
    assert ada.texts("ended") == ada.texts("running") == ["Hi", "one two"]
    assert ada.messages("ended")[1]["id"] == ids["ended"]
    assert sorted((turn.id, turn.text) for turn in finished) == [("ended", "Hi"), ("running", "Hi")]

    assert refusal(ada.send("Other", chat="unsent"))[0] == 409
    skip_ahead(25)
    assert ada.ask("Hang", chat="unsent", id="m1") == "Hang"
    assert ada.texts("unsent") == ["Hang", "Hang"]


def test_a_slow_worker_is_not_taken_for_a_dead_one(ada, mount, pause, pool, rows, skip_ahead):
    mount(before_turn=pause)
    response = pool.submit(ada.send, "Hi")
    assert pause.reached.wait(30)
    mount()

    for _ in range(3):
        skip_ahead(15)
        now = time.time()
        wait_until(lambda now=now: json.loads(rows()[0].turn)["lease_end"] > now + 19)
        assert ada.texts() == ["Hi"]
    pause.resume.set()
    assert text_of(chunks(response.result())) == "Hi"


def test_a_worker_that_was_taken_for_dead_sends_nothing(
    ada, server, mount, pause, pool, monkeypatch
):
    monkeypatch.setattr("nexus.web._store.records.LEASE_SECONDS", 0)
    mount(before_turn=pause)
    late = pool.submit(ada.send, "Hi", id="m1")
    assert pause.reached.wait(30)
    monkeypatch.undo()
    mount()

    assert ada.ask("Hi", id="m1") == "Hi"
    pause.resume.set()
    assert refusal(late.result())[0] == 409
    assert list(server.chats.values()) == [["Hi"]]


def test_an_answer_that_was_cut_is_fetched_by_the_next_request(ada, lose_nexus, finished, caplog):
    stream = lose_nexus()
    assert text_of(stream) == "one "
    assert stream[-2] == outcome("failed")
    assert "incomplete" in stream[-1]["errorText"]
    assert ("500" in caplog.text, finished) == (True, [])

    assert ada.ask("Next") == "Next"
    assert ada.texts() == ["Hi", "one two three", "Next", "Next"]
    assert ada.messages()[1]["id"] == stream[0]["messageId"]
    assert [turn.outcome for turn in finished] == ["completed"] * 2


def test_a_request_during_a_lost_turn_has_it_stored_when_it_ends(ada, server, lose_nexus, finished):
    lose_nexus(hold_after=3)
    assert ada.texts() == ["Hi"]
    server.release()

    wait_until(lambda: finished)
    assert finished[0].message.text == "one two three"


def test_the_history_is_shown_while_nexus_is_down(ada, server, lose_nexus):
    lose_nexus()
    server.fail(STATUS, 500, times=2)

    assert ada.texts() == ["Hi"]
    assert refusal(ada.send("Next"))[0] == 502
    assert ada.texts() == ["Hi", "one two three"]


def test_a_turn_that_nexus_has_forgotten_is_stored_as_failed(ada, server, lose_nexus, skip_ahead):
    lose_nexus()
    server.respond(STATUS, NO_TURN)
    skip_ahead(5)

    assert ada.messages()[1]["metadata"] == {"outcome": "failed"}
    assert types_of(chunks(ada.replay())) == ["start", "message-metadata", "error"]
    assert ada.ask("Next") == "Next"


@pytest.mark.parametrize("earlier", [[], ["Earlier"]], ids=["new chat", "old chat"])
def test_a_turn_whose_response_was_lost_is_joined_and_not_sent_again(ada, server, earlier):
    for text in earlier:
        ada.ask(text)
    server.fail(SEND, 502, after=True)

    assert ada.ask("Hi", id="m1") == ada.ask("Hi", id="m1") == "Hi"
    assert list(server.chats.values()) == [[*earlier, "Hi"]]


@pytest.mark.parametrize("arrived", [True, False])
def test_a_message_in_doubt_is_settled_by_the_next_request(ada, server, mount, arrived):
    ada.ask("Earlier")
    server.fail(SEND, 502, after=arrived)
    server.fail(STATUS, 500)
    assert refusal(ada.send("Hi", id="m1"))[0] == 502
    mount()

    assert ada.ask("Hi", id="m1") == "Hi"
    assert list(server.chats.values()) == [["Earlier", "Hi"]]
    assert ada.texts() == ["Earlier", "Earlier", "Hi", "Hi"]


def test_a_turn_that_ignores_a_stop_is_stored_as_stopped(
    ada, server, mount, finished, skip_ahead, monkeypatch
):
    monkeypatch.setattr("nexus.web._turn.turn._LAST_FRAMES", 0)
    server.reply("one two", hold_after=3, stop_delay=600)
    stream = chunks(ada.send("Hi"))
    first_words(stream)
    mount()
    replay = chunks(ada.replay())
    first_words(replay)
    assert ada.stop().json()["accepted"] is True
    skip_ahead(20)
    assert ada.texts() == ["Hi"]
    skip_ahead(10)

    assert types_of(stream) == types_of(replay) == ["message-metadata", "abort"]
    assert [(turn.message.text, turn.outcome) for turn in finished] == [("one ", "stopped")]
    assert ada.ask("Next") == "Next"


@on("flask")  # a process is slow to start
def test_a_stopped_turn_ends_even_if_its_worker_and_its_pod_are_dead(
    ada, visit, server, worker, skip_ahead
):
    doomed = visit("ada", worker.url)
    for chat in "c1", "c2":
        server.reply("one two", hold_after=3, stop_delay=600)
        first_words(chunks(doomed.send("Hi", chat=chat)))
        assert doomed.stop(chat).json()["accepted"] is True
    worker.kill()
    worker.wait()
    skip_ahead(30)

    assert ada.ask("Next") == "Next"
    assert ada.texts() == ["Hi", "one ", "Next", "Next"]
    server.fail(STATUS, 500)
    assert ada.messages("c2")[1]["metadata"] == {"outcome": "stopped"}


@everywhere
def test_every_history_has_an_answer_that_nexus_has_finished(visit, server, lose_nexus, pool):
    tabs, barrier = [visit("ada") for _ in range(4)], threading.Barrier(4)

    def history(number):
        barrier.wait(30)
        time.sleep(0.002 * number)  # so that each meets another stage of the first one's work
        return tabs[number].texts()[-1]

    for _ in range(4):
        lose_nexus()
        assert list(pool.map(history, range(4))) == ["one two three"] * 4


class NotFoundPage(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_error(404)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@everywhere
def test_a_gateways_404_costs_neither_the_conversation_nor_an_answer(
    ada, site, server, client, mount, lose_nexus, skip_ahead
):
    gateway = http.server.ThreadingHTTPServer(("127.0.0.1", 0), NotFoundPage)
    with serving(gateway) as url, site.connect(server.api_key, url) as behind_gateway:
        mount(client=lambda request: behind_gateway if "X-Broken" in request.headers else client)
        ada.ask("one")
        assert refusal(ada.send("lost", headers={"X-Broken": "1"}))[0] == 502
        lose_nexus()
        skip_ahead(5)
        assert refusal(ada.send("lost", headers={"X-Broken": "1"}))[0] == 502

    assert ada.texts() == ["one", "one", "Hi", "one two three"]
    assert list(server.chats.values()) == [["one", "Hi"]]
