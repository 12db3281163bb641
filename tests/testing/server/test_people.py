"""People in a chat: takeover, drafts, closed chats and scores."""

import pytest


@pytest.fixture
def inbox(api, visitor):
    """Opens the visitor's chat, and calls the routes of its conversation."""
    list(visitor.say("Hello"))

    def inbox(method, path="", body=None):
        return api(f"{method} /conversations/{visitor.chat_id}{path}", body)

    return inbox


def said(inbox):
    return [
        (row["senderType"], row["content"]) for row in inbox("GET", "/messages")["messages"][2:]
    ]


def test_a_person_takes_over_when_asked_and_replies_in_order(server, visitor, inbox, eventually):
    server.person(lambda text: None if text == "Hm" else f"Re: {text}", when="person|human")
    assert [data["type"] for _, data in list(visitor.say("A HUMAN"))[:-1]] == ["start", "finish"]
    assert inbox("GET")["responseHandling"] == "MANUAL"
    list(visitor.say("Hm"))
    list(visitor.say("Thanks"))

    eventually(lambda: len(said(inbox)) == 5)
    replies = [one for one in said(inbox) if one[0] != "CUSTOMER"]
    assert replies == [("HUMAN_AGENT", "Re: A HUMAN"), ("HUMAN_AGENT", "Re: Thanks")]


def test_a_draft_shows_only_once_it_is_approved(server, visitor, inbox):
    inbox("PATCH", "/statuses", {"responseHandling": "ON_APPROVAL"})
    list(visitor.say("Refund?"))
    inbox("POST", "/comments", {"content": "Check for fraud."})
    assert said(inbox) == [("CUSTOMER", "Refund?")]

    server.approve(visitor.chat_id, "Yes.")
    assert said(inbox) == [("CUSTOMER", "Refund?"), ("AI_AGENT", "Yes.")]
    assert visitor("GET /chat/messages")["messages"][-1]["text"] == "Yes."
    with pytest.raises(ValueError, match="has no draft"):
        server.approve(visitor.chat_id, "Again.")


@pytest.mark.parametrize(("form", "events"), [("done", [(None, "[DONE]")]), ("empty", [])])
def test_the_other_forms_of_a_silent_turn(server, visitor, inbox, form, events):
    server.imitate(silent_turn=form)
    inbox("PATCH", "/statuses", {"responseHandling": "MANUAL"})
    assert list(visitor.say("Anyone?")) == events
    assert said(inbox) == [("CUSTOMER", "Anyone?")]


@pytest.mark.parametrize("status", [404, 410])
def test_every_chat_route_refuses_a_closed_chat(api, server, visitor, inbox, status):
    server.imitate(closed_status=status)
    inbox("DELETE")
    mint = f"POST /deployments/{server.deployment_id}/chat-session"
    refusals = {
        api.refused(mint, {"chatId": visitor.chat_id}),
        visitor.refused("POST /chat", {"content": "Hi"}),
        visitor.refused("POST /chat/attachments", files={"files": ("a.txt", "a")}),
        *map(visitor.refused, ["GET /chat/stream", "GET /chat/status", "GET /chat/messages"]),
        *map(visitor.refused, ["POST /chat/stop", "POST /chat-session/refresh"]),
    }
    assert refusals == {(status, "The chat is closed")}
    assert (inbox("GET")["status"], said(inbox)) == ("DELETED", [])


def test_scores_are_added_to_a_chat_that_exists(api, visitor, inbox):
    chat = {"scorableType": "CHAT", "scorableId": visitor.chat_id}
    score = {"name": "thumbs", "valueType": "BOOLEAN", "booleanValue": True} | chat
    api("POST /scores", score)
    api("POST /scores", score | {"booleanValue": False})
    assert [one["booleanValue"] for one in api("GET /scores", params=chat)] == [False, True]
    assert api.refused("POST /scores", score | {"scorableId": "c1"})[0] == 404
    assert api.refused("POST /scores", score | {"scorableType": "MESSAGE"})[0] == 404
