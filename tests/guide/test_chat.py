"""Chat on both clients: the two hops, raw streams, the controls, and what is easy to get wrong."""

import time
from itertools import islice

import pytest

from nexus import NexusAuthenticationError, NexusError, NexusJobError, NexusNotFoundError


@pytest.fixture
def deployment(server):
    return server.deployment_id


@pytest.fixture
def token(client, deployment):
    return client.chat.create_session(deployment).token


@pytest.fixture
def chat(connect, server):
    """The second hop: a client that holds no API key."""
    return connect(server.url, keyless=True)


def text(chunks):
    return "".join(chunk.delta for chunk in chunks if chunk.type == "text-delta")


def test_the_two_hops(client, chat, server, deployment):
    server.reply("We open at nine.")
    session = client.chat.create_session(deployment, external_user_id="u1")
    assert session.expires_in_seconds == 900

    cursors = []
    with chat.stream(
        deployment, token=session.token, content="Opening hours?", on_event_id=cursors.append
    ) as stream:
        assert text(stream) == "We open at nine."

    assert len(set(cursors)) == 8
    assert cursors[-1] == chat.status(deployment, token=session.token).last_event_id
    assert server.requests[0].json == {"externalUserId": "u1"}
    assert server.chats == {session.chat_id: ["Opening hours?"]}


def test_a_keyless_client_cannot_mint(chat, server, deployment):
    with pytest.raises(NexusError, match="key"):
        chat.create_session(deployment)
    assert server.requests == []


def test_forwarding_a_use_chat_stream(client, deployment, token):
    message = {"id": "m1", "role": "user", "parts": [{"type": "text", "text": "one two"}]}
    body = {"id": "c1", "trigger": "submit-message", "messages": [message]}

    with client.chat.stream_raw(deployment, body, token=token) as raw:
        assert (raw.status_code, raw.is_ui_message_stream) == (200, True)
        assert raw.headers["x-vercel-ai-ui-message-stream"] == "v1"
        whole = b"".join(raw)
    assert whole.endswith(b"data: [DONE]\n\n")

    with client.chat.resume_raw(deployment, token=token) as raw:
        assert b"".join(raw) == whole

    turn = client.chat.status(deployment, token=token).turn_id
    with client.chat.resume_raw(deployment, token=token, last_event_id=f"{turn}:3") as raw:
        rest = b"".join(raw)
    assert (b'"one "' in rest, b'"two"' in rest) == (False, True)


@pytest.mark.parametrize(
    ("shape", "ending"),
    [("abort", ["abort", "finish"]), ("error", ["data-nexus-error", "error"])],
)
def test_only_the_outcome_says_that_a_turn_was_stopped(
    chat, server, deployment, token, shape, ending
):
    server.reply("one two three", hold_after=3, stop_delay=0.02, stop_shape=shape)
    with chat.stream(deployment, token=token, content="Count") as stream:
        stop = chat.stop(deployment, token=token)
        while (status := chat.status(deployment, token=token)).running:
            time.sleep(0.01)

        assert (stop.accepted, stop.turn_id, status.outcome) == (True, status.turn_id, "stopped")
        assert [chunk.type for chunk in stream][-2:] == ending
        assert stream.final_message().text == "one "


def test_an_error_that_was_no_stop_raises(chat, server, deployment, token):
    server.reply([{"type": "start"}, {"type": "error", "errorText": "The model is down"}])
    with (
        chat.stream(deployment, token=token, content="Hi") as stream,
        pytest.raises(NexusJobError, match="The model is down"),
    ):
        stream.final_message()


def test_stop_reports_acceptance_and_not_effect(chat, server, deployment, token):
    server.reply("one two three", hold_after=3, stop_delay=600)
    with chat.stream(deployment, token=token, content="Count"):
        assert chat.stop(deployment, token=token).accepted
        assert chat.status(deployment, token=token).running


def test_a_conversations_stop_waits_for_the_effect(client, server, deployment):
    server.reply("one two three", hold_after=3, stop_delay=0.05)
    conversation = client.chat.conversation(deployment)
    with conversation.stream("Count"):
        assert conversation.stop().outcome == "stopped"


