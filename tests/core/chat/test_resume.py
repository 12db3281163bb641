"""A turn that is cut gives the same answer exactly once, or raises."""

import threading

import pytest

from nexus import (
    NexusAuthenticationError,
    NexusConnectionError,
    NexusNotFoundError,
    NexusServerError,
    NexusTimeoutError,
)
from tests.support.turns import (
    DONE,
    TOKEN,
    ask,
    delta,
    dicts,
    event,
    events_of,
    frames_of,
    rest_of,
    resuming,
    sse,
)
from tests.support.wire import FIN, FRAMINGS, HOLD, RST, bytes_of, refusal, respond

FRAMES = frames_of("one ", "✅")
EVENTS = events_of(FRAMES)
IDS = [f"t1:{number}" for number in range(1, 7)]
CUT = sse(*EVENTS[:3], end=FIN)


def cursors(wire):
    return [request.headers.get("last-event-id") for request in wire.requests]


def assert_exact(api):
    ids = []
    stream = ask(api, on_event_id=ids.append)
    assert dicts(stream) == FRAMES
    assert ids == IDS
    assert stream.final_message().text == "one ✅"


def chunks_before(kind, stream):
    received = []
    with pytest.raises(kind) as caught:
        received.extend(stream)
    with pytest.raises(kind):
        stream.final_message()
    assert type(caught.value) is kind
    return dicts(received)


@pytest.mark.parametrize("end", [FIN, RST])
@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_cut_at_any_byte_changes_nothing(api, wire, framing, end):
    frames = [{"type": "text-start", "id": "a"}, delta("✅"), {"type": "finish"}]
    events = events_of(frames)
    whole = bytes_of(sse(*events, DONE, framing=framing))
    for size in range(whole.index(events[0]) + len(events[0]), len(whole)):
        wire.script([whole[:size], end], resuming(frames))
        ids = []
        assert dicts(ask(api, on_event_id=ids.append)) == frames
        assert ids == IDS[:3]
        assert wire.methods in (["POST", "GET"], ["POST"])


def test_a_resume_is_a_get_with_the_cursor_and_the_token(api, wire):
    wire.script(sse(*EVENTS[:3], EVENTS[3][:-1]), resuming(FRAMES))  # a clean end is a cut too
    assert_exact(api)
    resume = wire.requests[1]
    assert (resume.method, resume.path) == ("GET", "/deployments/d1/chat/stream")
    assert (resume.headers["x-chat-session-token"], cursors(wire)) == (TOKEN, [None, "t1:3"])


@pytest.mark.parametrize("end", [FIN, RST])
def test_a_cut_before_the_first_id_is_never_resumed(api, wire, end):
    whole = bytes_of(sse(event({"type": "start"}) + EVENTS[1]))
    for size in range(0, whole.index(EVENTS[1]) + len(EVENTS[1]), 3):
        wire.script([whole[:size], end], resuming(FRAMES))
        with pytest.raises(NexusConnectionError):
            ask(api).final_message()
        assert wire.methods == ["POST"]


@pytest.mark.parametrize("id", ["é:1", "  ", "a\tb"])
def test_an_id_unfit_for_a_header_is_no_cursor(api, wire, id):
    wire.script(sse(event(FRAMES[0], id), end=FIN))
    assert chunks_before(NexusConnectionError, ask(api)) == FRAMES[:1]
    assert wire.methods == ["POST"]


NOTHING = {
    "reset": [RST],
    "503": refusal(503),
    "429": refusal(429, 0),
    "empty": sse(),
    "only done": sse(DONE),
    "only openers": sse(event(FRAMES[1]), end=FIN),
    "only old events": CUT,
    "a page": respond(200, b"<html>", headers={"Content-Type": "text/html"}),
}


@pytest.mark.parametrize("nothing", NOTHING)
def test_five_resumes_that_bring_nothing_end_the_turn(api, wire, waits, nothing):
    wire.script(CUT, NOTHING[nothing])
    assert chunks_before(NexusConnectionError, ask(api)) == FRAMES[:3]
    assert cursors(wire) == [None] + ["t1:3"] * 5
    for wait, ceiling in zip(waits, [0.25, 0.5, 1, 2], strict=True):
        assert ceiling / 2 <= wait <= ceiling


def test_no_retries_means_no_resume(api, wire):
    wire.script(CUT)
    assert chunks_before(NexusConnectionError, ask(api.with_options(max_retries=0))) == FRAMES[:3]
    assert wire.methods == ["POST"]


def test_each_new_event_gives_five_more_attempts(api, wire, waits):
    def one_more(request):
        return sse(*[step for step in rest_of(FRAMES, request) if b"id: " in step][:1], end=RST)

    wire.script(sse(EVENTS[0], end=FIN), *([*list(NOTHING.values())[:4], one_more] * 5), sse(DONE))
    assert_exact(api)
    assert wire.methods.count("POST") == 1


def test_a_resume_honours_retry_after_within_the_budget(api, wire, waits):
    wire.script(CUT, refusal(429, 7), resuming(FRAMES), CUT, refusal(429, 3600))
    assert_exact(api)
    assert chunks_before(NexusConnectionError, ask(api)) == FRAMES[:3]
    assert waits == [7]


