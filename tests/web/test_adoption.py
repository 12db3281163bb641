"""Chats move into the store from sessions that commit 11bd92a wrote.

The sample session has a chat `c1` of the user `ada`, and then a chat `c1` of an anonymous visitor.
"""

import json
from pathlib import Path

import pytest

from nexus import NexusClient
from tests.web.fixtures import on
from tests.web.visitor import chunks, sent, text_of, types_of

SAMPLE = json.loads((Path(__file__).parents[1] / "stored/chats-11bd92a/session.json").read_bytes())

pytestmark = on("flask", "wsgi", "asgi")


@pytest.fixture
def upgraded(server):
    """Gives a browser the sample session, with a chat in it that this server knows."""
    with NexusClient(server.api_key, server.url) as client:

        def upgraded(browser, **script):
            chat = client.chat.conversation(server.deployment_id)
            server.reply("old answer", **script)
            with chat.stream("old") as stream:
                next(stream)
            entries = [[key, chat.chat_id] for key, _ in SAMPLE["nexus_chats"]]
            assert browser.call("PUT", "/session", json={"nexus_chats": entries}).ok
            return stream.last_event_id

        yield upgraded


def test_the_sample_names_its_nexus_chats(visit, server, mount):
    mount(anonymous=True)
    for browser in visit("ada"), visit():
        browser.call("PUT", "/session", json=SAMPLE)
        assert browser.ask("Hi") == "Hi"

    asked_for = [mint.json.get("chatId") for mint in sent(server, "/chat-session")]
    assert asked_for[::2] == [chat_id for _, chat_id in SAMPLE["nexus_chats"]]


def test_the_conversation_goes_on_from_any_device(ada, visit, server, upgraded):
    upgraded(ada)
    assert ada.messages() == []
    phone = visit("ada")
    phone.ask("new")

    assert list(server.chats.values()) == [["old", "new"]]
    assert phone.texts() == ["new", "new"]
    assert phone.chats()["chats"][0]["title"] == "new"


def test_the_last_answer_is_replayed_under_the_id_that_the_page_knows(ada, upgraded, finished):
    first_event_id = upgraded(ada)
    start, *rest = chunks(ada.replay())

    assert (start["messageId"], text_of(rest)) == (first_event_id, "old answer")
    assert [message["id"] for message in ada.messages()] == [first_event_id]
    assert finished == []


def test_a_turn_that_began_before_the_upgrade_can_be_stopped(ada, upgraded):
    upgraded(ada, hold_after=3, stop_delay=0)

    assert ada.stop().json()["accepted"] is True
    assert "abort" in types_of(chunks(ada.replay()))


def test_a_chat_that_nexus_no_longer_has_is_empty(ada):
    ada.call("PUT", "/session", json=SAMPLE)

    assert (ada.replay().status_code, ada.stop().json()["accepted"]) == (204, False)


def test_the_store_wins_over_the_session(ada, server, upgraded):
    ada.ask("one")
    upgraded(ada)
    ada.ask("two")

    assert list(server.chats.values()) == [["one", "two"], ["old"]]


def test_a_deleted_chat_is_not_adopted_again(ada, visit, server, mount, upgraded):
    mount(anonymous=True)
    upgraded(ada)
    ada.ask("new")
    visit("ada").delete()
    nobody = visit()
    upgraded(nobody)
    nobody.delete()
    del nobody.cookies["nexus_visitor"]

    for browser in ada, nobody:
        assert (browser.replay().status_code, browser.chats()["chats"]) == (204, [])
        browser.ask("afresh")
    assert list(server.chats.values()) == [["old", "new"], ["old"], ["afresh"], ["afresh"]]


def test_no_other_user_or_tenant_adopts_a_chat(ada, visit, mount, upgraded):
    bob = visit("bob")
    upgraded(bob)
    assert bob.replay().status_code == 204

    mount(tenants=True)
    upgraded(ada)
    assert ada.replay(path="/org/red/api/chat").status_code == 204


def test_only_a_chat_that_a_session_could_bring_back_leaves_a_row(ada, visit, upgraded, rows):
    phone = visit("ada")
    ada.ask("Hi", chat="c2")
    upgraded(ada)
    assert (ada.delete("c2").status_code, rows()) == (204, [])

    ada.ask("adopted")
    phone.delete()
    assert len(rows()) == 1
    ada.ask("named in the session")
    ada.delete()
    assert (len(rows()), ada.replay().status_code) == (1, 204)


def test_a_chat_that_schema_1_adopted_stays_deleted(ada, visit, site, upgraded):
    upgraded(ada)
    assert text_of(chunks(ada.replay())) == "old answer"
    with site.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE nexus_chats SET inbox_cursor = NULL")
    visit("ada").delete()

    assert ada.replay().status_code == 204
