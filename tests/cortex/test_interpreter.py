"""Exit, death, fork and Ctrl-C, each in an interpreter of its own."""

import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from tests.cortex.helpers import assert_ended, eventually, subtypes

ROOT = Path(__file__).parents[2]


@pytest.fixture
def start(flavour, cli):
    """Starts a program that is written for asyncio; for the sync client its awaits are cut out."""
    started = []

    def start(body, *, cli_path=cli.path, run="asyncio.run(main())"):
        source = "async def main():\n" + textwrap.indent(textwrap.dedent(body), "    ")
        if flavour == "sync":
            source = re.sub(r"\b(async|await) ", "", source).replace("anext(", "next(")
            source, run = f"from nexus import cortex\n{source}", "main()"
        else:
            source = f"import asyncio\nfrom nexus_async import cortex\n{source}"
        prelude = (
            "import os, signal, sys, threading, nexus.cortex._process.child\n"
            "child = nexus.cortex._process.child; child.GRACE = child._LEFTOVER_GRACE = 0.02\n"
            "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        )
        process = subprocess.Popen(
            [sys.executable, "-uc", f"{prelude}{source}\n{run}"],
            cwd=ROOT,
            env={**os.environ, "CORTEX_CODE_CLI_PATH": str(cli_path)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


STUBBORN = "trap '' TERM; sleep 600 & echo $$ $! >> {pids}; play; wait"
LEAVE_OPEN = """
    global kept
    asked = threading.Event()
    def decide(*_):
        asked.set()
        threading.Event().wait()
    kept = [await cortex.create_session(can_use_tool=decide), cortex.query("Hi")]
    await kept[0].send("Hi")
    await anext(kept[1])
    while not asked.is_set():
        await kept[0].set_model("m")
"""


@pytest.mark.parametrize(
    ("flavour", "run"),
    [
        ("sync", None),
        ("async", "asyncio.run(main())"),
        ("async", "asyncio.new_event_loop().run_until_complete(main())"),
        ("async", "loop = asyncio.new_event_loop(); loop.run_until_complete(main()); loop.close()"),
    ],
)
def test_an_exit_without_close_is_quiet_and_leaves_nothing(start, cli, wrap, tmp_path, run):
    cli.turn().use_tool("Read")
    pids = tmp_path / "pids"
    process = start(LEAVE_OPEN, cli_path=wrap(STUBBORN.format(pids=pids)), run=run)
    assert (*process.communicate(), process.returncode) == ("", "", 0)
    family = pids.read_text().split()
    assert len(family) == 4
    assert_ended(family)


def test_a_killed_interpreter_leaves_nothing(start, wrap, tmp_path):
    body = "kept = await cortex.create_session(); print('up'); signal.pause()"
    process = start(body, cli_path=wrap(STUBBORN.format(pids=tmp_path / "pids")))
    assert process.stdout.readline() == "up\n"
    family = [each.pid for each in psutil.Process(process.pid).children(recursive=True)]
    assert len(family) == 4  # with the watchdog
    process.kill()
    assert_ended(family)


def test_a_fork_neither_uses_nor_ends_nor_holds_its_parents_cli(start, cli):
    process = start(
        """
        import atexit, warnings
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking with threads
        nexus.cortex._process.child.GRACE = 600  # so close returns only if the CLI sees stdin end
        session = await cortex.create_session()
        (done, say_done), (release, say_release) = os.pipe(), os.pipe()
        if not os.fork():
            try:
                await session.send("From the fork")
            except cortex.CortexError as error:
                print(error)
            await session.close()
            atexit._run_exitfuncs()
            os.write(say_done, b".")
            os.read(release, 1)
            os._exit(0)
        os.read(done, 1)
        await session.send("From the parent")
        print([message async for message in session.stream()][-1].result)
        await session.close()
        os.write(say_release, b".")
        """
    )
    output, errors = process.communicate()
    assert output.splitlines() == [
        "This session belongs to the process that started it, not to a fork.",
        "You said: From the parent",
    ]
    assert (errors, cli.prompts) == ("", ["From the parent"])


def test_ctrl_c_closes_a_query(start, cli):
    cli.turn().pause()
    process = start(
        """
        query = cortex.query("Hi")
        try:
            async for message in query:
                pass
        finally:
            print(query)
        """
    )
    eventually(lambda: cli.prompts)
    wait_for_sleep(process)
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate()
    assert output == f"<Query pid={cli.launches[0]['pid']} ended>\n"
    assert errors.endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize("flavour", ["sync"])  # asyncio turns Ctrl-C into a cancellation
def test_ctrl_c_interrupts_a_sessions_turn(start, cli):
    cli.turn().pause()
    process = start(
        """
        with cortex.create_session() as session:
            session.send("Hi")
            try:
                list(session.stream())
            except KeyboardInterrupt:
                print(list(session.stream())[-1].subtype)
            session.send("Again")
            print(list(session.stream())[-1].result)
        """
    )
    eventually(lambda: cli.prompts)
    wait_for_sleep(process)
    process.send_signal(signal.SIGINT)
    assert process.communicate() == ("error_during_execution\nYou said: Again\n", "")
    assert subtypes(cli) == ["interrupt"]


def wait_for_sleep(process):
    """Wait until the program has nothing left to do but wait for the CLI."""
    tasks, calm = Path(f"/proc/{process.pid}/task"), []

    def is_calm():
        try:
            calm.append(all(" S " in (task / "stat").read_text() for task in tasks.iterdir()))
        except OSError:  # A thread has just ended.
            calm.append(False)
        return calm[-5:] == [True] * 5

    eventually(is_calm)


def test_what_each_import_loads():
    source = """
        import sys, nexus
        assert "nexus.cortex" not in sys.modules
        from nexus import cortex
        from nexus.testing import ScriptedCortex
        assert cortex.run("Hi", cli_path=ScriptedCortex().path).output is None
        assert not {"asyncio", "aiohttp", "nexus_async", "pydantic"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(source)], cwd=ROOT, check=True)
