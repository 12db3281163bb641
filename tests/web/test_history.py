"""The list of chats, the messages of one, and how edits and deletion change them."""

from datetime import UTC, datetime, timedelta

from nexus.web import Refusal
from tests.web.fixtures import everywhere
from tests.web.visitor import (
    chunks,
    file_part,
    first_words,
    message,
    refusal,
    sent,
    types_of,
    wait_until,
)

REGENERATE = "regenerate-message"


def test_the_history_has_the_ids_and_parts_of_the_live_stream(ada, server, mount):
    mount(tool_details=True)
    call = {"toolCallId": "t", "toolName": "find", "input": {"q": 1}}
    source = {"type": "source-url", "sourceId": "s", "url": "https://example.com"}
    server.reply(
        [
            {"type": "start-step"},
            {"type": "tool-input-available", **call},
            {"type": "tool-output-available", "toolCallId": "t", "output": [2]},
            {"type": "hologram"},
            {"type": "data-progress", "data": 1, "transient": True},
            {"type": "finish-step"},
            {"type": "start-step"},
            source,
            {"type": "text-start", "id": "a"},
            {"type": "text-delta", "id": "a", "delta": "data: one\n\n"},
            {"type": "text-delta", "id": "a", "delta": "data: \0✅"},
            {"type": "text-end", "id": "a"},
            {"type": "finish", "finishReason": "stop"},
        ]
    )
    start, *_ = chunks(ada.send("Hi\0😀", id="m1"))

    assert ada.messages() == [
        message("Hi\0😀", id="m1"),
        {
            "id": start["messageId"],
            "role": "assistant",
            "metadata": {"outcome": "completed"},
            "parts": [
                {"type": "step-start"},
                {"type": "tool-find", **call, "state": "output-available", "output": [2]},
                {"type": "step-start"},
                source,
                {"type": "text", "text": "data: one\n\ndata: \0✅", "state": "done"},
            ],
        },
    ]
    assert ada.messages("unknown") == []


def test_the_history_keeps_the_pages_own_data_and_metadata(ada, server):
    quote = {
        "type": "data-" + "quote" * 10,
        "data": {"é\0": ['"@1:2"', "😀\ud800" * 30, 1.5, None]},
    }
    posted = {**message(quote, "Explain", id="m1"), "metadata": {"sentAt": "09:00"}}
    retried = {**posted, "metadata": {"sentAt": "09:01"}}
    for each in posted, retried:
        list(chunks(ada.call("POST", "/api/chat", json={"id": "c1", "messages": [each]})))

    assert ada.messages()[::2] == [posted]
    assert [request.json for request in sent(server, "/chat")] == [{"content": "Explain"}]


def test_an_attachment_is_stored_without_its_content(ada, server, rows):
    file = file_part("a.txt", b"the content of the file")
    ada.ask(file, "Read", id="m1")

    question = ada.messages()[0]
    assert question["parts"][0] == {**file, "url": ""}
    assert file["url"][-20:] not in str(rows())
    assert "the content" not in str(rows())

    ada.ask(*question["parts"], id="m1")  # a duplicate
    ada.ask(*question["parts"], id="m1", trigger=REGENERATE)
    ada.ask(*question["parts"], id="m2")
    assert [message["parts"] for message in ada.messages()[::2]] == [
        question["parts"],
        question["parts"][1:],
    ]
    assert (len(sent(server, "/chat")), len(server.attachments)) == (3, 1)


@everywhere
def test_chats_are_listed_newest_first_in_pages(ada, monkeypatch):
    monkeypatch.setattr("nexus.web._routes.routes._PAGE_SIZE", 2)
    assert ada.chats() == {"chats": [], "next": None}
    for chat in "abcda":
        ada.ask(f" About {chat} " + "x" * 100, chat=chat)

    first = ada.chats()
    ada.ask("A new chat moves no other to the next page", chat="e")
    second = ada.chats(cursor=first["next"])
    assert [chat["id"] for chat in first["chats"] + second["chats"]] == list("adcb")
    assert second["next"] is None
    assert first["chats"][0]["title"] == "About a " + "x" * 72
    updated = datetime.fromisoformat(first["chats"][0]["updatedAt"])
    assert timedelta(0) < datetime.now(UTC) - updated < timedelta(minutes=2)
    assert refusal(ada.call("GET", "/api/chat?cursor=nonsense"))[0] == 400


