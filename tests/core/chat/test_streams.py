"""The chat calls, on the local server."""

import io

import pytest

from nexus import NexusAuthenticationError, NexusJobError, NexusValidationError
from tests.support.turns import DONE, ask, dicts, events_of, frames_of, sse
from tests.support.wire import RST, ok, refusal

FAILED = [*frames_of("So far")[:3], {"type": "error", "errorText": "Overloaded"}]


class Visitor:
    """`chat`'s methods, with the deployment and the token filled in."""

    def __init__(self, chat, deployment_id, token):
        self.chat, self.deployment_id, self.token = chat, deployment_id, token

    def __getattr__(self, name):
        method = getattr(self.chat, name)
        return lambda **options: method(self.deployment_id, token=self.token, **options)


@pytest.fixture(params=["client.chat", "ChatClient"])
def visitor(request, client, connect, server):
    token = client.chat.create_session(server.deployment_id).token
    chat = client.chat if request.param == "client.chat" else connect(server.url, keyless=True)
    return Visitor(chat, server.deployment_id, token)


def test_the_request_is_sent_at_the_call_and_all_readers_share_one_pass(visitor, server):
    server.reply("one two three", drop_after=3)
    with visitor.stream(content="Hi") as stream:
        assert list(server.chats.values()) == [["Hi"]]
        assert [next(stream).type for _ in range(3)] == ["start", "text-start", "text-delta"]
        assert "".join(stream.text_stream).split() == ["two", "three"]
        message = stream.final_message()
    assert (message.text, message.finish_reason) == ("one two three", "stop")
    assert stream.final_message() == message
    assert visitor.status().last_event_id == stream.last_event_id
    assert list(server.chats.values()) == [["Hi"]]


def test_resume_replays_the_newest_turn_or_its_rest(visitor, server):
    assert list(visitor.resume()) == []
    server.reply("one two three", hold_after=3)
    with visitor.stream(content="Hi") as stream:
        first = [next(stream) for _ in range(3)][-1].delta
    server.release()
    assert first + visitor.resume(last_event_id=stream.last_event_id).final_message().text == (
        visitor.resume().final_message().text
    )
    assert b"".join(visitor.resume_raw()).endswith(DONE)


@pytest.mark.parametrize("shape", ["abort", "error"])
def test_a_stopped_turn_ends_normally_with_its_text_so_far(visitor, server, shape):
    server.reply("one two three", hold_after=3, stop_delay=0, stop_shape=shape)
    stream = visitor.stream(content="Hi")
    first = [next(stream) for _ in range(3)][-1].delta
    assert visitor.stop().accepted
    assert list(stream.text_stream) == []
    assert stream.final_message().text == first


def test_an_expired_token_raises_and_can_be_refreshed(visitor, server):
    server.expire_tokens()
    with pytest.raises(NexusAuthenticationError):
        visitor.stream(content="Hi")
    visitor.token = visitor.refresh().token
    assert visitor.stream(content="Hi").final_message().text == "Hi"
    assert list(server.chats.values()) == [["Hi"]]


def test_attachments_go_up_and_into_a_message(visitor, server, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"A")
    files = [tmp_path / "a.txt", ("b.txt", b"B"), ("c.txt", io.BytesIO(b"C"))]
    ids = [stored.id for stored in visitor.upload_attachments(files=files).attachments]
    assert [server.attachments[id].content for id in ids] == [b"A", b"B", b"C"]
    visitor.stream(content="Read", knowledge_ids=ids).final_message()
    assert server.requests[-1].json == {"content": "Read", "knowledgeIds": ids}


def test_mistakes_are_named(visitor, server):
    for lone in "a.txt", ("a.txt", b"A"), io.BytesIO(b"A"):
        with pytest.raises(TypeError, match="list of files"):
            visitor.upload_attachments(files=lone)
    with pytest.raises(TypeError, match="content"):
        visitor.stream(contnet="Hi")
    with pytest.raises(TypeError, match="on_event_id"):
        visitor.stream(content="Hi", on_event_id="print")
    assert len(server.requests) == 1
    with pytest.raises(NexusValidationError):
        visitor.stream(content="")


def test_iteration_yields_an_error_chunk_and_asks_nothing(api, wire):
    wire.script(sse(*events_of(FAILED), DONE))
    assert dicts(ask(api)) == FAILED
    assert wire.methods == ["POST"]


@pytest.mark.parametrize("status", [{"outcome": "stopped", "turnId": "t1"}, {"outcome": "stopped"}])
def test_an_error_chunk_of_a_stopped_turn_is_no_failure(api, wire, status):
    wire.script(sse(*events_of(FAILED), DONE), ok(status))
    stream = ask(api)
    assert list(stream.text_stream) == ["So far"]
    assert stream.final_message().text == "So far"
    assert wire.requests[-1].path == "/deployments/d1/chat/status"
    assert wire.methods == ["POST", "GET"]


@pytest.mark.parametrize(
    "status",
    [
        ok({"outcome": "failed", "turnId": "t1"}),
        ok({"outcome": "stopped", "turnId": "t2"}),
        ok(None),
        refusal(401),
        [RST],
    ],
    ids=["failed", "another turn", "drifted", "refused", "no response"],
)
def test_any_other_error_chunk_raises_with_the_partial_message(api, wire, waits, status):
    wire.script(sse(*events_of(FAILED), DONE), status)
    stream = ask(api)
    for read in lambda: list(stream.text_stream), stream.final_message:
        with pytest.raises(NexusJobError, match="Overloaded") as caught:
            read()
        assert caught.value.last.text == "So far"


def test_a_delta_that_is_not_text_is_yielded_but_kept_out_of_the_text(visitor, server):
    chunks = [{"type": "text-delta", "id": "t", "delta": delta} for delta in ("a", None, "b")]
    server.reply([*chunks, {"type": "finish"}])
    assert list(visitor.stream(content="Hi").text_stream) == ["a", "b"]
    assert [chunk.delta for chunk in list(visitor.resume())[:3]] == ["a", None, "b"]
