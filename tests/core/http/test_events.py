"""From a stream's bytes to its chunks, and what happens to the connection."""

import gzip
import threading
import time
import zlib
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import pytest

from nexus import NexusApiError, NexusConnectionError, NexusError, NexusTimeoutError
from nexus._core.http import streams as source
from tests.support.turns import DONE, TOKEN, ask, delta, dicts, event, events_of, frames_of, sse
from tests.support.wire import FIN, FRAMINGS, HOLD, PATIENCE, RST, ok, refusal, respond

FRAMES = frames_of("✅ one\u2028two\x85", " é\n")
EVENTS = events_of(FRAMES)
GZIP = {"Content-Encoding": "gzip"}


def raw(api):
    return api.chat.stream_raw("d1", {"content": "Hi"}, token=TOKEN)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("size", [1, 7, 1000])
def test_every_spelling_of_the_standard_is_read(api, wire, newline, size):
    text = b"\xef\xbb\xbf" + b": comment\n\n\n".join([*EVENTS, DONE])
    text = text.replace(
        b'data: {"type": "text-', b'retry: 5\nx: y\ndata:{\ndata\ndata: "type":"text-'
    )
    text = text.replace(b"\n", newline)
    wire.script(sse(*(text[start : start + size] for start in range(0, len(text), size))))
    stream = ask(api)
    assert dicts(stream) == FRAMES
    assert stream.last_event_id == "t1:6"


def test_a_declared_charset_changes_nothing(api, wire):
    wire.script(sse(*EVENTS, DONE, headers={"Content-Type": "text/event-stream; charset=latin-1"}))
    assert dicts(ask(api)) == FRAMES


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("own_session", [False, True])
def test_a_small_event_is_yielded_at_once(connect, wire, new_session, framing, packed, own_session):
    first, packer = EVENTS[0].replace(b"\n", b"\r"), zlib.compressobj(wbits=31)
    if packed:
        first = packer.compress(first) + packer.flush(zlib.Z_SYNC_FLUSH)
    wire.script(sse(first, framing=framing, headers=GZIP if packed else None, end=HOLD))
    api = connect(wire.url, session=new_session() if own_session else None)
    with ask(api) as stream:
        assert next(stream).type == "start"


@pytest.mark.parametrize("end", [FIN, RST, HOLD])
def test_whatever_follows_done_is_no_error(api, wire, monkeypatch, end):
    monkeypatch.setattr(source, "_DRAIN_TIMEOUT", 0.01)
    wire.script(sse(*EVENTS, DONE + event(delta("late"), "t1:7"), end=end))
    assert dicts(ask(api)) == FRAMES
    assert wire.methods == ["POST"]


@pytest.mark.parametrize("framing", ["chunked", "length"])
@pytest.mark.parametrize("packed", [False, True])
def test_a_finished_turn_leaves_its_connection_for_the_next(
    api, wire, monkeypatch, framing, packed
):
    monkeypatch.setattr(source, "_DRAIN_TIMEOUT", PATIENCE)
    body = b"".join([*EVENTS, DONE])
    body = gzip.compress(body) if packed else body
    wire.script(sse(body, 0.005, framing=framing, headers=GZIP if packed else None))
    for _ in range(3):
        with ask(api) as stream:
            stream.final_message()
    assert wire.accepted == 1


def test_unknown_chunks_are_yielded_and_noise_is_skipped(api, wire):
    odd = [
        {"type": "hologram", "x": 1},
        {**delta("a"), "extra": [1]},
        {"type": "data-x", "data": 1},
    ]
    noise = b"data: ping\n\ndata: 7\n\ndata:\n\nevent: x\n\n"
    wire.script(sse(noise.join([*events_of(odd), DONE])))
    chunks = list(ask(api))
    assert dicts(chunks) == odd
    assert [(type(chunk).__name__, chunk.type) for chunk in chunks] == [
        ("UnknownChunk", "hologram"),
        ("TextDeltaChunk", "text-delta"),
        ("DataChunk", "data-x"),
    ]


@pytest.mark.parametrize(
    "data", [b'{"type": "text-de', b"{}{}", b"[" * 100_000], ids=["cut", "two", "deep"]
)
def test_an_unreadable_event_with_an_id_is_an_error_that_stays(api, wire, data):
    wire.script(sse(*EVENTS[:3], b"id: t1:4\ndata: %b\n\n" % data, *EVENTS[4:], DONE))
    stream = ask(api)
    for read in lambda: list(stream), stream.final_message:
        with pytest.raises(NexusError, match="t1:4"):
            read()
    assert wire.methods == ["POST"]


