"""What a browser reads: a turn as it happens, its replay, and how it ends."""

import pytest

from tests.web.fixtures import everywhere
from tests.web.visitor import chunks, first_words, lines, outcome, sent, text_of, wait_until

START, FINISH = {"type": "start", "messageId": "m"}, {"type": "finish"}


@everywhere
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
    assert [response.headers["X-Nexus-Chat-Id"]] == list(server.chats)


@everywhere
def test_slow_turns_do_not_wait_for_each_other(ada, server):
    streams = []
    for number in range(12):  # twice what asyncio's default pool takes on two cores
        server.reply("one two", hold_after=3)
        streams.append(chunks(ada.send("Hi", chat=f"c{number}")))
        assert first_words(streams[-1]) == "one "

    assert server.open_streams == 12
    server.release()
    assert [text_of(stream) for stream in streams] == ["two"] * 12


@everywhere
def test_keep_alives_are_passed_on(ada, server):
    server.reply("one", hold_after=0)
    stream = lines(ada.send("Hi"))

    assert [next(stream)[:1] for _ in range(3)] == [b"d", b":", b":"]


@everywhere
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


def test_what_ai_would_fail_on_is_dropped_and_logged(ada, server, caplog):
    output = {"type": "tool-output-available", "toolCallId": "t", "output": None}
    server.reply(
        [
            START,
            {"type": "hologram"},
            {"type": "hologram"},
            {"type": ["text-start"]},
            {"type": "text-start", "id": "a", "providerMetadata": None, "novel": 1},
            {"type": "text-delta", "id": "a", "delta": 7},
            {**output, "dynamic": "yes"},
            {"type": "data-mine", "data": {"kept": None}, "id": None},
            {"type": "finish", "finishReason": "bored"},
        ]
    )

    assert list(chunks(ada.send("Hi")))[1:] == [
        {"type": "text-start", "id": "a", "novel": 1},
        output,
        {"type": "data-mine", "data": {"kept": None}},
        outcome("completed"),
        FINISH,
    ]
    assert caplog.text.count("hologram") == 1
    assert "finishReason" in caplog.text


@everywhere
def test_reloads_share_one_connection_to_nexus_and_the_turn_goes_on(ada, server):
    server.reply("one two three", hold_after=3)
    response = ada.send("Hi")
    start = next(chunks(response))
    for _ in range(3):
        response.close()
        response = ada.replay()
        replay = chunks(response)
        assert next(replay) == start

    assert server.open_streams == 1
    server.release()
    assert text_of(replay) == "one two three"
    assert sent(server, "/stop") == []


def test_the_answer_is_stored_when_no_browser_listens(ada, server, finished):
    server.reply("one two", hold_after=3)
    ada.send("Hi").close()
    server.release()

    wait_until(lambda: finished)
    server.requests.clear()
    assert ada.texts() == ["Hi", "one two"]
    assert sent(server, "/chat/status") == sent(server, "/chat/stream") == []


def test_a_replay_is_the_newest_turn_even_once_it_has_ended(ada, mount):
    first, second = list(chunks(ada.send("one"))), list(chunks(ada.send("two words")))
    mount()

    assert list(chunks(ada.replay())) == second
    assert first[0]["messageId"] != second[0]["messageId"]


@pytest.mark.parametrize("starts", [[], [START], [{"type": "start"}, START]], ids=len)
def test_a_stream_has_one_start_with_the_id_of_the_stored_answer(ada, server, starts):
    server.reply([*starts, FINISH])
    stream = list(chunks(ada.send("Hi")))

    start = {"type": "start", "messageId": ada.messages()[1]["id"]}
    assert stream == [start, outcome("completed"), FINISH]


def test_the_agents_metadata_is_kept_but_cannot_replace_the_outcome(ada, server):
    late = {"outcome": "sold", "tokens": 7}
    server.reply(
        [{**START, "messageMetadata": {"model": "m"}}, {**FINISH, "messageMetadata": late}]
    )

    *_, finish = chunks(ada.send("Hi"))
    assert finish["messageMetadata"] == {"outcome": "completed", "tokens": 7}
    assert ada.messages()[1]["metadata"] == {"model": "m", "outcome": "completed", "tokens": 7}


def test_a_failed_turn_gives_its_outcome_before_its_error(ada, server):
    notice = {"type": "data-nexus-error", "data": {"message": "No credit"}}
    error, step = {"type": "error", "errorText": "No credit"}, {"type": "finish-step"}
    ended_badly = {"type": "finish", "finishReason": "error"}
    nameless = {"type": "error", "errorText": "The agent could not answer."}
    for frames, name, expected in [
        ([notice, error, FINISH], "failed", [outcome("failed"), notice, error, FINISH]),
        ([ended_badly], "failed", [outcome("failed"), ended_badly]),
        ([{"type": "error", "errorText": None}], "failed", [outcome("failed"), nameless]),
        ([notice, step, FINISH], "completed", [notice, step, outcome("completed"), FINISH]),
    ]:
        server.reply([START, *frames])
        assert list(chunks(ada.send("Hi")))[1:] == expected
        assert list(chunks(ada.replay()))[1:] == expected
        assert ada.messages()[-1]["metadata"] == {"outcome": name}


def test_a_long_answer_reaches_early_and_late_readers_whole(ada, server):
    text = " ".join(f"word{number}" for number in range(1_000))
    server.reply(text, hold_after=500)
    early = chunks(ada.send("Hi"))
    start = text_of(next(early) for _ in range(500))
    late = chunks(ada.replay())
    server.release()

    assert start + text_of(early) == text_of(late) == ada.texts()[1] == text
