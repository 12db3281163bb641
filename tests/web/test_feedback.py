"""A visitor renames a chat, and rates an answer."""

import pytest

from nexus.web import Feedback
from tests.web.fixtures import everywhere
from tests.web.visitor import chunks, refusal, wait_until

FOREIGN = {"Origin": "https://elsewhere.example"}


@pytest.fixture
def opinions(ada, mount):
    """What `on_feedback` was given."""
    opinions = []
    mount(on_feedback=opinions.append)
    return opinions


def titles(visitor):
    return [chat["title"] for chat in visitor.chats()["chats"]]


@everywhere
def test_a_title_stays_through_an_edit_and_a_regeneration(ada):
    ada.ask("one", id="m1")
    ada.ask("other", chat="c2")
    assert ada.rename(" <b>Mine</b> ✅\n").status_code == 204
    assert titles(ada) == ["other", "<b>Mine</b> ✅"]

    ada.rename("one")
    ada.ask("uno", id="m1")
    ada.ask("uno", id="m1", trigger="regenerate-message")
    assert titles(ada) == ["one", "other"]
    ada.delete()
    ada.ask("afresh")
    assert titles(ada) == ["afresh", "other"]


def test_a_chat_can_be_renamed_and_rated_while_a_turn_runs(ada, server):
    ada.ask("one")
    server.reply("two words", hold_after=3)
    stream = chunks(ada.send("two"))
    running = next(stream)["messageId"]

    assert ada.rename("😀" * 200).status_code == 204
    assert ada.rate(ada.messages()[1]["id"], "up").status_code == 204
    assert ada.rate(running, "up").status_code == 404
    server.release()
    list(stream)
    assert (titles(ada), ada.texts()) == (["😀" * 200], ["one", "one", "two", "two words"])
    assert ada.messages()[1]["metadata"]["feedback"]["rating"] == "up"


@everywhere
def test_feedback_is_kept_with_the_answer_and_reported_when_it_changes(ada, server, opinions):
    server.reply("An answer")
    start, *rest = chunks(ada.send("Hi"))
    answer, feedback = start["messageId"], {"rating": "down", "comment": "<i>No</i>"}
    assert [ada.rate(answer, **feedback).status_code for _ in range(2)] == [204, 204]

    assert ada.messages()[1]["metadata"] == {"outcome": "completed", "feedback": feedback}
    noted = {"type": "message-metadata", "messageMetadata": {"feedback": feedback}}
    assert list(chunks(ada.replay())) == [start, noted, *rest]
    about = {"user": "ada", "id": "c1", "message_id": answer, "text": "An answer"}
    assert opinions == [Feedback(**about, chat_id=next(iter(server.chats)), **feedback)]

    for rating in "up", None, None:
        assert ada.rate(answer, rating).status_code == 204
    assert [(each.rating, each.comment) for each in opinions[1:]] == [("up", None), (None, None)]
    assert ada.messages()[1]["metadata"] == {"outcome": "completed"}
    assert list(chunks(ada.replay())) == [start, *rest]


def test_the_same_feedback_from_many_tabs_is_reported_once(ada, visit, opinions, pool):
    ada.ask("Hi")
    answer, tabs = ada.messages()[1]["id"], [visit("ada") for _ in range(6)]

    assert set(pool.map(lambda tab: tab.rate(answer, "up").status_code, tabs)) == {204}
    assert len(opinions) == 1


def test_feedback_names_the_conversation_that_has_the_answer(ada, server, support, opinions):
    ada.ask("one")
    support.close(next(iter(server.chats)))
    ada.ask("two")
    for answer in ada.messages()[1::2]:
        ada.rate(answer["id"], "up")

    assert [each.chat_id for each in opinions] == list(server.chats)


def test_an_error_in_on_feedback_is_only_logged(ada, mount, caplog):
    mount(on_feedback=lambda feedback: {}["scores"])
    ada.ask("Hi")

    assert ada.rate(ada.messages()[1]["id"], "up").status_code == 204
    assert ada.messages()[1]["metadata"]["feedback"] == {"rating": "up", "comment": None}
    wait_until(lambda: "KeyError: 'scores'" in caplog.text)


@everywhere
def test_only_the_owner_may_and_only_from_the_apps_own_pages(ada, visit, rows, opinions):
    ada.ask("Hi", id="m1")
    ada.ask("Hi", chat="deleted")
    ada.delete("deleted")
    answer, bob, before = ada.messages()[1]["id"], visit("bob"), rows()

    for status, response in [
        (404, bob.rename("Mine")),
        (404, bob.rate(answer, "up")),
        (404, ada.rename("Mine", chat="deleted")),
        (404, ada.rate(answer, "up", chat="unknown")),
        (404, ada.rate("unknown", "up")),
        (404, ada.rate("m1", "up")),
        (403, ada.rename("Mine", headers=FOREIGN)),
        (403, ada.rate(answer, "up", headers=FOREIGN)),
        (401, visit().rename("Mine")),
        (401, visit().rate(answer, "up")),
    ]:
        assert refusal(response)[0] == status, response.request.url
    assert (rows(), opinions) == (before, [])


def test_a_bad_body_is_refused_and_changes_nothing(ada, rows, opinions):
    ada.ask("Hi")
    answer, before = ada.messages()[1]["id"], rows()
    routes = [("PATCH", "/api/chat/c1"), ("POST", f"/api/chat/c1/messages/{answer}/feedback")]

    for response in [
        *(ada.rename(title) for title in ("", " \n", "\0", "x" * 201, None, 7, ["a"])),
        *(ada.rate(answer, rating) for rating in ("UP", "", 1, True, ["up"], {})),
        *(ada.rate(answer, "up", comment=text) for text in ("x" * 2_001, 7, ["a"], False)),
        *(ada.call(*route, data=body) for route in routes for body in ("", "{", "[]", "{}")),
    ]:
        assert refusal(response)[0] == 400, response.request.body
    assert (rows(), opinions) == (before, [])
    assert ada.rate(answer, "up", comment="😀" * 2_000).status_code == 204
