"""A conversation keeps its chat, whatever becomes of its token."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus import (
    NexusAuthenticationError,
    NexusConnectionError,
    NexusError,
    NexusNotFoundError,
    NexusServerError,
    NexusTimeoutError,
)
from tests.support.turns import event, sse
from tests.support.wire import FIN, HOLD, ok, refusal

SESSION = ok({"token": "token-1", "chatId": "c1"})


@pytest.fixture
def chat(client, server):
    return client.chat.conversation(server.deployment_id, external_user_id="u1")


def routes(server):
    return [request.path.rpartition("/")[2] for request in server.requests]


def test_turns_share_a_chat_that_can_be_continued_later(chat, client, server):
    assert chat.send("one").text == "one"
    assert "".join(chat.stream("two").text_stream) == "two"
    later = client.chat.conversation(server.deployment_id, chat_id=chat.chat_id)
    assert later.resume().final_message().text == "two"
    later.send("three")
    assert server.chats == {chat.chat_id: ["one", "two", "three"]}


def test_the_answer_is_empty_while_a_person_has_the_chat(chat, client, server):
    chat.send("one")
    for mode in ("MANUAL", "ON_APPROVAL"):
        client.conversations.update_statuses(chat.chat_id, response_handling=mode)
        for form in ("finish", "done", "empty"):
            server.imitate(silent_turn=form)
            assert chat.send("two").parts == []


def test_an_empty_stream_is_a_cut_unless_the_agent_is_known_to_be_silent(api, wire):
    manual = ok({"responseHandling": "MANUAL"})
    for stream, inbox in [
        (sse(), ok({"responseHandling": "AUTO"})),
        (sse(), refusal(403)),
        (sse(end=FIN), manual),
        (sse(b"data: {"), manual),
        (sse(event({"type": "start"})), manual),
    ]:
        wire.script(SESSION, stream, inbox)
        with pytest.raises(NexusConnectionError, match="incomplete"):
            api.chat.conversation("d1").send("Hi")


@pytest.mark.parametrize(
    ("refreshable", "renewal"), [(True, ["refresh"]), (False, ["refresh", "chat-session"])]
)
def test_an_expired_token_is_refreshed_or_else_minted_again(chat, server, refreshable, renewal):
    chat.send("one")
    chat_id = chat.chat_id
    server.expire_tokens(refreshable=refreshable)
    server.requests.clear()
    assert chat.send("two").text == "two"
    assert routes(server) == ["chat", *renewal, "chat"]
    assert server.chats == {chat_id: ["one", "two"]}
    if not refreshable:
        assert server.requests[2].json == {"externalUserId": "u1", "chatId": chat_id}


def test_a_token_may_expire_before_the_first_message(chat, server):
    server.expire_tokens(refreshable=False)
    chat.send("one")
    assert server.chats == {chat.chat_id: ["one"]}


def test_a_token_may_expire_within_a_turn(chat, server):
    server.reply("one two three", drop_after=3)
    stream = chat.stream("Hi")
    server.expire_tokens()
    assert stream.final_message().text == "one two three"
    assert server.chats == {chat.chat_id: ["Hi"]}


def test_a_chat_that_is_gone_is_not_replaced_in_silence(chat, server):
    chat.send("one")
    server.expire_tokens(refreshable=False)
    server.fail("POST /deployments/{id}/chat-session", 404)
    with pytest.raises(NexusNotFoundError):
        chat.send("two")
    assert chat.send("three").text == "three"  # and a failed renewal blocks no later one
    assert server.chats == {chat.chat_id: ["one", "three"]}


@pytest.mark.parametrize(
    ("status", "kind", "posts"), [(401, NexusAuthenticationError, 2), (503, NexusServerError, 1)]
)
def test_only_a_first_401_sends_the_message_again(chat, server, status, kind, posts):
    server.fail("POST /deployments/{id}/chat", status, times=5)
    with pytest.raises(kind):
        chat.send("one")
    assert routes(server).count("chat") == posts


@pytest.mark.parametrize("refreshable", [True, False])
def test_many_callers_renew_the_token_once(chat, server, refreshable):
    chat.send("first")
    server.expire_tokens(refreshable=refreshable)
    texts = [f"message {number}" for number in range(16)]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda text: chat.send(text).text, texts)) == texts
    assert routes(server).count("refresh") == 1
    assert routes(server).count("chat-session") == (1 if refreshable else 2)
    assert sorted(server.chats[chat.chat_id]) == sorted(["first", *texts])


def test_an_attachment_goes_up_whole_with_a_renewed_token(chat, server):
    server.expire_tokens()
    [stored] = chat.upload_attachments([("a.txt", io.BytesIO(b"content"))]).attachments
    assert server.attachments[stored.id].content == b"content"


def test_stop_waits_for_the_outcome(chat, server):
    assert not chat.stop().running
    server.reply("one two three", hold_after=3, stop_delay=0.05)
    with chat.stream("Hi") as stream:
        assert chat.status().running
        status = chat.stop()
        assert (status.running, status.outcome) == (False, "stopped")
        assert stream.final_message().text.strip() == "one"


@pytest.mark.parametrize(
    ("stop", "running", "is_awaited"),
    [
        ({"accepted": True}, {"turnId": "t1"}, True),
        ({"accepted": True, "turnId": "t1"}, {}, True),
        ({"accepted": True, "turnId": "t1"}, {"turnId": "t2"}, False),
        ({"accepted": False, "turnId": None}, {"turnId": "t2"}, False),
    ],
)
def test_stop_waits_unless_another_turn_is_running(api, wire, stop, running, is_awaited):
    wire.script(SESSION, ok(stop), ok({"running": True, **running}), ok({"running": False}))
    assert api.chat.conversation("d1").stop().running is not is_awaited


def test_stop_gives_up_in_time(connect, wire, skip_ahead):
    def on_response(response):
        if response.route.endswith("/status"):
            skip_ahead(100)(response)

    wire.script(SESSION, ok({"accepted": True}), ok({"running": True}))
    chat = connect(wire.url, on_response=on_response).chat.conversation("d1")
    with pytest.raises(ValueError, match="timeout"):
        chat.stop(timeout=float("nan"))
    with pytest.raises(NexusTimeoutError) as caught:
        chat.stop(timeout=100)
    assert caught.value.last.running


@pytest.mark.parametrize(
    "slow",
    [[[HOLD]], [ok({"accepted": True}), [HOLD]], [refusal(429, 3000)], [refusal(401), [HOLD]]],
    ids=["stop", "status", "retry", "new token"],
)
def test_the_timeout_of_stop_covers_every_request_and_wait(connect, wire, slow):
    wire.script(SESSION, *slow)
    client = connect(wire.url, timeout=3600, max_total_retry_wait=3600)  # nothing else ends it
    chat = client.chat.conversation("d1")
    with pytest.raises(NexusTimeoutError) as caught:
        chat.stop(timeout=0.2)
    assert caught.value.timeout == 0.2


def test_history_gives_the_whole_chat_and_renews_the_token_between_pages(api, wire):
    def page(*ids, has_more):
        return ok({"messages": [{"id": id} for id in ids], "hasMore": has_more})

    renewed = ok({"token": "second-token", "chatId": "c1"})
    wire.script(
        SESSION,
        page("3", "4", has_more=True),
        refusal(401),
        renewed,
        page("1", "2", has_more=False),
    )
    history = api.chat.conversation("d1").history(limit=2)
    assert [message.id for message in history] == ["1", "2", "3", "4"]
    assert wire.requests[-1].query == [("before", "3"), ("limit", "2")]
    assert wire.requests[-1].headers["x-chat-session-token"] == "second-token"


def test_drifted_responses_are_named_or_returned(api, wire):
    wire.script(ok({}), SESSION, ok(None))
    with pytest.raises(NexusError, match="no chat token"):
        api.chat.conversation("d1")
    assert api.chat.conversation("d1").stop() is None


def test_a_revoked_key_ends_the_conversation(api, wire):
    wire.script(SESSION, refusal(401))
    with pytest.raises(NexusAuthenticationError):
        api.chat.conversation("d1").send("Hi")
    assert len(wire.requests) == 4
