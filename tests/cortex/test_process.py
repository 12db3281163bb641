"""A CLI that dies causes an error at once, and one that will not exit is killed."""

import asyncio
import gc
import json
import os
import pickle
import queue
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import nexus.cortex
import nexus_async.cortex
from nexus.cortex import Allow, CortexError
from nexus.errors import NexusError
from tests.cortex.helpers import assert_ended, eventually, is_running, results, subtypes, types

READY = json.dumps(
    {"type": "control_response", "response": {"subtype": "success", "request_id": "r1"}}
)


def test_an_exit_before_the_handshake(cortex, cli):
    cli.startup.write(b"Usage\n").stderr("No connection").exit(2)
    with pytest.raises(
        CortexError, match=r"(?s)before it was ready.*code 2.*No connection"
    ) as caught:
        cortex.session()
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, NexusError)
    assert (error.exit_code, error.stderr, str(error)) == (2, "No connection", str(caught.value))
    seen = []
    with pytest.raises(CortexError, match="No connection"):
        seen.extend(cortex.query([]))
    assert sorted(types(seen)) == ["parse_error", "stderr"]


def test_a_failed_start_names_the_errors_of_its_result(cortex, cli):
    cli.startup.result("error_during_execution", errors=["No such session"]).exit(1)
    with pytest.raises(CortexError, match=r"exit code 1.*No such session"):
        cortex.session(resume="old")
    with pytest.raises(CortexError, match=r"exit code 1.*No such session"):
        cortex.call("fork_session", "old")


def test_an_exit_right_after_the_handshake(cortex, wrap):
    with cortex.session(cli_path=wrap(f"read _; echo '{READY}'; echo Bye; exit 5")) as session:
        messages = session.stream()
        assert next(messages).raw == "Bye"
        with pytest.raises(CortexError, match="exit code 5"):
            next(messages)


def test_a_last_response_counts_though_its_thread_wakes_after_the_exit(wrap, monkeypatch):
    wait_for = threading.Condition.wait_for

    def wake_late(condition, predicate, timeout=None):
        result = wait_for(condition, predicate, timeout)
        if timeout == 59:  # the handshake's wait, on a busy machine
            wait_for(condition, lambda: False, 0.1)
        return result

    monkeypatch.setattr(threading.Condition, "wait_for", wake_late)
    path = wrap(f"read _; echo '{READY}'; echo Bye; exit 5")
    with nexus.cortex.create_session(cli_path=path, control_timeout=59) as session:
        assert next(session.stream()).raw == "Bye"


@pytest.mark.parametrize("code", [0, 7])
def test_an_exit_mid_turn_comes_after_what_arrived(cortex, cli, code):
    cli.turn().say("Half").exit(code)
    session = cortex.session()
    session.send("Hi")
    for messages in (cortex.query(), session.stream()):
        seen = []
        with pytest.raises(CortexError, match=f"unexpectedly, with exit code {code}") as caught:
            seen.extend(messages)
        assert (types(seen), caught.value.exit_code) == (["system", "assistant"], code)
    with pytest.raises(CortexError, match=f"exit code {code}"):
        session.send("Anyone?")


def test_a_death_fails_waiting_calls_and_signals_callbacks(cortex, cli):
    def decide(_, __, context):
        signals.append(context.signal)
        yield context.signal.wait()
        return Allow()

    signals = []
    cli.ignore("set_model")
    cli.turn().use_tool("Read")
    session = cortex.session(can_use_tool=cortex.callback(decide))
    session.send("Hi")
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(session.set_model, "m"), pool.submit(list, session.stream())]
        eventually(lambda: signals and subtypes(cli))
        os.kill(session.pid, signal.SIGKILL)
        assert [call.exception().exit_code for call in calls] == [-signal.SIGKILL] * 2
    assert signals[0].is_set()


def test_an_exit_while_a_child_holds_the_pipes(cortex, cli, wrap):
    cli.turn().say("Half").exit(3)
    with pytest.raises(CortexError, match="exit code 3") as caught:
        cortex.messages(cli_path=wrap("sleep 600 & echo $! >&2; play"))
    assert_ended([caught.value.stderr])


