"""A prompt never gets another prompt's answer, and nothing else is skipped."""

import asyncio
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

import nexus_async.cortex
from tests.cortex.helpers import eventually, results, types

NOTICE = {"type": "system", "subtype": "task_notification", "task_id": "t"}


@pytest.fixture
def session(cortex):
    """Start it by calling this, after the script is written. The `init` message is already read."""

    def start():
        session = cortex.session()
        assert next(iter(session.stream())).subtype == "init"
        return session

    return start


def begin(session):
    """Read one message, and return the unfinished stream."""
    stream = iter(session.stream())
    next(stream)
    return stream


def test_a_stream_that_was_left_is_continued(session, cli):
    cli.turn().say("One").say("Two")
    session = session()
    session.send({"type": "control_request", "message": {"content": "a"}, "uuid": "u"})
    begin(session)
    assert types(session.stream()) == ["assistant", "result"]
    assert (cli.received[-1]["type"], cli.received[-1]["uuid"]) == ("user", "u")


def test_a_new_prompt_skips_the_rest_of_a_turn_that_was_left(session, cli):
    cli.turn().say("One").pause(0.1).say("Two").result().emit(NOTICE)
    session = session()
    session.send("a")
    stale = begin(session)
    session.send("b")
    messages = list(session.stream())
    assert (types(messages), results(messages)) == (
        ["system", "assistant", "result"],
        ["You said: b"],
    )
    assert results(stale) == ["Two"]


def test_turns_that_were_never_begun_are_not_skipped(session):
    session = session()
    session.send("a")
    session.send("b")
    assert [results(session.stream()) for _ in "ab"] == [["You said: a"], ["You said: b"]]
    session.send("c")
    session.send("d")
    begin(session)
    session.send("e")
    assert [results(session.stream()) for _ in "de"] == [["You said: d"], ["You said: e"]]


def test_several_turns_in_a_row_can_be_left(session):
    session = session()
    for prompt in "abc":
        session.send(prompt)
        assert next(iter(session.stream())).content[0].text == f"You said: {prompt}"


def test_a_loop_that_sends_and_goes_on_loses_nothing(session, cli):
    cli.turn().say("One").say("Two")
    session, seen = session(), []
    session.send("a")
    for message in session.stream():
        seen.append(message)
        if len(seen) == 1:
            session.send("b")
    seen += session.stream()
    assert types(seen) == ["assistant", "assistant", "result", "assistant", "result"]


def test_a_stream_between_turns_hears_of_background_tasks_and_skips_nothing(session, cli):
    cli.turn().result().emit(NOTICE)
    session = session()
    session.send("a")
    list(session.stream())
    assert next(iter(session.stream())).task_id == "t"
    session.send("b")
    assert results(session.stream()) == ["You said: b"]


def test_a_result_that_no_prompt_asked_for_is_not_an_answer(cortex, cli):
    cli.startup.result(result="Unprompted")
    asking, streaming = cortex.session(), cortex.session()
    assert asking.ask("a").result == "You said: a"
    streaming.send("a")
    assert results(streaming.stream()) == ["You said: a"]
    assert results(cortex.messages("a")) == ["Unprompted", "You said: a"]


def test_ask_skips_unread_turns(session):
    session = session()
    session.send("a")
    begin(session)
    session.send("b")
    assert session.ask("c").result == "You said: c"
    session.send("d")
    assert types(messages := list(session.stream())) == ["assistant", "result"]
    assert results(messages) == ["You said: d"]


def test_concurrent_asks_get_their_own_answers(session):
    session, prompts = session(), [str(number) for number in range(20)]
    with ThreadPoolExecutor(8) as pool:
        answers = [each.result for each in pool.map(session.ask, prompts)]
    assert answers == [f"You said: {prompt}" for prompt in prompts]


def test_a_reader_that_is_still_waiting_keeps_its_turn(session, cli):
    cli.turn().say("One").pause()
    session, seen = session(), []
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(seen.extend, session.stream())
        session.send("a")
        eventually(lambda: seen)
        session.send("b")
        second = pool.submit(results, session.stream())
        session.interrupt()
        reading.result()
        assert (seen[-1].errors, second.result()) == (["Interrupted"], ["You said: b"])


def test_timeouts_in_asyncio_do_not_shift_the_answers(cli):
    async def read(session):
        return results([message async for message in session.stream()])

    async def main():
        async with await nexus_async.cortex.create_session(cli_path=cli.path) as session:
            for is_ask, prompt in itertools.product([False, True], "ab"):
                if not is_ask:
                    await session.send(prompt)
                with pytest.raises(TimeoutError):
                    await asyncio.wait_for(session.ask(prompt) if is_ask else read(session), 0.01)
            await session.interrupt()
            await session.send("Mine")
            assert await read(session) == ["You said: Mine"]

    cli.turn().pause()
    asyncio.run(main())