def test_deep_metadata_works_or_is_our_error(api, wire):
    deep = b'{"a":' * 700 + b"1" + b"}" * 700
    wire.script(sse(*[b'data: {"type": "start", "messageMetadata": %b}\n\n' % deep] * 2, DONE))
    try:
        outcome = ask(api).final_message().role
    except NexusError as error:
        outcome = str(error)
    assert outcome == "assistant" or "nested too deeply" in outcome


@pytest.mark.parametrize("line", [b"x" * 1024, b"x" * 1017 + b"\ndata: "], ids=["line", "lines"])
@pytest.mark.parametrize("packed", [False, True])
def test_an_endless_event_is_refused_with_no_resume(api, wire, line, packed):
    body = EVENTS[0] + b"data: " + line * (16 * 1024 + 1)
    body = gzip.compress(body, 1) if packed else body
    wire.script(sse(body, headers=GZIP if packed else None, end=HOLD))
    with pytest.raises(NexusError, match="16 MiB"):
        ask(api).final_message()
    wire.wait_for_hang_up()
    assert wire.methods == ["POST"]


def test_an_event_just_below_the_limit_arrives(api, wire):
    size = 16 * 2**20 - 100
    wire.script(sse(*EVENTS[:2], event(delta("x" * size), "t1:3"), DONE))
    assert len(ask(api).final_message().text) == size


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (respond(200, b"<html>Log in", headers={"Content-Type": "text/html"}), "Log in"),
        (ok({"text": "Hello"}), "not an event stream"),
        (refusal(200, code="QUOTA"), "QUOTA"),
        (respond(200, b"<html>Log in"), "incomplete"),
        ([b"HTTP/1.1 204 No Content\r\n\r\n"], "incomplete"),
    ],
)
def test_a_success_that_is_no_stream_is_never_an_empty_answer(api, wire, reply, cause):
    wire.script(reply)
    with pytest.raises(NexusError, match=cause):
        ask(api).final_message()
    assert wire.methods == ["POST"]


def test_timeout_ends_with_the_headers_and_any_byte_restarts_the_idle_limit(
    connect, wire, skip_ahead, monkeypatch
):
    arrived, feed = threading.Semaphore(0), source.EventSplitter.feed
    monkeypatch.setattr(
        source.EventSplitter, "feed", lambda *both: arrived.release() or feed(*both)
    )
    # The clock moves on by half of the idle limit, each time that the client has had a byte.
    silence = [lambda sock: arrived.acquire(timeout=PATIENCE), skip_ahead(100), 0.002]
    comment = [step for byte in b": zz\n\n" for step in (*silence, bytes([byte]))]
    api = connect(wire.url, timeout=50, stream_idle_timeout=200, max_retries=0)
    wire.script(sse(EVENTS[0], *comment, *EVENTS[1:], DONE))
    assert dicts(ask(api)) == FRAMES
    wire.script([HOLD])
    with pytest.raises(NexusTimeoutError):
        ask(api.with_options(timeout=0.05))


def test_a_long_turn_has_no_total_deadline(api, wire, skip_ahead):
    gates = [threading.Event() for _ in EVENTS]
    wire.script(sse(*(step for pair in zip(EVENTS, gates, strict=True) for step in pair), DONE))
    stream = ask(api)
    for gate, frame in zip(gates, FRAMES, strict=True):
        assert next(stream).to_dict() == frame
        skip_ahead(1000)(None)  # the reader is slow, not the server
        gate.set()
    assert list(stream) == []
    assert wire.methods == ["POST"]


def test_45_seconds_of_silence_is_the_default_limit(api, wire, monkeypatch):
    asked, real = [], source.Read
    monkeypatch.setattr(source, "Read", lambda *step: asked.append(step[1]) or real(*step))
    wire.script(sse(*EVENTS, DONE))
    next(ask(api.with_options(timeout=40)))
    assert asked == [45]


@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_slow_reader_loses_nothing_of_a_large_answer(api, wire, framing):
    frames = frames_of(*(f"{n:>500}" for n in range(2000)))
    wire.script([*sse(*events_of(frames), DONE, framing=framing), FIN])
    stream = ask(api.with_options(max_retries=0))
    time.sleep(0.05)
    assert stream.final_message().text == "".join(f.get("delta", "") for f in frames)