def test_an_exit_while_a_process_outside_the_group_holds_the_pipes(cortex, cli, monkeypatch):
    monkeypatch.setattr("nexus.cortex._protocol.supervisor._DRAIN_TIMEOUT", 0.01)
    cli.turn().write(b'{"type": "mark"}\n{"type": "result", "result": "No newline"}').pause()
    session = cortex.session()
    with open(f"/proc/{session.pid}/fd/1", "wb"):
        session.send("Hi")
        messages = iter(session.stream())
        assert types([next(messages), next(messages)]) == ["system", "mark"]
        os.kill(session.pid, signal.SIGKILL)
        assert results(messages) == ["No newline"]
        with pytest.raises(CortexError, match="exit code -9"):
            list(session.stream())


@pytest.mark.parametrize("pipe", ["<&-", ">&-"], ids=["stdin", "stdout"])
def test_a_cli_that_closes_a_pipe_and_lives_on(cortex, wrap, short_grace, pipe):
    steps = [f"exec {pipe}", f"echo '{READY}'"]
    path = wrap("\n".join(["read _", *(steps if "<" in pipe else steps[::-1]), "exec sleep 600"]))
    with pytest.raises(CortexError) as caught:
        cortex.messages(cli_path=path)
    assert caught.value.exit_code == -signal.SIGTERM


@pytest.mark.parametrize("kind", [list, iter])
def test_an_error_result_then_an_exit_is_no_error_unless_prompts_remain(cortex, cli, kind):
    cli.turn().result("error_max_turns").exit(1)
    for prompts, wait in [(["a"], False), (["a"], True), (["a", "b"], True)]:
        query, seen = cortex.query(kind(prompts)), []
        seen += [next(query), next(query)]
        if wait:
            eventually(lambda query=query: "ended" in repr(query))
        if len(prompts) == 1:
            assert list(query) == []
        else:
            with pytest.raises(CortexError, match="exit code 1"):
                list(query)
        assert seen[1].subtype == "error_max_turns"
    with cortex.session() as session:
        session.send("a")
        assert list(session.stream())[-1].is_error


def test_an_exit_while_the_prompts_are_blocked(cortex, cli, monkeypatch):
    monkeypatch.setattr("nexus.cortex._protocol.query._ITERATOR_TIMEOUT", 0.05)
    cli.turn().result().exit(4)
    prompts = queue.SimpleQueue()
    prompts.put("a")
    with pytest.raises(CortexError, match="exit code 4"):
        cortex.messages(iter(prompts.get, None))
    prompts.put(None)


def test_a_failed_handshake_closes_the_cli(cortex, cli):
    cli.refuse("mcp_set_servers", "No MCP")
    with pytest.raises(CortexError, match="refused mcp_set_servers: No MCP"):
        cortex.messages(mcp_servers={"db": {"command": "db"}})
    cli.refuse("initialize", "Too old")
    with pytest.raises(CortexError, match="refused initialize: Too old"):
        cortex.session()
    cli.ignore("initialize")
    with pytest.raises(CortexError, match="did not answer initialize within control_timeout"):
        cortex.session(control_timeout=0.05)
    assert not any(is_running(launch["pid"]) for launch in cli.launches)
    assert cli.prompts == []


def test_close_gives_the_cli_time_to_save(cortex, wrap, tmp_path):
    cortex.session(cli_path=wrap(f"play; sleep 0.05; echo saved > {tmp_path}/state")).close()
    assert (tmp_path / "state").read_text() == "saved\n"


def test_close_escalates_to_the_whole_group(cortex, wrap, monkeypatch, short_grace):
    session = cortex.session(cli_path=wrap("trap '' TERM; sleep 600 & play; wait"))
    family = [session.pid, *(each.pid for each in psutil.Process(session.pid).children())]
    assert (len(family), os.getpgid(session.pid)) == (3, session.pid)
    signals, killpg = [], os.killpg
    monkeypatch.setattr(os, "killpg", lambda *call: signals.append(call) or killpg(*call))
    session.close()
    sent = [number for group, number in signals if number and group == session.pid]
    assert sent[:2] == [signal.SIGTERM, signal.SIGKILL]
    assert_ended(family)


def test_a_cli_that_closes_stdin_in_the_middle_of_a_write(cortex, wrap, short_grace):
    path = wrap(f"read _; echo '{READY}'; head -c 1 >/dev/null; exec sleep 600 <&-")
    with pytest.raises(CortexError, match="ended unexpectedly"):
        cortex.messages("x" * 2_000_000, cli_path=path)