def test_chats_that_were_updated_at_the_same_time_are_all_listed(ada, monkeypatch):
    monkeypatch.setattr("nexus.web._routes.routes._PAGE_SIZE", 1)
    monkeypatch.setattr("nexus.web._turn.states.now", lambda: 1)
    for chat in "abc":
        ada.ask("Hi", chat=chat)

    pages = [ada.chats()]
    while pages[-1]["next"]:
        pages.append(ada.chats(cursor=pages[-1]["next"]))
    assert sorted(page["chats"][0]["id"] for page in pages) == list("abc")


def test_an_edit_or_a_regeneration_drops_what_followed(ada, server):
    for text in "one", "two", "three":
        ada.ask(text, id=text)
    server.reply("again")
    ada.ask("two", id="two", trigger=REGENERATE)
    assert ada.texts() == ["one", "one", "two", "again"]

    ada.ask("uno", id="one")
    assert ada.texts() == ["uno", "uno"]
    assert ada.chats()["chats"][0]["title"] == "uno"
    assert list(server.chats.values()) == [["one", "two", "three", "two", "uno"]]


def test_another_file_under_the_same_name_is_an_edit(ada, server):
    for content in b"a", b"a", b"b":
        ada.ask(file_part("a.txt", content), "Read", id="m1")

    assert [file.content for file in server.attachments.values()] == [b"a", b"b"]
    assert len(ada.messages()) == 2


def test_a_refused_edit_drops_nothing(ada, server, mount, pause, pool):
    for text in "one", "two":
        ada.ask(text, id=text)
    before = ada.messages(), ada.chats(), list(chunks(ada.replay()))
    server.fail("POST /deployments/{id}/chat", 400)
    assert ada.send("uno", id="one").status_code == 400
    assert ada.send("uno", id=before[0][1]["id"]).status_code == 400

    mount(before_turn=pause)
    edit = pool.submit(ada.send, "uno", id="one")
    assert pause.reached.wait(30)
    assert ada.texts() == ["uno"]
    pause.refusal = Refusal(429, "No more today.")
    pause.resume.set()
    assert edit.result().status_code == 429
    assert (ada.messages(), ada.chats(), list(chunks(ada.replay()))) == before


def test_a_deleted_chat_is_gone_and_its_id_starts_afresh(ada, server, rows):
    ada.ask("private", id="m1")
    ada.ask("kept", chat="c2")

    assert [ada.delete().status_code for _ in range(2)] == [204, 204]
    assert (ada.messages(), ada.replay().status_code) == ([], 204)
    assert [chat["id"] for chat in ada.chats()["chats"]] == ["c2"]
    assert "private" not in str(rows())
    ada.ask("private", id="m1")
    assert list(server.chats.values()) == [["private"], ["kept"], ["private"]]


def test_deleting_a_chat_stops_its_turn_and_keeps_nothing_of_it(ada, server, mount, rows, finished):
    server.reply("secret words", hold_after=3, stop_delay=0.2)
    stream = chunks(ada.send("private"))
    first_words(stream)
    mount()

    assert ada.delete().status_code == 204
    assert "private" not in str(rows())
    assert (ada.messages(), ada.chats()["chats"], ada.replay().status_code) == ([], [], 204)
    assert ada.ask("afresh") == "afresh"
    assert "abort" in types_of(stream)
    assert ada.texts() == ["afresh", "afresh"]
    wait_until(lambda: len(finished) == 2)
    assert sorted((turn.text, turn.message.text, turn.outcome) for turn in finished) == [
        ("afresh", "afresh", "completed"),
        ("private", "secret ", "stopped"),
    ]


def test_a_chat_is_deleted_even_if_the_first_stop_fails(ada, server):
    server.reply("one two", hold_after=3, stop_delay=0)
    stream = chunks(ada.send("Hi"))
    server.fail("POST /deployments/{id}/chat/stop", 500, times=2)

    assert ada.delete().status_code == 204
    assert "abort" in types_of(stream)
    assert ada.messages() == []


def test_a_chat_can_be_deleted_before_its_message_is_sent(ada, server, mount, pause, pool, rows):
    mount(before_turn=pause)
    response = pool.submit(ada.send, "private")
    assert pause.reached.wait(30)
    mount()

    assert ada.delete().status_code == 204
    pause.resume.set()
    assert "abort" in types_of(chunks(response.result()))
    assert (server.chats, ada.chats()["chats"], rows()) == ({}, [], [])
