"""The chat protocol: tokens, bodies, turns, resume, stop and attachments."""

import hmac
import time
from itertools import islice

import pytest
import requests

DONE = (None, "[DONE]")
NOT_VALID = (401, "Chat session is not valid.")


def kinds(events):
    return [data["type"] for _, data in events if isinstance(data, dict)]


def text(events):
    return "".join(data.get("delta", "") for _, data in events if isinstance(data, dict))


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""
    real, offsets = time.monotonic, []
    monkeypatch.setattr(time, "monotonic", lambda: real() + sum(offsets))
    return offsets.append


def test_text_becomes_numbered_frames_with_a_delta_for_each_word(server, visitor):
    server.reply("We open at nine.")
    *frames, last = visitor.say()
    turn = visitor("GET /chat/status")["turnId"]
    assert last == DONE
    assert [event_id for event_id, _ in frames] == [f"{turn}:{n}" for n in range(1, 9)]
    assert kinds(frames) == ["start", "text-start", *["text-delta"] * 4, "text-end", "finish"]
    assert frames[0][1] == {"type": "start"}
    assert frames[-1][1] == {"type": "finish", "finishReason": "stop"}
    assert visitor("GET /chat/status") == {
        "turnId": turn,
        "running": False,
        "outcome": "completed",
        "lastEventId": f"{turn}:8",
        "frameCount": 8,
    }


@pytest.mark.parametrize(
    "answer", ["", " ", "  a\n\n b\t", "✅ \u2028 é", "half \ud83d"], ids=range(5)
)
def test_text_arrives_unchanged(server, visitor, answer):
    server.reply(answer)
    assert text(visitor.say()) == answer


def test_replies_are_used_in_order_and_then_the_agent_echoes(server, visitor):
    server.reply("first")
    server.reply("second")
    assert [text(visitor.say(word)) for word in "abc"] == ["first", "second", "c"]
    assert server.chats == {visitor.chat_id: ["a", "b", "c"]}


def test_chunks_go_as_given_and_an_error_fails_the_turn(server, visitor):
    chunks = [{"type": "novel", "extra": [None]}, {"type": "error", "errorText": "Down"}]
    server.reply(chunks)
    assert [data for _, data in visitor.say()] == [*chunks, "[DONE]"]
    assert visitor("GET /chat/status")["outcome"] == "failed"


def test_content_wins_over_the_last_user_message(server, visitor):
    parts = [{"type": "text", "text": "a"}, {"type": "file"}, {"type": "text", "text": "b"}]
    messages = [
        {"role": "user", "parts": [{"type": "text", "text": "old" * 50_000}]},
        {"role": "user", "parts": parts},
        {"role": "assistant", "parts": [{"type": "text", "text": "answer"}]},
    ]
    body = {"id": "x", "trigger": "submit-message", "messages": messages}
    assert text(visitor.events("POST /chat", body)) == "ab"
    assert text(visitor.events("POST /chat", body | {"content": "c" * 100_000})) == "c" * 100_000


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "no text"),
        ({"content": " "}, "no text"),
        ({"messages": [{"role": "user", "parts": [{"type": "file"}]}]}, "no text"),
        ({"messages": ["Hi"]}, "body.messages[0]"),
        ({"content": "x" * 100_001}, "100000"),
        ({"content": "Hi", "chatId": "c1"}, "chatId"),
    ],
)
def test_a_bad_message_starts_nothing(server, visitor, body, cause):
    server.reply("kept")
    status, message = visitor.refused("POST /chat", body)
    assert status == 400
    assert cause in message
    assert server.chats == {}
    assert text(visitor.say()) == "kept"


@pytest.mark.parametrize("route", ["GET /chat/status", "POST /chat-session/refresh"])
def test_every_wrong_token_gets_the_same_response(api, server, visit, visitor, route):
    other = visit(api("POST /deployments", {"name": "Other", "type": "API"})["id"])
    for headers in [
        {"x-chat-session-token": "forged"},
        {"x-chat-session-token": None},
        other.headers,
        api.headers,
    ]:
        assert visitor.refused(route, headers=headers) == NOT_VALID
    assert visitor.send(route).ok


def test_a_token_is_no_api_key(api, visitor):
    assert api.refused("GET /agents", headers=visitor.headers | {"api-key": None})[0] == 401