def test_the_kept_cursor_joins_the_halves_and_the_servers_does_not(chat, server, deployment, token):
    server.reply("one two three")
    with chat.stream(deployment, token=token, content="Count") as stream:
        first_half = text(islice(stream, 3))
    kept = stream.last_event_id
    recorded = chat.status(deployment, token=token).last_event_id

    def resumed(cursor):
        with chat.resume(deployment, token=token, last_event_id=cursor) as stream:
            return text(stream)

    assert (first_half, resumed(kept)) == ("one ", "two three")
    assert resumed(None) == "one two three"
    assert resumed(recorded) == ""


def test_each_open_block_is_reopened_without_moving_the_cursor(chat, server, deployment, token):
    openers = [{"type": "text-start", "id": "t"}, {"type": "reasoning-start", "id": "r"}]
    server.reply([*openers, {"type": "text-delta", "id": "t", "delta": "Hi"}, {"type": "finish"}])
    with chat.stream(deployment, token=token, content="Hi") as stream:
        list(islice(stream, 2))
    cursor, seen = stream.last_event_id, []

    with chat.resume(
        deployment, token=token, last_event_id=cursor, on_event_id=seen.append
    ) as rest:
        assert [chunk.to_dict() for chunk in islice(rest, 2)] == openers
        assert (rest.last_event_id, seen) == (cursor, [])
        assert text(rest) == "Hi"
    assert [event_id.rpartition(":")[2] for event_id in seen] == ["3", "4"]


@pytest.mark.parametrize("frames", range(1, 8))
def test_a_dropped_connection_is_resumed_unnoticed(chat, server, deployment, token, frames):
    def chunks(**script):
        server.reply("one two three", **script)
        with chat.stream(deployment, token=token, content="Count") as stream:
            return [chunk.to_dict() for chunk in stream]

    assert chunks(drop_after=frames) == chunks()
    assert list(server.chats.values()) == [["Count", "Count"]]


def test_a_request_has_one_credential(connect, server, deployment):
    client = connect(
        server.url, api_key=server.api_key, default_headers={"API-Key": server.api_key}
    )
    token = client.chat.create_session(deployment).token
    with client.chat.stream(deployment, token=token, content="Hi") as stream:
        stream.final_message()
    client.chat.status(deployment, token=token)

    credentials = [
        one.headers.keys() & {"api-key", "x-chat-session-token"} for one in server.requests
    ]
    assert credentials == [{"api-key"}, {"x-chat-session-token"}, {"x-chat-session-token"}]


def test_a_reserved_chat_id_exists_only_after_its_first_message(client, deployment):
    session = client.chat.create_session(deployment)
    with pytest.raises(NexusNotFoundError, match="Chat not found"):
        client.chat.create_session(deployment, chat_id=session.chat_id)

    with client.chat.stream(deployment, token=session.token, content="Hi") as stream:
        stream.final_message()
    assert (
        client.chat.create_session(deployment, chat_id=session.chat_id).chat_id == session.chat_id
    )


def test_a_refused_token_is_never_retried(chat, server, deployment, token):
    server.expire_tokens()
    server.requests.clear()
    with pytest.raises(NexusAuthenticationError):
        chat.stream(deployment, token=token, content="Hi")
    assert len(server.requests) == 1

    fresh = chat.refresh(deployment, token=token).token
    assert chat.status(deployment, token=fresh).running is False


@pytest.mark.parametrize("refreshable", [True, False])
def test_a_conversation_keeps_its_chat_through_expiry(client, server, deployment, refreshable):
    conversation = client.chat.conversation(deployment)
    conversation.send("one")
    server.expire_tokens(refreshable=refreshable)

    assert conversation.send("two").text == "two"
    assert list(server.chats.values()) == [["one", "two"]]


def test_attaching_a_file(chat, server, deployment, token):
    uploaded = chat.upload_attachments(deployment, token=token, files=[("notes.txt", b"nine")])
    ids = [attachment.id for attachment in uploaded.attachments]
    with chat.stream(deployment, token=token, content="Read it", knowledge_ids=ids) as stream:
        stream.final_message()

    (sent,) = server.requests[-1].json["knowledgeIds"]
    assert server.attachments[sent].content == b"nine"
