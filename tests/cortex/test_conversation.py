"""The life of queries and sessions, and the prompts of a query."""

import asyncio
import json
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import nexus.cortex
from nexus.cortex import CortexError
from tests.cortex.helpers import eventually, is_running, results, subtypes, types


def test_a_query_starts_at_its_first_use_and_closes_past_its_result(cortex, cli):
    query = cortex.query("Hello")
    assert (query.pid, cli.launches) == (None, [])
    assert types(query) == ["system", "assistant", "result"]
    assert query.pid == cli.launches[0]["pid"]
    assert not is_running(query.pid)
    assert list(query) == []
    assert cli.received[1] == {
        "type": "user",
        "session_id": "default",
        "parent_tool_use_id": None,
        "message": {"role": "user", "content": [{"type": "text", "text": "Hello"}]},
    }


@pytest.mark.parametrize("kind", [list, iter])
def test_each_prompt_goes_after_the_previous_result(cortex, cli, kind):
    query, models = cortex.query(kind(["a", {"message": {"content": "b"}}])), []
    for message in query:
        if message.type == "assistant":
            models.append(message.model)
        if message.type == "result" and len(models) == 1:
            query.set_model("second")
            query.stream_input(kind(["c", "d"]))
            query.stream_input("ef")
    assert cli.prompts == ["a", "b", "c", "d", "ef"]
    assert models == ["scripted"] + ["second"] * 4


@pytest.mark.parametrize("kind", [list, iter])
def test_no_prompts(cortex, cli, kind):
    assert results(cortex.messages(kind([]))) == cli.prompts == []


def test_a_generator_of_prompts_sees_the_previous_result_and_stays_on_one_thread(cli):
    def prompts():
        for _ in range(3):
            threads.add(threading.current_thread())
            yield str(seen)

    seen, threads = [], set()
    for message in nexus.cortex.query(prompts(), cli_path=cli.path):
        if message.type == "result":
            seen.append(len(seen))
    assert (cli.prompts, len(threads)) == (["[]", "[0]", "[0, 1]"], 1)


def test_async_iterables_of_prompts(cortex, cli):
    async def prompts(*texts):
        for text in texts:
            await asyncio.sleep(0)
            yield text

    if cortex.is_async:
        query = cortex.query(prompts("a", "b"))
        query.stream_input(prompts("c"))
        assert results(query) == ["You said: a", "You said: b", "You said: c"]
    else:
        with pytest.raises(CortexError, match=r"needs nexus_async\.cortex"):
            cortex.query(prompts())


def test_an_exception_from_the_prompts_reaches_the_reader(cortex):
    def prompts():
        yield "a"
        raise failure

    failure, seen = KeyError("No more"), []
    query = cortex.query(prompts())
    with pytest.raises(KeyError) as caught:
        seen.extend(query)
    assert (caught.value, results(seen)) == (failure, ["You said: a"])
    assert not is_running(query.pid)


@pytest.mark.parametrize("prompt", [None, 5, b"Hi", {"content": "Hi"}, [5], range(1)])
def test_what_is_not_a_prompt(cortex, prompt):
    with pytest.raises(CortexError, match="A prompt is a string or a dict"):
        cortex.messages(prompt)


def test_close_frees_a_reader_whose_prompts_are_blocked(cortex):
    prompts = queue.SimpleQueue()
    prompts.put("a")
    query, seen = cortex.query(iter(prompts.get, None)), []
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(seen.extend, query)
        eventually(lambda: results(seen))
        query.close()
        reading.result()
    prompts.put(None)


def test_frames_may_precede_the_handshakes_response(cortex, cli):
    cli.startup.emit({"type": "early"}).ask("can_use_tool", tool_name="Read", input={})
    assert types(cortex.messages(can_use_tool=lambda *_: nexus.cortex.Allow()))[0] == "early"
    assert cli.answers[0]["response"]["behavior"] == "allow"


@pytest.mark.parametrize("kind", [list, iter])
def test_interrupting_a_query_that_has_not_started(cortex, cli, kind):
    cli.turn().pause()
    query = cortex.query(kind(["Hi"]))
    query.interrupt()
    assert list(query)[-1].subtype == "error_during_execution"


def test_large_writes_from_many_threads_while_nobody_reads(cortex, cli):
    cli.turn().say("x" * 1_000_000).use_tool("Read")
    session = cortex.session(can_use_tool=lambda *_: nexus.cortex.Allow())
    prompts = [letter * 500_000 for letter in "abcd"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda text: (session.send(text), session.set_model("m")), prompts))
    eventually(lambda: len(cli.prompts) == 4)
    assert sorted(cli.prompts) == prompts
    assert cli.tool_calls[0].allowed
    assert [len(results(session.stream())) for _ in prompts] == [1] * 4


def test_first_use_from_many_threads_starts_one_process(cortex, cli):
    query = cortex.query()
    with ThreadPoolExecutor() as pool:
        list(pool.map(query.set_model, "abcd"))
    assert (len(cli.launches), len(subtypes(cli))) == (1, 4)


def test_close_is_repeatable_and_later_calls_raise(start, cli):
    agent = start()
    agent.close()
    agent.close()
    calls = [agent.interrupt, agent.initialization_result, lambda: agent.set_model("m")]
    if hasattr(agent, "send"):
        calls += [lambda: agent.send("Hi"), lambda: list(agent.stream())]
    else:
        calls += [lambda: agent.stream_input(["Hi"])]
        assert (list(agent), cli.launches) == ([], [])
    for call in calls:
        with pytest.raises(CortexError, match="is closed"):
            call()


def test_close_sends_what_was_queued_and_frees_those_who_wait(cortex, cli):
    cli.ignore("set_model")
    cli.turn().pause()
    session, seen = cortex.session(), []
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(seen.extend, session.stream())
        asking = pool.submit(session.set_model, "m")
        eventually(lambda: seen and subtypes(cli))
        session.send("x" * 1_000_000)
        session.close()
        assert reading.result() is None
        assert "is closed" in str(asking.exception())
    assert len(json.dumps(cli.received[-1])) > 1_000_000


def test_fork_session(cortex, cli):
    cli.startup.emit({"type": "system", "subtype": "init", "session_id": "copy"})
    assert cortex.call("fork_session", session_id="old", up_to_message_id="m1", model="m") == "copy"
    [launch] = cli.launches
    flags = "--model m --resume old --resume-session-at m1 --fork-session"
    assert launch["arguments"][4:] == flags.split()
    assert cli.prompts == []
    assert not is_running(launch["pid"])


@pytest.mark.parametrize(
    ("then", "complaint"), [("exit 3", "exit code 3"), ("read _", "within control_timeout")]
)
def test_a_fork_that_is_never_named(cortex, wrap, then, complaint):
    reply = {"type": "control_response", "response": {"subtype": "success", "request_id": "r1"}}
    path = wrap(f"read _; echo '{json.dumps(reply)}'; {then}")
    with pytest.raises(CortexError, match=complaint):
        cortex.call(
            "fork_session", "old", cli_path=path, control_timeout=0.1 if "_" in then else 60
        )


def test_both_packages_have_the_same_names(cortex):
    def names(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert cortex.package.__all__ == nexus.cortex.__all__
    for name in ("Query", "Session"):
        assert names(getattr(cortex.package, name)) == names(getattr(nexus.cortex, name))
