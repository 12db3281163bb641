"""What a browser reads: a turn as it happens, its replay, and how it ends."""

import pytest

from tests.web.visitor import chunks, first_words, lines, sent, text_of, wait_until

START, FINISH = {"type": "start", "messageId": "m"}, {"type": "finish"}


def test_the_first_words_arrive_before_the_turn_ends(ada, server):
    server.reply("one two ✅", hold_after=3)
    response = ada.send("Hi", headers={"Accept-Encoding": "gzip"})
    stream = chunks(response)

    assert first_words(stream) == "one "
    server.release()
    assert text_of(stream) == "two ✅"
    expected = {
        "Content-Type": "text/event-stream",
        "x-vercel-ai-ui-message-stream": "v1",
        "Cache-Control": "no-cache, no-transform",
        "X-Accel-Buffering": "no",
        "Content-Encoding": "identity",
    }
    assert {name: response.headers[name] for name in expected} == expected


def test_slow_turns_do_not_wait_for_each_other(ada, server):
    streams = []
    for number in range(12):  # twice what asyncio's default pool takes on two cores
        server.reply("one two", hold_after=3)
        streams.append(chunks(ada.send("Hi", chat=f"c{number}")))
        assert first_words(streams[-1]) == "one "

    assert server.open_streams == 12
    server.release()
    assert [text_of(stream) for stream in streams] == ["two"] * 12


def test_keep_alives_are_passed_on(ada, server):
    server.reply("one", hold_after=0)
    stream = lines(ada.send("Hi"))

    assert [next(stream)[:1] for _ in range(3)] == [b":"] * 3


def test_a_reload_hangs_up_upstream_and_the_turn_goes_on(ada, server):
    server.reply("one two three", hold_after=3)
    response = ada.send("Hi")
    stream = chunks(response)
    start = next(stream)
    response.close()
    wait_until(lambda: server.open_streams == 0)

    replay = chunks(ada.replay())
    assert next(replay) == start
    server.release()
    assert text_of(replay) == "one two three"
    assert sent(server, "/stop") == []


def test_a_replay_is_the_newest_turn_even_once_it_has_ended(ada, server):
    first, second = list(chunks(ada.send("one"))), list(chunks(ada.send("two")))

    assert list(chunks(ada.replay())) == second
    assert first[0]["messageId"] != second[0]["messageId"]
    assert second[0]["messageId"].endswith(":1")  # the frame's event id


def test_there_is_nothing_to_replay_or_stop_before_the_first_message(ada, server):
    response = ada.replay()

    assert (response.status_code, response.content) == (204, b"")
    assert response.headers["Cache-Control"] == "no-store"
    assert ada.stop().json() == {"accepted": False, "turnId": None}
    assert server.requests == []


def test_a_cut_is_mended_without_a_second_opener(ada, server):
    server.reply("one two three", drop_after=3)
    stream = list(chunks(ada.send("Hi")))

    assert text_of(stream) == "one two three"
    assert [chunk["type"] for chunk in stream].count("text-start") == 1
    assert len(sent(server, "/chat/stream")) == 1


def test_a_cut_that_cannot_be_mended_ends_in_an_error(ada, server, caplog):
    server.reply("one two three", drop_after=3)
    server.fail("GET /deployments/{id}/chat/stream", 500)
    stream = list(chunks(ada.send("Hi")))

    assert text_of(stream) == "one "
    assert stream[-1]["type"] == "error"
    assert "incomplete" in stream[-1]["errorText"]
    assert "500" in caplog.text


@pytest.mark.parametrize("shape", ["abort", "error"])
def test_stop_ends_the_turn_with_abort(ada, server, shape):
    server.reply("one two", hold_after=3, stop_delay=0, stop_shape=shape)
    stream = chunks(ada.send("Hi"))
    turn_id = next(stream)["messageId"].rpartition(":")[0]
    first_words(stream)

    assert ada.stop().json() == {"accepted": True, "turnId": turn_id}
    rest = [chunk["type"] for chunk in stream]
    assert rest == (["abort", "finish"] if shape == "abort" else ["abort"])
    assert [chunk["type"] for chunk in chunks(ada.replay())][3:] == rest
    assert ada.stop().json() == {"accepted": False, "turnId": None}


@pytest.mark.parametrize("keep_alive", [600])
def test_a_first_turn_can_be_stopped_before_its_first_frame(ada, server, mount):
    server.reply("one", hold_after=0, stop_delay=0)
    response = ada.send("Hi")
    mount()

    assert ada.stop().json()["accepted"] is True
    assert next(chunks(response))["type"] == "abort"


def test_a_failed_turn_keeps_its_error(ada, server):
    notice = {"type": "data-nexus-error", "data": {"message": "No credit"}}
    failure = [START, notice, {"type": "error", "errorText": "No credit"}, FINISH]
    server.reply(failure)
    server.reply([START, notice, FINISH])
    server.reply([START, {"type": "error", "errorText": None}])

    assert list(chunks(ada.send("Hi"))) == failure
    assert list(chunks(ada.send("Hi"))) == [START, notice, FINISH]
    assert list(chunks(ada.send("Hi")))[-1] == {
        "type": "error",
        "errorText": "The agent could not answer.",
    }


def test_what_ai_would_fail_on_is_dropped_and_logged(ada, server, caplog):
    output = {"type": "tool-output-available", "toolCallId": "t", "output": None}
    server.reply(
        [
            {**START, "novel": 1},
            {"type": "hologram"},
            {"type": "hologram"},
            {"type": ["text-start"]},
            {"type": "text-start", "id": "a", "providerMetadata": None},
            {"type": "text-delta", "id": "a", "delta": 7},
            {**output, "dynamic": "yes"},
            {"type": "data-mine", "data": {"kept": None}, "id": None},
            {"type": "finish", "finishReason": "bored"},
        ]
    )

    assert list(chunks(ada.send("Hi"))) == [
        {**START, "novel": 1},
        {"type": "text-start", "id": "a"},
        output,
        {"type": "data-mine", "data": {"kept": None}},
        FINISH,
    ]
    assert caplog.text.count("hologram") == 1
    assert "finishReason" in caplog.text
