"""A chat as the inbox and the visitor's history show it."""

import pytest

TOOL_TURN = [
    {"type": "tool-input-available", "toolCallId": "c1", "toolName": "look_up", "input": {}},
    {"type": "tool-output-available", "toolCallId": "c1", "output": {"stock": 2}},
    {"type": "text-start", "id": "t"},
    {"type": "text-delta", "id": "t", "delta": "Two left."},
    {"type": "finish"},
]


@pytest.fixture
def inbox(visitor):
    """The path of a conversation that has one question and one answer."""
    list(visitor.say("Hi"))
    return f"/conversations/{visitor.chat_id}"


def test_a_user_holds_a_chat_reads_it_in_the_inbox_and_takes_it_over(client, server):
    chat = client.chat.conversation(server.deployment_id)
    chat.send("Where is my order?")
    (listed,) = client.conversations.list()
    assert (listed.id, listed.unread) == (chat.chat_id, True)

    client.conversations.update_statuses(listed.id, response_handling="MANUAL")
    server.reply("I am back.")
    assert chat.send("Anyone there?").text == ""
    client.conversations.send_agent_message(listed.id, content="It ships today.")
    client.conversations.update_statuses(listed.id, response_handling="AUTO")
    chat.send("Thanks")

    messages = client.conversations.get_messages(listed.id).messages
    assert [(message.sender_type, message.content) for message in messages] == [
        ("CUSTOMER", "Where is my order?"),
        ("AI_AGENT", "Where is my order?"),
        ("CUSTOMER", "Anyone there?"),
        ("HUMAN_AGENT", "It ships today."),
        ("CUSTOMER", "Thanks"),
        ("AI_AGENT", "I am back."),
    ]
    assert client.tracing.get_summary().total_traces == 2


def test_a_reserved_chat_is_empty_and_not_in_the_inbox(api, visitor):
    assert visitor("GET /chat/messages") == {"messages": [], "hasMore": False}
    assert api("GET /conversations") == []
    assert api.refused(f"GET /conversations/{visitor.chat_id}")[0] == 404


def test_pages_go_back_in_time_and_each_is_oldest_first(api, server, visitor):
    server.reply(lambda text: str(int(text) + 1))
    for number in range(0, 60, 2):
        list(visitor.say(str(number)))

    path = f"/conversations/{visitor.chat_id}/messages"
    newest = api(f"GET {path}")
    older = api(f"GET {path}", params={"before": newest["nextBefore"]})
    assert [int(one["content"]) for one in newest["messages"]] == list(range(10, 60))
    assert [int(one["content"]) for one in older["messages"]] == list(range(10))
    assert (newest["hasMore"], older["hasMore"], older["nextBefore"]) == (True, False, None)
    assert api(f"GET {path}?before=2020-01-01")["messages"] == []

    newest = visitor("GET /chat/messages")
    older = visitor(f"GET /chat/messages?limit=40&before={newest['messages'][0]['id']}")
    assert [int(one["text"]) for one in newest["messages"]] == list(range(40, 60))
    assert [int(one["text"]) for one in older["messages"]] == list(range(40))
    assert (newest["hasMore"], older["hasMore"]) == (True, False)
    assert [one["role"] for one in older["messages"][:2]] == ["user", "assistant"]
    for query in ("limit=51", "limit=0", "before=unknown"):
        assert visitor.refused(f"GET /chat/messages?{query}")[0] == 400


def test_tool_calls_show_only_in_the_inbox(api, server, visitor):
    server.reply(TOOL_TURN)
    list(visitor.say())
    path = f"/conversations/{visitor.chat_id}/messages"
    types = [one["type"] for one in api(f"GET {path}")["messages"]]
    assert types == ["USER_MESSAGE", "TOOL_CALL", "TOOL_RESULT", "REPLY"]
    visible = api(f"GET {path}?visibleOnly=true&limit=2")
    assert ([one["content"] for one in visible["messages"]], visible["hasMore"]) == (
        ["Hi", "Two left."],
        False,
    )
    assert [one["text"] for one in visitor("GET /chat/messages")["messages"]] == ["Hi", "Two left."]


def test_an_answer_is_stored_when_its_turn_ends_also_if_stopped(server, visitor):
    server.reply("One two three", hold_after=3, stop_delay=0)
    events = visitor.say()
    for _ in range(3):
        next(events)
    assert [one["text"] for one in visitor("GET /chat/messages")["messages"]] == ["Hi"]
    visitor("POST /chat/stop", {})
    list(events)
    assert [one["text"] for one in visitor("GET /chat/messages")["messages"]] == ["Hi", "One "]


