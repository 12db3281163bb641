"""The CLI's stderr, as messages and through the callback."""

import asyncio
import threading
import time

import pytest

import nexus.cortex as sdk
from tests.cortex.helpers import eventually, of_type, results


def test_stderr_comes_as_messages_and_to_the_callback(cortex, cli, caplog):
    def report(line):
        lines.append(line)
        raise ValueError("A faulty callback")

    lines = []
    cli.turn().stderr("one\r").stderr("twö")
    events = of_type("stderr", cortex.messages(stderr=report))
    assert [each.data for each in events] == lines == ["one", "twö"]
    assert events[0].to_dict() == {"type": "stderr", "data": "one"}
    assert "A faulty callback" in caplog.text


def test_an_async_stderr_callback_is_for_the_async_client(cortex, cli, caplog):
    async def report(line):
        lines.append(line)
        raise ValueError("A faulty callback")

    lines = []
    cli.turn().stderr("one").stderr("two")
    if cortex.is_async:
        cortex.messages(stderr=report)
        assert lines == ["one", "two"]
        assert "A faulty callback" in caplog.text
    else:
        with pytest.raises(sdk.CortexError, match="stderr must be a plain function"):
            cortex.messages(stderr=report)


@pytest.mark.parametrize(
    ("line", "times"), [("x" * 999, 4000), ("x" * 3_000_000, 1)], ids=["lines", "one"]
)
def test_a_flood_of_stderr_loses_only_old_messages_and_no_callback_line(cortex, cli, line, times):
    release, lines = threading.Event(), []
    cli.turn().stderr("first").stderr(line, times=times).stderr("last").exit()
    session = cortex.session(stderr=lambda line: release.wait() and lines.append(line))
    session.send("Hi")
    eventually(lambda: "ready" not in repr(session))  # The CLI exits, so its stderr was drained.
    release.set()
    eventually(lambda: "last" in lines)
    seen = []
    with pytest.raises(sdk.CortexError) as caught:
        seen.extend(session.stream())
    kept = [each.data for each in of_type("stderr", seen)]
    assert (len(of_type("system", seen)), kept[-1], "first" in kept) == (1, "last", False)
    assert 1 << 19 < sum(map(len, kept)) <= 1 << 20
    assert lines == ["first", *[line] * times, "last"]
    assert caught.value.stderr.endswith("x\nlast")
    assert len(caught.value.stderr) <= 4096


def test_a_callback_that_is_too_far_behind_ends_the_cli_and_loses_no_line(cortex, cli, monkeypatch):
    monkeypatch.setattr("nexus.cortex._protocol.stderr._BACKLOG_LIMIT", 1 << 20)
    release, lines = threading.Event(), []
    cli.turn().stderr("x" * 999, times=2000).say("Done")
    session = cortex.session(stderr=lambda line: release.wait() and lines.append(line))
    session.send("Hi")
    eventually(lambda: "ready" not in repr(session))
    release.set()
    with pytest.raises(sdk.CortexError, match="stderr callback is more than 1 MiB behind"):
        list(session.stream())
    session.close()
    assert lines == ["x" * 999] * 2000


def test_the_callback_gets_blank_lines_and_survives_its_own_exit(cortex, cli):
    def report(line):
        lines.append(line)
        raise SystemExit

    lines = []
    cli.turn().stderr("one\n\n two ")
    events = of_type("stderr", cortex.messages(stderr=report))
    assert (lines, [each.data for each in events]) == (["one", "", " two "], ["one", " two "])


@pytest.fixture
def after_stderr(cli, monkeypatch):
    """Scripts `text` on stderr. The turn goes on once the callback has set the returned event."""
    monkeypatch.setattr("nexus.cortex._protocol.supervisor._DRAIN_TIMEOUT", 0.01)

    def script(text):
        arrived = threading.Event()
        cli.turn().stderr(text).use_tool("Read").say("Done")
        return arrived, {"can_use_tool": lambda *_: arrived.wait() and sdk.Allow()}

    return script


@pytest.mark.parametrize("call", ["run", "messages"])
def test_the_end_waits_for_a_slow_callback(cortex, after_stderr, caplog, call):
    def report(line):
        arrived.set()
        yield (asyncio.sleep if cortex.is_async else time.sleep)(0.01)
        lines.append(line)

    lines, expected = [], [str(number) for number in range(8)]
    arrived, options = after_stderr("\n".join(expected))
    getattr(cortex, call)(stderr=cortex.callback(report), **options)
    assert (lines, caplog.records) == (expected, [])


def test_a_stuck_callback_does_not_block_the_end_and_still_gets_every_line(
    cortex, after_stderr, monkeypatch, caplog
):
    def report(line):
        arrived.set()
        yield release.wait()
        lines.append(line)

    monkeypatch.setattr("nexus.cortex._protocol.stderr._STALL_TIMEOUT", 0.01)
    lines, (release, call) = [], cortex.event()
    arrived, options = after_stderr("one\ntwo")
    assert results(cortex.messages(stderr=cortex.callback(report), **options)) == ["Done"]
    assert "more line(s) to read" in caplog.text
    call("set")
    eventually(lambda: lines == ["one", "two"])