def test_a_token_lasts_900_seconds_and_its_session_twelve_hours(visitor, wait):
    wait(800)
    assert visitor.send("GET /chat/status").ok
    wait(100)
    assert visitor.refused("GET /chat/status") == NOT_VALID
    wait(11 * 3600)
    visitor.headers["x-chat-session-token"] = visitor("POST /chat-session/refresh")["token"]
    wait(3600)
    assert visitor.refused("POST /chat-session/refresh") == NOT_VALID


def test_an_expired_token_refreshes_once_into_the_same_chat(server, visitor):
    server.expire_tokens()
    assert visitor.refused("POST /chat", {"content": "Hi"}) == NOT_VALID
    successor = visitor("POST /chat-session/refresh")
    assert (successor["chatId"], successor["expiresInSeconds"]) == (visitor.chat_id, 900)
    assert visitor.refused("POST /chat-session/refresh") == NOT_VALID
    visitor.headers["x-chat-session-token"] = successor["token"]
    assert text(visitor.say("again")) == "again"
    server.expire_tokens(refreshable=False)
    assert visitor.refused("POST /chat-session/refresh") == NOT_VALID


def test_a_chat_can_be_named_once_it_has_a_message(api, server, visit, visitor):
    mint, body = (
        f"POST /deployments/{server.deployment_id}/chat-session",
        {"chatId": visitor.chat_id},
    )
    assert api.refused(mint, body) == (404, "Chat not found")
    list(visitor.say("one"))
    list(visit(**body).say("two"))
    assert server.chats == {visitor.chat_id: ["one", "two"]}
    other = api("POST /deployments", {"name": "Other", "type": "API"})["id"]
    assert api.refused(f"POST /deployments/{other}/chat-session", body)[0] == 404


def test_only_some_channels_chat(api):
    slack = api("POST /deployments", {"name": "Slack", "type": "SLACK"})["id"]
    assert api.refused(f"POST /deployments/{slack}/chat-session", {})[0] == 403


def test_an_inactive_deployment_has_no_new_chats(api, server):
    api(f"PATCH /deployments/{server.deployment_id}", {"isActive": False})
    assert api.refused(f"POST /deployments/{server.deployment_id}/chat-session", {})[0] == 403


def test_a_user_id_counts_only_when_it_is_signed(server, visit):
    signature = hmac.new(server.identity_secret.encode(), b"u1", "sha256").hexdigest()
    list(visit(externalUserId="u1", identityHash=signature).say())
    list(visit(externalUserId="u2", identityHash=signature).say())
    list(visit(externalUserId="u1").say())
    assert list(server.chat_users.values()) == ["u1", None, None]


def test_a_chat_with_no_turn_has_nothing_to_show(server, visit, visitor):
    server.reply("someone else's", hold_after=1)
    next(visit().say())
    assert list(visitor.resume()) == [DONE]
    assert visitor("POST /chat/stop", {}) == {"accepted": False, "turnId": None}
    nothing = dict.fromkeys(["turnId", "outcome", "lastEventId"])
    assert visitor("GET /chat/status") == nothing | {"running": False, "frameCount": 0}


def test_resume_is_exclusive_and_reopens_each_open_block(server, visitor):
    thought, words = {"type": "reasoning-start", "id": "r"}, {"type": "text-start", "id": "t"}
    tool = {"type": "tool-input-start", "toolCallId": "c", "toolName": "search"}
    called = tool | {"type": "tool-input-available", "input": {}}
    ends = [{"type": "reasoning-end", "id": "r"}, {"type": "text-end", "id": "t"}]
    server.reply([thought, words, tool, called, *ends])
    whole = list(visitor.say())
    still_open = [
        [thought],
        [thought, words],
        [thought, words, tool],
        [thought, words],
        [words],
        [],
    ]
    for index, openers in enumerate(still_open):
        expected = [(None, opener) for opener in openers] + whole[index + 1 :]
        assert list(visitor.resume(whole[index][0])) == expected
    assert list(visitor.resume()) == whole


def test_a_cursor_of_an_older_turn_replays_the_newest(visitor):
    older = list(visitor.say("one"))
    newest = list(visitor.say("two"))
    assert list(visitor.resume(older[2][0])) == newest


