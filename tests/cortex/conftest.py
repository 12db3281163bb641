"""Both Cortex clients behind one sync interface, and the stand-in CLI for them to drive."""

import asyncio
import contextlib
import os
import threading

import pytest

import nexus.cortex
import nexus_async.cortex
from nexus.testing import ScriptedCortex
from tests.support.blocking import unwrap


@pytest.fixture(autouse=True)
def _no_real_cli(monkeypatch, tmp_path):
    """Leave no place where a `cortex` of this machine could be found."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.fixture(autouse=True)
def _no_short_limits(monkeypatch):
    """A stalled machine must not trip a limit. A test of one of these limits shortens it."""
    for limit in (
        "nexus.cortex._process.child.GRACE",
        "nexus.cortex._process.child._REAP_TIMEOUT",
        "nexus.cortex._process.version._TIMEOUT",
        "nexus.cortex._protocol.ask._INTERRUPT_TIMEOUT",
        "nexus.cortex._protocol.query._ITERATOR_TIMEOUT",
        "nexus.cortex._protocol.stderr._STALL_TIMEOUT",
        "nexus.cortex._protocol.supervisor._DRAIN_TIMEOUT",
        "nexus_async.cortex._pump._CANCEL_TIMEOUT",
    ):
        monkeypatch.setattr(limit, 100)
    monkeypatch.setattr("nexus.cortex._process.child._LEFTOVER_GRACE", 0)


@pytest.fixture
def cli():
    with ScriptedCortex() as cli:
        yield cli


@pytest.fixture
def wrap(cli, tmp_path):
    """Makes a shell script to use as the CLI. In it, `play` runs the stand-in."""

    def wrap(body, version="play"):
        path = tmp_path / "wrapped-cli"
        alias = f"""alias play='{cli.path} "$@"'"""
        answer_version = f'if [ "$1" = --version ]; then {version}; exit; fi'
        path.write_text(f"#!/bin/sh\nPATH={os.defpath}\n{alias}\n{answer_version}\n{body}\n")
        path.chmod(0o755)
        return path

    return wrap


@pytest.fixture
def short_grace(monkeypatch):
    monkeypatch.setattr("nexus.cortex._process.child.GRACE", 0.02)


class CortexUnderTest:
    """The functions of the package under test. They run on the stand-in unless told otherwise."""

    def __init__(self, flavour, loop, cli, stack):
        self.is_async = flavour == "async"
        self.package = nexus_async.cortex if self.is_async else nexus.cortex
        self._loop, self._cli, self._stack = loop, cli, stack

    def call(self, name, /, *args, **options):
        """Call a function, and keep no reference to its result."""
        function = getattr(self.package, name)
        if self.is_async:
            function = self._loop.blocking(function)
        return function(*args, **{"cli_path": self._cli.path, **options})

    def query(self, prompt="Hi", **options):
        return self._stack.enter_context(contextlib.closing(self.call("query", prompt, **options)))

    def session(self, **options):
        return self._stack.enter_context(contextlib.closing(self.call("create_session", **options)))

    def messages(self, prompt="Hi", **options):
        return list(self.query(prompt, **options))

    def run(self, prompt="Hi", **options):
        return self.call("run", prompt, **options)

    def event(self):
        """An event of the package's kind, and a function that calls its methods safely."""
        event = asyncio.Event() if self.is_async else threading.Event()
        return event, lambda method: self._loop.call(getattr(event, method))

    def callback(self, steps):
        """A plain function or an `async def`, from a generator that yields where one awaits."""

        def plain(*args):
            generator, value = steps(*args), None
            try:
                while True:
                    value = generator.send(value)
            except StopIteration as done:
                return done.value

        async def awaiting(*args):
            generator, value = steps(*args), None
            try:
                while True:
                    value = await generator.send(value)
            except StopIteration as done:
                return done.value

        return awaiting if self.is_async else plain

    raw = staticmethod(unwrap)


@pytest.fixture
def cortex(flavour, loop, cli):
    with contextlib.ExitStack() as stack:
        yield CortexUnderTest(flavour, loop, cli, stack)


@pytest.fixture(params=["query", "session"])
def start(request, cortex):
    """Makes a Query or a Session."""
    return getattr(cortex, request.param)
