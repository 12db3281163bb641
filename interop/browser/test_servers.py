"""The examples under load, across workers, and started as a user starts them."""

import contextlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from interop.browser.servers import Workers, free_port, settings_for, started
from tests.web.visitor import Visitor, chunks, first_words, sent, text_of, types_of


@pytest.mark.parametrize("name", ["django-asgi", "fastapi"])
def test_fifty_streams_through_asgi_all_begin_while_the_others_are_open(nexus, name):
    with Workers(name, nexus) as app, contextlib.ExitStack() as stack:
        [url], responses = app.urls, []
        for _ in range(50):
            nexus.reply("one two", hold_after=3)
            responses.append(stack.enter_context(contextlib.closing(Visitor(url))).send("Hi"))
        streams = [chunks(response) for response in responses]

        assert [first_words(stream) for stream in streams] == ["one "] * 50
        assert nexus.open_streams == 50
        nexus.release()
        assert [text_of(stream) for stream in streams] == ["two"] * 50


@pytest.mark.parametrize("name", ["flask", "django-wsgi"])
def test_one_worker_stops_the_turn_that_another_streams(nexus, name):
    with (
        Workers(name, nexus, count=2, threads=1) as app,
        contextlib.closing(Visitor(app.urls[0])) as visitor,
    ):
        nexus.reply("one two", hold_after=3)
        stream = chunks(visitor.send("Hi"))
        first_words(stream)

        visitor.url = app.urls[1]
        assert visitor.stop().json()["accepted"] is True
        assert "abort" in types_of(stream)
        assert sent(nexus, "/chat-session")[-1].json == {"chatId": list(nexus.chats)[-1]}


@pytest.mark.parametrize("framework", ["flask", "django", "fastapi"])
def test_one_command_starts_an_example_and_a_restart_loses_no_chat(framework, open_page, tmp_path):
    example = framework, free_port(), tmp_path / "chats.sqlite3"
    with started(*example) as url:
        page = open_page(url)
        page.send("Before")
        expect(page.answers).to_contain_text("I am a stand-in")
        page.button("Stop").click()
        page.expect_idle()
        answer = page.answers.inner_text()
        page.send("During")
        expect(page.answers).to_have_count(2)

    with started(*example) as url:
        page.tab.goto(url)
        expect(page.answers.first).to_have_text(answer, use_inner_text=True)
        page.send("After")
        expect(page.tab.locator("article").nth(5)).to_contain_text("I am a stand-in")
        expect(page.questions).to_have_text(["Before", "During", "After"])


def test_a_takeover_can_be_tried_without_an_account(open_page, tmp_path):
    with started("flask", free_port(), tmp_path / "chats.sqlite3") as url:
        page = open_page(url)
        page.send("Where is my order?")
        expect(page.answers).to_contain_text(["left our warehouse"])
        page.send("Can I talk to a person?")
        expect(page.person_notice).to_be_visible()
        expect(page.replies).to_contain_text(["this is Sam"])


def test_overlapping_turns_on_two_workers_keep_to_the_quota(nexus):
    def send(url):
        with contextlib.closing(Visitor(url)) as visitor:
            return visitor.send("Hi").status_code

    with Workers("flask", nexus, count=2, TURNS_PER_DAY="5") as app, ThreadPoolExecutor(16) as pool:
        assert Counter(pool.map(send, app.urls * 8)) == {200: 5, 429: 11}


def test_the_environment_points_an_example_at_another_service(nexus, tmp_path):
    with (
        started("flask", free_port(), tmp_path / "chats.sqlite3", **settings_for(nexus)) as url,
        contextlib.closing(Visitor(url)) as visitor,
    ):
        assert visitor.ask("From afar") == "From afar"
    assert ["From afar"] in nexus.chats.values()