@pytest.mark.parametrize("frames", [0, 3, 6])
def test_only_the_first_connection_is_dropped(server, visitor, frames):
    server.reply("one two", drop_after=frames)
    events = visitor.say()
    received = list(islice(events, frames))
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        next(events)
    whole = list(visitor.resume())
    assert (whole[:frames], whole[-1], text(whole)) == (received, DONE, "one two")


def test_a_held_turn_outlives_its_reader(server, visitor, eventually):
    server.reply("one two", hold_after=3)
    events = visitor.say()
    assert text(islice(events, 3)) == "one "
    assert server.open_streams == 1
    events.close()
    eventually(lambda: server.open_streams == 0)
    status = visitor("GET /chat/status")
    assert (status["running"], status["outcome"], status["frameCount"]) == (True, None, 3)
    rest = visitor.resume(status["lastEventId"])
    server.release()
    assert text(rest) == "two"


def test_release_covers_started_turns_and_spares_queued_ones(server, visitor):
    server.reply("one two", delay=0.01, hold_after=5)
    server.reply("three", hold_after=0)
    events = visitor.say()
    server.release()
    assert text(events) == "one two"
    visitor.say()
    assert visitor("GET /chat/status")["frameCount"] == 0


def test_frames_keep_their_delay(server, visitor):
    server.reply("one", delay=0.02)
    started = time.monotonic()
    assert len(kinds(visitor.say())) == 5
    assert time.monotonic() - started >= 0.09


@pytest.mark.parametrize(
    ("shape", "ending"),
    [("abort", ["abort", "finish"]), ("error", ["data-nexus-error", "error"])],
)
def test_a_stop_ends_even_a_held_turn(server, visitor, shape, ending):
    server.reply("one two", hold_after=3, stop_delay=0.01, stop_shape=shape)
    events = visitor.say()
    turn = visitor("GET /chat/status")["turnId"]
    assert visitor("POST /chat/stop", {"turnId": "another"})["accepted"] is False
    assert visitor("POST /chat/stop", {"turnId": turn}) == {"accepted": True, "turnId": turn}
    whole = list(events)
    assert (kinds(whole[3:]), whole[-1]) == (ending, DONE)
    server.release()
    assert list(visitor.resume()) == whole
    assert visitor("GET /chat/status")["outcome"] == "stopped"
    assert visitor("POST /chat/stop", {})["accepted"] is False


def test_a_stop_is_accepted_before_it_lands(server, visitor):
    server.reply("one two", hold_after=3, stop_delay=600)
    visitor.say()
    assert visitor("POST /chat/stop", {})["accepted"] is True
    assert visitor("GET /chat/status")["running"] is True


def test_an_accepted_stop_lands_even_if_the_turn_could_finish_first(server, visitor):
    server.reply("one two", hold_after=3, stop_delay=0.1)
    events = visitor.say()
    visitor("POST /chat/stop", {})
    server.release()
    visitor("POST /chat/stop", {})
    assert kinds(list(events)[3:]) == ["abort", "finish"]
    assert visitor("GET /chat/status")["outcome"] == "stopped"


def test_attachments_are_stored_or_refused_one_by_one(server, visitor):
    content = b"\r\n--\x00" * 500_000
    files = [("files", ("café.pdf", content, "application/pdf")), ("files", ("setup.EXE", b"MZ"))]
    answer = visitor("POST /chat/attachments", files=files)
    stored, refused = answer["attachments"]
    assert answer["summary"] == {"total": 2, "succeeded": 1, "failed": 1}
    assert (refused["status"], "id" in refused) == ("ERROR", False)
    assert list(server.attachments) == [stored["id"]]
    kept = server.attachments[stored["id"]]
    assert (kept.name, kept.content_type, kept.content) == ("café.pdf", "application/pdf", content)


def test_an_upload_of_no_files_stores_nothing(visitor):
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    answer = visitor("POST /chat/attachments", data=b"--b--\r\n", headers=headers)
    assert answer == {"attachments": [], "summary": {"total": 0, "succeeded": 0, "failed": 0}}


def test_over_100_streams_are_open_at_once(server, visit):
    for number in range(110):
        server.reply(f"answer {number}", hold_after=1)
    streams = [visit().say() for _ in range(110)]
    assert [kinds([next(stream)]) for stream in streams] == [["start"]] * 110
    assert server.open_streams == 110
    server.release()
    assert [text(stream) for stream in streams] == [f"answer {n}" for n in range(110)]
