"""The examples under load, across workers, and started as a user starts them."""

import contextlib
import socket

import pytest

from interop.browser.servers import EXAMPLE, environment, running, serving
from tests.web.visitor import Visitor, chunks, first_words, sent, text_of, wait_until


def test_fifty_streams_through_asgi_all_begin_while_the_others_are_open(nexus):
    with serving("django-asgi", nexus) as url, contextlib.ExitStack() as stack:
        responses = []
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
    # With one thread each, the worker that streams can take no other request.
    with serving(name, nexus, threads=1) as url, contextlib.closing(Visitor(url)) as visitor:
        nexus.reply("one two", hold_after=3)
        stream = chunks(visitor.send("Hi"))
        first_words(stream)

        assert visitor.stop().json()["accepted"] is True
        assert next(stream)["type"] == "abort"
        assert sent(nexus, "/chat-session")[-1].json == {"chatId": list(nexus.chats)[-1]}


@pytest.mark.parametrize("name", ["flask", "django"])
def test_one_command_starts_an_example_with_its_own_agent(name):
    with started(name) as visitor:
        assert "main.js" in visitor.call("GET", "/").text
        assert first_words(chunks(visitor.send("Hi"))) == "I "


def test_the_environment_points_an_example_at_another_service(nexus):
    with started(
        "flask",
        NEXUS_BASE_URL=nexus.url,
        NEXUS_API_KEY=nexus.api_key,
        NEXUS_DEPLOYMENT_ID=nexus.deployment_id,
    ) as visitor:
        assert visitor.ask("From afar") == "From afar"
    assert ["From afar"] in nexus.chats.values()


@contextlib.contextmanager
def started(name, **settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    command = [EXAMPLE / "serve.py", name, "--port", str(address[1])]
    with running(command, env=environment(**settings)):
        wait_until(is_listening)
        with contextlib.closing(Visitor(f"http://127.0.0.1:{address[1]}")) as visitor:
            yield visitor