def test_close_does_not_wait_for_a_cli_that_has_stopped_reading(cortex, wrap, short_grace):
    session = cortex.session(cli_path=wrap(f"read _; echo '{READY}'; exec sleep 600"))
    session.send("x" * 2_000_000)
    session.close()
    assert not is_running(session.pid)


def test_a_clean_end_leaves_no_child_thread_task_or_descriptor(cortex, cli, wrap, loop):
    def resources():
        me = psutil.Process()
        descriptors = os.listdir("/dev/fd")
        return {*me.children(), *threading.enumerate(), *loop.call(asyncio.all_tasks), *descriptors}

    def leaked():
        return {each for each in resources() - before if not getattr(each, "done", bool)()}

    cli.turn().stderr("Note").use_tool("Read")
    path = wrap("sleep 600 >/dev/null 2>&1 & echo $! >&2; play")
    before, lines = resources(), []
    cortex.messages(
        iter(["Hi"]), cli_path=path, can_use_tool=lambda *_: Allow(), stderr=lines.append
    )
    assert_ended(lines[:1])
    eventually(lambda: not leaked())


@pytest.mark.parametrize("function", ["query", "create_session"])
def test_dropping_closes(cortex, cli, function):
    cli.turn().pause()
    agent = cortex.call(function, *(["Hi"] if function == "query" else []))
    agent.interrupt()
    pid = agent.pid
    del agent
    gc.collect()
    eventually(lambda: not is_running(pid))


async def cancel(awaitable, when):
    task = asyncio.ensure_future(awaitable)
    await asyncio.sleep(0)  # a task that is cancelled before it starts runs none of its code
    await asyncio.to_thread(eventually, when)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


async def collect(messages):
    return [message async for message in messages]


def test_cancellation_closes_a_query(cli):
    async def main():
        query = nexus_async.cortex.query("Hi", cli_path=cli.path)
        await cancel(collect(query), lambda: cli.prompts)
        assert not is_running(query.pid)

    cli.turn().pause()
    asyncio.run(main())


def test_cancellation_leaves_a_session_usable(cli):
    async def main():
        async with await nexus_async.cortex.create_session(cli_path=cli.path) as session:
            await session.send("Hi")
            await cancel(collect(session.stream()), lambda: cli.prompts)
            await cancel(session.set_model("m"), lambda: subtypes(cli))
            assert subtypes(cli) == ["set_model"]
            await session.interrupt()
            assert (await collect(session.stream()))[-1].is_error
            await session.send("Again")
            assert results(await collect(session.stream())) == ["You said: Again"]

    cli.ignore("set_model")
    cli.turn().pause()
    asyncio.run(main())


def test_cancelling_a_start_or_a_close_still_ends_the_process(cli, wrap, short_grace):
    async def main():
        session = await nexus_async.cortex.create_session(cli_path=wrap("play; exec sleep 600"))
        await cancel(session.close(), lambda: True)
        await asyncio.to_thread(eventually, lambda: not is_running(session.pid))
        cli.ignore("initialize")
        starting = nexus_async.cortex.create_session(cli_path=cli.path)
        await cancel(starting, lambda: len(cli.requests) == 2)
        assert not is_running(cli.launches[1]["pid"])

    asyncio.run(main())


def test_a_loop_that_ends_at_any_step_of_the_start_leaves_nothing(cli):
    async def main(query, steps):
        tasks.append(asyncio.create_task(collect(query)))
        for _ in range(steps):
            await asyncio.sleep(0)

    tasks = []
    for steps in range(8):
        asyncio.run(main(query := nexus_async.cortex.query("Hi", cli_path=cli.path), steps))
        assert query.pid is None or not is_running(query.pid)
    del query, tasks[:]
    gc.collect()  # An unclosed pipe would warn.


def test_close_cancels_a_callback_that_ignores_its_signal(cli):
    async def decide(*_):
        asked.set()
        await asyncio.Event().wait()

    async def main():
        options = {"cli_path": cli.path, "can_use_tool": decide}
        async with await nexus_async.cortex.create_session(**options) as session:
            await session.send("Hi")
            await asked.wait()
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asked = asyncio.Event()
    cli.turn().use_tool("Read")
    asyncio.run(main())


def test_another_loop_is_refused(cli, loop):
    session = loop.call(nexus_async.cortex.create_session, cli_path=cli.path)
    with pytest.raises(CortexError, match="belongs to the event loop that started it"):
        asyncio.run(session.send("Hi"))
    loop.call(session.close)
    asyncio.run(session.close())
