"""`stream.display()` outside a kernel, on both clients."""

import asyncio
import contextlib
import io

import pytest

from nexus import NexusClient, NexusJobError
from nexus_async import AsyncNexusClient


def deltas(*texts):
    return [{"type": "text-delta", "id": "t", "delta": text} for text in texts]


def stops(server):
    return [request.json for request in server.requests if request.path.endswith("/stop")]


class Screen(io.StringIO):
    """Standard output that acts once the word "two" has been flushed to it."""

    def __init__(self, action):
        super().__init__()
        self._actions = [action]

    def flush(self):
        if "two" in self.getvalue() and self._actions:
            self._actions.pop()()


@pytest.fixture
def chat(client, server):
    return client.chat.conversation(server.deployment_id)


def test_words_show_while_the_turn_runs_and_the_message_is_returned(chat, server):
    server.reply("one two <b>three</b>", hold_after=4, drop_after=3)
    with contextlib.redirect_stdout(Screen(server.release)) as screen:
        message = chat.stream("Hi").display()
    assert screen.getvalue() == "one two <b>three</b>\n"
    assert (message.text, message.finish_reason) == ("one two <b>three</b>", "stop")
    assert stops(server) == []


def test_control_characters_are_not_obeyed_and_the_message_keeps_them(chat, server, capsys):
    server.reply(deltas("a\x1b[8mb\r", None, "\tc\x9b\x08\r\n"))
    assert chat.stream("Hi").display().text == "a\x1b[8mb\r\tc\x9b\x08\r\n"
    assert capsys.readouterr().out == "a[8mb\tc\n"


def test_a_character_that_the_output_cannot_hold_does_not_end_the_answer(chat, server):
    server.reply("café ☕ open")
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252")) as output:
        assert chat.stream("Hi").display().text == "café ☕ open"
    assert output.buffer.getvalue() == b"caf\xe9 ? open\n"


def test_a_failed_turn_shows_what_it_said_and_raises(chat, server, capsys):
    server.reply([*deltas("So"), {"type": "error", "errorText": "overloaded"}])
    with pytest.raises(NexusJobError, match="overloaded"):
        chat.stream("Hi").display()
    assert capsys.readouterr().out == "So\n"


def interrupt_sync(server, first):
    def press_control_c():
        first()
        raise KeyboardInterrupt

    with NexusClient(server.api_key, server.url) as client:
        chat = client.chat.conversation(server.deployment_id)
        stream = chat.stream("Hi")
        with (
            contextlib.redirect_stdout(Screen(press_control_c)),
            pytest.raises(KeyboardInterrupt) as caught,
        ):
            stream.display()
        return caught.value, chat.status()


async def interrupt_async(server, first):
    task = asyncio.current_task()
    async with AsyncNexusClient(server.api_key, server.url) as client:
        chat = await client.chat.conversation(server.deployment_id)
        stream = await chat.stream("Hi")
        with (
            contextlib.redirect_stdout(Screen(lambda: (first(), task.cancel()))),
            pytest.raises(asyncio.CancelledError) as caught,
        ):
            await stream.display()
        return caught.value, await chat.status()


@pytest.fixture
def interrupt(flavour, server):
    """Interrupts a display in mid-answer, and gives what was raised and the turn's status."""

    def interrupt(first=lambda: None):
        server.reply("one two three", hold_after=4, stop_delay=0)
        if flavour == "sync":
            return interrupt_sync(server, first)
        return asyncio.run(interrupt_async(server, first))

    return interrupt


def test_an_interrupt_stops_that_very_turn_and_is_raised_again(interrupt, server):
    raised, status = interrupt()
    assert stops(server) == [{"turnId": status.turn_id}]
    assert status.outcome == "stopped"
    assert not hasattr(raised, "__notes__")


def test_an_interrupt_stops_the_turn_though_the_token_has_expired(interrupt, server):
    assert interrupt(server.expire_tokens)[1].outcome == "stopped"


def test_a_stop_that_fails_is_noted_on_the_interrupt_and_not_waited_for(
    interrupt, server, monkeypatch
):
    monkeypatch.setattr("nexus._core.chat.turn._STOP_TIMEOUT", 0.1)
    server.fail("POST /deployments/{id}/chat/stop", 429, times=9, retry_after=30)
    raised, status = interrupt()
    assert "may still be running" in raised.__notes__[0]
    assert status.running
    assert len(stops(server)) <= 1


def test_a_cancellation_before_the_first_frame_stops_the_newest_turn(server):
    async def cancel_early():
        async with AsyncNexusClient(server.api_key, server.url) as client:
            chat = await client.chat.conversation(server.deployment_id)
            stream = await chat.stream("Hi")
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(0):
                    await stream.display()
            return await chat.status()

    server.reply("one", hold_after=0, stop_delay=0)
    assert asyncio.run(cancel_early()).outcome == "stopped"
    assert stops(server) == [{}]