def test_the_history_has_attachments(visitor):
    files = {"files": ("plan.pdf", b"%PDF", "application/pdf")}
    (stored,) = visitor("POST /chat/attachments", files=files)["attachments"]
    list(visitor.events("POST /chat", {"content": "See", "knowledgeIds": [stored["id"]]}))
    text, file = visitor("GET /chat/messages")["messages"][0]["parts"]
    assert text == {"type": "text", "text": "See"}
    assert (file["filename"], file["mediaType"]) == ("plan.pdf", "application/pdf")


@pytest.mark.parametrize(("key", "most"), [("knowledgeIds", 50), ("images", 10)])
def test_a_message_has_a_limited_number_of_attachments(server, visitor, key, most):
    assert visitor.refused("POST /chat", {"content": "Hi", key: ["x"] * (most + 1)})[0] == 400
    assert server.chats == {}
    assert visitor.send("POST /chat", {"content": "Hi", key: ["x"] * most}).ok


def test_the_list_can_be_filtered(api, server, visit, visitor, inbox):
    other = visit()
    list(other.say("A refund, please"))
    api(f"PATCH {inbox}/statuses", {"ticketStatus": "RESOLVED", "responseHandling": "MANUAL"})
    api(f"PATCH {inbox}/topic", {"topic": "Greeting"})
    author = api(f"POST {inbox}/comments", {"content": "Follow up"})["authorId"]
    api(f"PUT {inbox}/assigned-users", {"userIds": [author]})
    list(visitor.say("Still here"))
    for query, found in {
        "search=REFUND": [other],
        "search=greet": [visitor],
        "responseHandling=MANUAL": [visitor],
        "ticketStatusIn=RESOLVED&ticketStatusIn=IN_PROGRESS": [visitor],
        "ticketStatusNot=RESOLVED": [other],
        "assignedTo=me": [visitor],
        "assignedTo=none": [other],
        "commentContains=follow": [visitor],
        "commentNotContains=follow": [other],
        "lastMessageTypeIn=USER": [visitor],
        "lastMessageBefore=2020-01-01T00:00:00Z": [],
        f"lastMessageAfter=2020-01-01&deploymentId={server.deployment_id}": [visitor, other],
        "deploymentId=other": [],
    }.items():
        ids = [one["id"] for one in api(f"GET /conversations?{query}")]
        assert ids == [one.chat_id for one in found], query
    assert [one["id"] for one in api("GET /conversations/search?query=refund")] == [other.chat_id]
    for query in ("ticketStatus=RESOLVED&ticketStatusNot=RESOLVED", "lastMessageAfter=yesterday"):
        assert api.refused(f"GET /conversations?{query}")[0] == 400


def test_metadata_merges_and_a_new_message_is_unread(api, visitor, inbox):
    api(f"PATCH {inbox}/metadata", {"metadata": {"a": 1, "b": {"x": 1}, "c": 3}})
    api(f"PATCH {inbox}/metadata", {"metadata": {"a": None, "b": {"y": 2}}})
    assert api(f"GET {inbox}/metadata") == {"metadata": {"b": {"y": 2}, "c": 3}}
    api(f"POST {inbox}/mark-as-read")
    assert api(f"GET {inbox}")["unread"] is False
    list(visitor.say())
    assert api(f"GET {inbox}")["unread"] is True


def test_a_closed_conversation_can_only_be_read(api, inbox):
    assert api.refused(f"PATCH {inbox}/statuses", {"status": "DELETED"})[0] == 400
    api(f"DELETE {inbox}")
    assert (api("GET /conversations"), api(f"GET {inbox}")["status"]) == ([], "DELETED")
    assert len(api(f"GET {inbox}/messages")["messages"]) == 2
    assert api.refused(f"DELETE {inbox}")[0] == 404
    assert api.refused(f"PATCH {inbox}/statuses", {"status": "OPEN"})[0] == 404
    assert api.refused(f"POST {inbox}/comments", {"content": "Late"})[0] == 404


def test_the_client_reads_a_long_history_oldest_first(client, server):
    chat = client.chat.conversation(server.deployment_id)
    server.reply(str.upper)
    for letter in "abcdefghijkl":
        chat.send(letter)
    assert "".join(message.text for message in chat.history()) == "aAbBcCdDeEfFgGhHiIjJkKlL"