@pytest.mark.parametrize("open_stream", [ask, raw])
@pytest.mark.parametrize("read_first", [False, True])
def test_leaving_the_block_hangs_up(api, wire, open_stream, read_first):
    wire.script(sse(*EVENTS[:3], end=HOLD))
    with pytest.raises(KeyError), open_stream(api) as stream:  # noqa: PT012
        if read_first:
            next(stream)
        raise KeyError
    wire.wait_for_hang_up()
    assert list(stream) == []
    assert wire.methods == ["POST"]


def test_a_stream_that_was_left_early_has_no_final_message(api, wire):
    wire.script(sse(*EVENTS, DONE))
    with ask(api) as stream:
        next(stream)
    with pytest.raises(NexusError, match="before its end"):
        stream.final_message()


def waiting_reader(pool, stream):
    """Start two readers of a silent stream: the second is refused, and the first waits on."""
    readers = [pool.submit(list, stream) for _ in range(2)]
    [refused], [waiting] = wait(readers, return_when=FIRST_COMPLETED)
    with pytest.raises(RuntimeError, match="already being read"):
        refused.result()
    return waiting


@pytest.mark.parametrize("open_stream", [ask, raw])
@pytest.mark.parametrize("server", ["wire", "secure_wire"])
def test_another_thread_or_task_may_close_but_not_read(request, connect, open_stream, server):
    wire = request.getfixturevalue(server)
    wire.script(sse(EVENTS[0], end=HOLD))
    stream = open_stream(connect(wire.url))
    next(stream)
    with ThreadPoolExecutor(2) as pool:
        reader = waiting_reader(pool, stream)
        stream.close()
        assert reader.result(PATIENCE) == []
    wire.wait_for_hang_up()
    assert wire.methods == ["POST"]


def test_raw_bytes_are_decoded_and_their_headers_safe_to_forward(api, wire):
    body = b"".join(EVENTS) + b"\xff not an event"
    hop = {"Connection": "keep-alive, X-Hop", "X-Hop": "1", "Keep-Alive": "timeout=5"}
    headers = {**GZIP, **hop, "Set-Cookie": "a=1", "X-Request-Id": "r1"}
    for framing in "length", "chunked":
        packed = gzip.compress(body[:9]) + gzip.compress(body[9:])
        wire.script(sse(packed, headers=headers, framing=framing))
        stream = raw(api)
        assert b"".join(stream) == body
        assert set(stream.headers) == {
            "content-type",
            "x-request-id",
            "x-vercel-ai-ui-message-stream",
        }
        assert stream.headers["X-Request-ID"] == "r1"
        assert (stream.status_code, stream.is_ui_message_stream) == (200, True)


def test_raw_calls_send_what_they_are_given(api, wire):
    wire.script(respond(200, b"data: 1", headers={"Content-Type": "text/event-stream"}))
    body = {"snake_key": None, "messages": []}
    assert not api.chat.stream_raw("d1", body, token=TOKEN).is_ui_message_stream
    assert list(api.chat.resume_raw("d1", token=TOKEN, last_event_id="t1:3")) == [b"data: 1"]
    assert wire.requests[0].json == body
    assert wire.requests[1].headers["last-event-id"] == "t1:3"
    wire.script(refusal(403))
    with pytest.raises(NexusApiError):
        raw(api)


@pytest.mark.parametrize(
    ("framing", "end"),
    [("chunked", FIN), ("chunked", RST), ("length", FIN), ("length", RST), ("close", RST)],
)
def test_a_broken_raw_stream_raises_after_its_bytes(api, wire, framing, end):
    opened = threading.Event()
    wire.script(sse(opened, EVENTS[0], b"data: hal", framing=framing, end=end))
    stream, received = raw(api), []
    opened.set()
    wire.wait_for_hang_up()
    with pytest.raises(NexusConnectionError):
        received.extend(stream)
    assert b"".join(received) == EVENTS[0] + b"data: hal"
    assert wire.methods == ["POST"]


EMULATED = [{"type": "token", "text": "Hi"}, {"type": "done"}]


def test_the_emulators_stream_ends_at_done(api, wire):
    wire.script(sse(b": hello\n\n", *map(event, EMULATED)))
    with api.emulator.stream_message("d1", "s1", content="Hi") as stream:
        assert dicts(stream) == EMULATED


@pytest.mark.parametrize("end", [None, FIN, RST])
def test_the_emulators_stream_raises_when_cut_short(api, wire, end):
    wire.script(sse(event(EMULATED[0], "e:1"), event(EMULATED[1])[:-1], end=end))
    received = []
    with pytest.raises(NexusConnectionError):
        received.extend(api.emulator.stream_message("d1", "s1", content="Hi"))
    assert dicts(received) == EMULATED[:1]
    assert wire.methods == ["POST"]
