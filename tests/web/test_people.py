"""A person takes a chat over in the inbox, approves the agent's drafts, or closes the chat."""

import http.server
import threading

import pytest

from nexus import NexusClient
from tests.web.fixtures import everywhere, on
from tests.web.sites import serving
from tests.web.visitor import chunks, first_words, outcome, refusal, sent, text_of, types_of

TRANSCRIPT = "GET /conversations/{id}/messages"
DETAIL = "GET /conversations/{id}"


@pytest.fixture(autouse=True)
def poll_every_time(monkeypatch):
    monkeypatch.setattr("nexus.web._turn.inbox.POLL_SECONDS", 0)


@pytest.fixture
def chat_id(ada, server):
    """The conversation of a chat that has had one ordinary turn."""
    ada.ask("Hi", id="m1")
    return next(iter(server.chats))


def reads(server):
    return [request for request in server.requests if request.path.startswith("/conversations/")]


@everywhere
def test_a_persons_reply_is_appended_once_and_stays(ada, server, support, chat_id, mount):
    support.add_comment(chat_id, content="An internal note")
    for text in "Sam here", "Sam here":
        support.send_agent_message(chat_id, content=text)
    history = ada.messages()

    assert ada.texts() == ["Hi", "Hi", "Sam here", "Sam here"]
    assert (history[2]["role"], history[2]["metadata"]) == ("assistant", {"author": "human"})
    assert text_of(chunks(ada.send("Hi", id="m1"))) == "Hi"  # still a duplicate of the last turn
    mount(inbox=False)
    assert ada.messages() == history
    assert ada.rate(history[2]["id"], "up").status_code == 204


def test_workers_that_poll_together_append_a_reply_once(
    site, routes, visit, support, chat_id, pool
):
    site.install(*(routes(path=f"/w{number}") for number in range(4)))
    support.send_agent_message(chat_id, content="Sam here")
    tabs = [visit("ada") for _ in range(4)]

    seen = pool.map(lambda number: tabs[number].texts(path=f"/w{number}"), range(4))
    assert list(seen) == [["Hi", "Hi", "Sam here"]] * 4


def test_an_edit_drops_later_replies_for_good(ada, support, chat_id):
    support.send_agent_message(chat_id, content="Dropped")
    assert ada.texts()[-1] == "Dropped"
    ada.ask("Hello", id="m1")
    support.send_agent_message(chat_id, content="Kept")

    assert ada.texts() == ["Hello", "Hello", "Kept"]


def test_a_reply_waits_for_the_open_turn(ada, server, support, chat_id):
    server.reply("one two", hold_after=3)
    stream = chunks(ada.send("More"))
    first_words(stream)
    support.send_agent_message(chat_id, content="Sam here")
    assert ada.texts() == ["Hi", "Hi", "More"]

    server.release()
    list(stream)
    assert ada.texts() == ["Hi", "Hi", "More", "one two", "Sam here"]


@on("flask", "asgi", "starlette")
@pytest.mark.parametrize("form", ["finish", "done", "empty"])
def test_a_silent_turn_is_handed_off(ada, server, support, chat_id, finished, form, caplog):
    server.imitate(silent_turn=form)
    support.update_statuses(chat_id, response_handling="MANUAL")
    server.requests.clear()
    stream = list(chunks(ada.send("A person, please", id="m2")))

    assert types_of(stream) == ["start", "message-metadata", "finish"]
    assert (stream[1], finished[1].outcome) == (outcome("handed_off"), "handed_off")
    assert len(reads(server)) == 1
    assert list(chunks(ada.send("A person, please", id="m2"))) == stream
    assert ada.messages()[3]["metadata"] == {"outcome": "handed_off"}
    assert [record for record in caplog.records if record.name == "nexus"] == []

    support.update_statuses(chat_id, response_handling="AUTO")
    assert ada.ask("Thanks") == "Thanks"
    assert server.chats == {chat_id: ["Hi", "A person, please", "Thanks"]}


def test_an_empty_text_is_no_content(ada, server, chat_id):
    server.respond(DETAIL, {"responseHandling": "MANUAL"})
    empty = {"type": "text-delta", "id": "t", "delta": "", "providerMetadata": {}}
    server.reply([{"type": "text-start", "id": "t"}, empty, {"type": "finish"}])

    assert outcome("handed_off") in chunks(ada.send("Anyone?"))


def test_a_silent_turn_that_was_not_stored_is_handed_off_by_the_next_request(
    ada, server, support, chat_id, skip_ahead
):
    server.imitate(silent_turn="empty")
    support.update_statuses(chat_id, response_handling="MANUAL")
    server.fail(DETAIL, 500)
    assert outcome("failed") in chunks(ada.send("Anyone?"))
    skip_ahead(5)

    assert ada.messages()[3]["metadata"] == {"outcome": "handed_off"}