@pytest.mark.parametrize(
    ("status", "kind"),
    [(401, NexusAuthenticationError), (404, NexusNotFoundError), (500, NexusServerError)],
)
def test_a_refused_resume_is_final(api, wire, status, kind):
    wire.script(CUT, refusal(status))
    assert chunks_before(kind, ask(api)) == FRAMES[:3]
    assert wire.methods == ["POST", "GET"]


@pytest.mark.parametrize(
    ("status", "kind"), [(401, NexusAuthenticationError), (503, NexusServerError)]
)
def test_the_message_is_sent_again_after_a_429_only(api, wire, status, kind):
    wire.script(refusal(429, 0), refusal(status, 0))
    with pytest.raises(kind):
        ask(api)
    assert wire.methods == ["POST", "POST"]


@pytest.mark.parametrize("failure", [[RST], refusal(401), sse(*events_of(FRAMES, "t2"), DONE)])
def test_a_finished_turn_is_whole_without_its_closing_line(api, wire, failure):
    wire.script(sse(*EVENTS, end=FIN), failure)
    assert_exact(api)
    assert len(wire.requests) <= 2


ENDINGS = {
    "finish": {"type": "finish"},
    "abort": {"type": "abort"},
    "error": {"type": "error", "errorText": "Overloaded"},
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(("end", "resumes"), [(None, 0), (RST, 1)], ids=["in order", "reset"])
def test_the_turns_own_ending_counts_without_done(api, wire, ending, end, resumes):
    frames = [*FRAMES[:3], ENDINGS[ending]]
    wire.script(sse(*events_of(frames), 0.01, end=end), sse())
    assert dicts(ask(api)) == frames
    assert len(wire.requests) == 1 + resumes


def test_an_error_is_no_ending_if_the_turn_continues(api, wire):
    frames = [*FRAMES[:2], ENDINGS["error"], *FRAMES[2:]]
    wire.script(sse(*events_of(frames)[:4]), resuming(frames))
    assert dicts(ask(api)) == frames


def test_a_resume_that_replays_everything_doubles_nothing(api, wire):
    frames = frames_of(*"abcdefghijkl")  # so that 10 must sort after 9
    events = events_of(frames, "turn:with:colons")
    wire.script(sse(*events[:9], end=FIN), sse(*events[:11], end=FIN), sse(*events, DONE))
    assert dicts(ask(api)) == frames


def test_ids_of_another_form_are_cursors_and_are_never_skipped(api, wire):
    events = [event(frame, id) for frame, id in zip(FRAMES, "zyxxba", strict=True)]
    wire.script(sse(*events[:3], end=FIN), sse(*events[3:], DONE))
    assert dicts(ask(api)) == FRAMES
    assert cursors(wire) == [None, "x"]


def test_a_resume_into_another_turn_raises(api, wire):
    other = [event({"type": "text-start", "id": "b"}), *events_of(frames_of("secret"), "t2")[3:]]
    wire.script(CUT, sse(*other, DONE))
    assert chunks_before(NexusConnectionError, ask(api)) == FRAMES[:3]


def test_the_cursor_is_that_of_the_last_chunk_yielded(api, wire):
    wire.script(sse(b"".join([*EVENTS, DONE])), resuming(FRAMES))
    ids = []
    with ask(api, on_event_id=ids.append) as stream:
        assert stream.last_event_id is None
        for chunk in stream:
            if chunk.type == "text-delta":
                break
    assert (stream.last_event_id, ids) == ("t1:3", IDS[:3])

    rest = api.chat.resume("d1", token=TOKEN, last_event_id="t1:3\n", on_event_id=ids.append)
    assert next(rest).type == "text-start"
    assert (rest.last_event_id, ids) == ("t1:3", IDS[:3])
    assert dicts(rest) == FRAMES[3:]
    assert (cursors(wire), ids) == ([None, "t1:3"], IDS)


@pytest.mark.parametrize("sent", [0, 1, 2])
def test_a_callers_resume_that_is_cut_yields_each_opener_once(api, wire, sent):
    wire.script(lambda request: sse(*rest_of(FRAMES, request)[:sent], end=FIN), resuming(FRAMES))
    rest = api.chat.resume("d1", token=TOKEN, last_event_id="t1:3")
    assert dicts(rest) == [FRAMES[1], *FRAMES[3:]]


def test_silence_is_a_cut(connect, wire, waits):
    sent = threading.Event()
    wire.script(sse(*EVENTS[:3], lambda sock: sent.set(), end=HOLD), resuming(FRAMES))
    stream = ask(connect(wire.url, stream_idle_timeout=0.2))
    sent.wait()
    assert dicts(stream) == FRAMES
    assert cursors(wire)[:2] == [None, "t1:3"]  # a stalled server is one more silence


@pytest.mark.parametrize(("retries", "requests"), [(0, 1), (2, 6)])
def test_silence_with_no_resume_left_is_a_timeout(connect, wire, waits, retries, requests):
    sent = threading.Event()
    wire.script(sse(*EVENTS[:3], lambda sock: sent.set(), end=HOLD), sse(end=HOLD))
    stream = ask(connect(wire.url, stream_idle_timeout=0.04, max_retries=retries))
    sent.wait()
    assert chunks_before(NexusTimeoutError, stream) == FRAMES[:3]
    assert len(wire.requests) == requests
    with pytest.raises(NexusTimeoutError) as caught:
        next(stream)
    assert caught.value.timeout == 0.04