class NoStream(http.server.BaseHTTPRequestHandler):
    """A Nexus that takes a message for a person with a bare 204."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"success": true, "data": {"responseHandling": "MANUAL"}}')

    def log_message(self, *arguments):
        pass


def test_a_message_that_gets_no_stream_at_all_is_handed_off(ada, site, client, mount):
    nexus = http.server.ThreadingHTTPServer(("127.0.0.1", 0), NoStream)
    with serving(nexus) as url, site.connect("nxs_test_key", url) as silent:
        mount(client=lambda request: silent if "X-Silent" in request.headers else client)
        ada.ask("Hi")
        assert outcome("handed_off") in list(chunks(ada.send("Anyone?", headers={"X-Silent": "1"})))

    assert ada.texts() == ["Hi", "Hi", "Anyone?", ""]


def test_an_empty_answer_of_the_agents_own_is_completed(ada, server):
    server.reply([{"type": "start"}, {"type": "finish"}])

    assert outcome("completed") in chunks(ada.send("Hi"))


@pytest.mark.parametrize("polls", [True, False], ids=["polled", "seen at the end"])
def test_approved_drafts_show_and_our_own_answers_never_twice(
    ada, server, support, chat_id, mount, polls
):
    mount(before_turn=lambda request, turn: f"[pro] {turn.text}\n")
    expected = ["Hi", "Hi"]
    for mode in "ON_APPROVAL", "AUTO", "AUTO", "ON_APPROVAL", "ON_APPROVAL", "AUTO":
        support.update_statuses(chat_id, response_handling=mode)
        expected += ["Yes", ada.ask("Yes")]
        if mode == "ON_APPROVAL":
            server.approve(chat_id, "Hi")
            expected += ["Hi"] * polls
        if polls:
            assert ada.texts() == expected

    assert ada.texts() == expected + ["Hi"] * 3 * (not polls)
    assert "author" not in str(ada.messages())


def test_the_answer_to_the_apps_own_message_is_no_draft(ada, server, support, chat_id):
    support.update_statuses(chat_id, response_handling="ON_APPROVAL")
    ada.ask("Please")
    server.approve(chat_id, "Approved")
    support.update_statuses(chat_id, response_handling="AUTO")
    ada.ask("Ours")
    with NexusClient(server.api_key, server.url) as client:
        client.chat.conversation(server.deployment_id, chat_id=chat_id).send("The app's")

    assert ada.texts() == ["Hi", "Hi", "Please", "", "Ours", "Ours", "Approved"]


def test_a_draft_shows_although_the_mode_could_not_be_read(ada, server, support, chat_id):
    support.update_statuses(chat_id, response_handling="ON_APPROVAL")
    server.fail(DETAIL, 503)
    assert outcome("completed") in chunks(ada.send("Please"))
    server.approve(chat_id, "Approved")

    assert ada.texts() == ["Hi", "Hi", "Please", "", "Approved"]


def test_our_answer_at_the_top_of_a_page_is_no_draft(ada, server, support, chat_id):
    ada.ask("More")
    support.update_statuses(chat_id, response_handling="MANUAL")
    ada.ask("A person, please")
    history = ada.messages()
    page = [message.to_dict() for message in support.get_messages(chat_id).messages][1:]
    page[-1]["content"] += " (as Nexus has rewritten it)"
    server.respond(TRANSCRIPT, {"messages": page, "hasMore": True, "nextBefore": "older"})

    assert ada.messages() == history


def test_only_what_the_visitor_may_see_is_shown(ada, server, chat_id):
    reply = {"senderType": "HUMAN_AGENT", "type": "REPLY", "customerVisible": True}
    file = {"id": "f", "name": "a.pdf", "url": "https://files.example/a", "contentType": None}
    entries = [
        {**reply, "id": "a", "content": "A note", "type": "INTERNAL"},
        {**reply, "id": "t", "content": "A tool's result", "type": "TOOL_RESULT"},
        {**reply, "id": "b", "content": "Unsent", "customerVisible": False},
        {**reply, "id": "c", "content": "Assigned to Sam", "senderType": "SYSTEM"},
        {**reply, "id": "d", "content": None, "files": [{**file, "url": "javascript:0"}]},
        {**reply, "id": "e", "content": None, "files": [file]},
        "nonsense",
    ]
    server.respond(TRANSCRIPT, {"messages": entries, "hasMore": False}, {"messages": 7}, None)

    for _ in range(3):
        [shown] = ada.messages()[2:]
        assert [(part["filename"], part["url"]) for part in shown["parts"]] == [
            ("a.pdf", file["url"])
        ]


def test_a_backlog_is_read_whole_and_then_one_request_is_enough(ada, server, support, chat_id):
    texts = [f"Reply {number}" for number in range(60)]
    for text in texts:
        support.send_agent_message(chat_id, content=text)
    assert ada.texts()[2:] == texts

    support.send_agent_message(chat_id, content="One more")
    server.requests.clear()
    assert ada.texts()[2:] == [*texts, "One more"]
    assert len(server.requests) == 1


def test_a_worker_asks_about_a_chat_only_now_and_then(ada, server, chat_id, monkeypatch):
    monkeypatch.setattr("nexus.web._turn.inbox.POLL_SECONDS", 600)
    for _ in range(3):
        ada.messages()
    ada.ask("More")
    ada.messages()

    assert len(reads(server)) == 1


def test_a_poll_starts_no_second_read_beside_a_slow_one(ada, server, chat_id, monkeypatch):
    monkeypatch.setattr("nexus.web._turn.inbox.INBOX_TIMEOUT", 0.05)
    reached, done = threading.Event(), threading.Event()
    server.respond(TRANSCRIPT, lambda request: reached.set() or done.wait(60))
    ada.messages()
    assert reached.wait(30)
    ada.messages()

    assert len(reads(server)) == 1
    done.set()


def test_what_is_stored_is_served_if_nexus_fails_or_is_slow(ada, server, chat_id, monkeypatch):
    for status in 429, 503:
        server.fail(TRANSCRIPT, status)
        assert ada.texts() == ["Hi", "Hi"]
    assert len(reads(server)) == 2

    monkeypatch.setattr("nexus.web._turn.inbox.INBOX_TIMEOUT", 0.05)
    monkeypatch.setattr("nexus.web._turn.agent.INBOX_TIMEOUT", 0.05)
    done = threading.Event()
    for route in TRANSCRIPT, DETAIL:
        server.respond(route, lambda request: done.wait(60))
    server.reply([{"type": "finish"}])
    assert ada.texts() == ["Hi", "Hi"]
    assert outcome("completed") in chunks(ada.send("More"))
    done.set()


@everywhere
def test_an_unchanged_history_is_a_304(ada, support, chat_id):
    def poll(tag=None):
        return ada.call("GET", "/api/chat/c1/messages", headers={"If-None-Match": tag})

    first = poll()
    tag = first.headers["ETag"]
    for response in poll(tag), poll(f'"other", W/{tag.removeprefix("W/")}'):
        assert (response.status_code, response.content) == (304, b"")
        assert response.headers["Cache-Control"] == first.headers["Cache-Control"]
    assert first.headers["Cache-Control"] == "private, no-cache"
    support.send_agent_message(chat_id, content="Sam here")
    assert poll(tag).status_code == 200


def test_a_key_that_may_not_read_conversations_gets_one_warning(ada, server, chat_id, caplog):
    for route in TRANSCRIPT, DETAIL:
        server.fail(route, 403, times=100)
    server.reply([{"type": "finish"}])
    for _ in range(2):
        assert ada.texts() == ["Hi", "Hi"]
    assert outcome("completed") in chunks(ada.send("More"))

    [warning] = [record.message for record in caplog.records if record.name == "nexus"]
    assert "conversations:read" in warning
    assert len(sent(server, "/messages")) == 1


def test_without_the_inbox_no_conversation_is_read(ada, server, mount, chat_id):
    mount(inbox=False)
    server.reply([{"type": "finish"}])
    ada.ask("More")
    server.fail("POST /deployments/{id}/chat", 409)
    assert refusal(ada.send("Again"))[0] == 502
    ada.messages()

    assert reads(server) == []


@pytest.mark.parametrize("status", [400, 401, 404])
def test_after_a_chat_is_closed_the_next_message_starts_a_new_one(
    ada, server, support, chat_id, status, caplog
):
    server.imitate(closed_status=status)
    support.send_agent_message(chat_id, content="Goodbye")
    support.close(chat_id)

    assert ada.ask("Again") == "Again"
    assert list(server.chats.values()) == [["Hi"], ["Again"]]
    assert f"{chat_id} is gone" in caplog.text
    assert ada.texts() == ["Hi", "Hi", "Again", "Again", "Goodbye"]
    server.requests.clear()
    ada.messages()
    assert [chat_id in request.path for request in reads(server)] == [False]


def test_a_chat_that_is_closed_with_a_turn_open_is_not_locked(
    ada, server, support, chat_id, skip_ahead
):
    server.reply("one two", drop_after=3)
    server.fail("GET /deployments/{id}/chat/stream", 500)
    ada.ask("Cut")
    server.imitate(closed_status=410)
    support.close(chat_id)
    skip_ahead(5)

    assert ada.ask("Again") == "Again"
