"""`chat.ask_many` on the local server, which runs in its own process: its speed and its memory."""

from __future__ import annotations

import asyncio
import contextlib
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure
from nexus import NexusClient
from nexus_async import AsyncNexusClient

_QUESTIONS, _AT_ONCE = 400, 50
_IDEAL = _QUESTIONS / _AT_ONCE  # seconds
_SERVER = """
import sys, time
from nexus.testing import LocalNexus

with LocalNexus() as server:
    server.reply(lambda _: time.sleep(float(sys.argv[1])) or ("x" * 99 + " ") * 10)
    print(server.api_key, server.url, server.deployment_id, flush=True)
    sys.stdin.read()
"""


def many(_: str) -> Figure:
    with _server(delay=1) as (key, url, deployment_id), NexusClient(key, url) as client:
        seconds = _seconds(partial(_ask, client, deployment_id, _QUESTIONS))
    return Figure("400 one-second answers, 50 at a time", "the ideal 8 s", 1.25, seconds / _IDEAL)


def amany(_: str) -> Figure:
    async def ask(key: str, url: str, deployment_id: str) -> None:
        async with AsyncNexusClient(key, url) as client:
            with _new_checkpoint() as path:
                answers = await client.chat.ask_many(
                    deployment_id, _questions(_QUESTIONS), concurrency=_AT_ONCE, checkpoint=path
                )
        assert not answers.failed

    with _server(delay=1) as server:
        seconds = _seconds(lambda: asyncio.run(ask(*server)))
    return Figure("The same on the async client", "the ideal 8 s", 1.25, seconds / _IDEAL)


def many_memory(_: str) -> Figure:
    with _server(delay=0) as (key, url, deployment_id), NexusClient(key, url) as client:
        _ask(client, deployment_id, _AT_ONCE)  # warm up
        small, large = (_peak(partial(_ask, client, deployment_id, n)) / n for n in (500, 5000))
    return Figure("5,000 answers, peak memory for each", "500 answers", 1.25, large / small)


def _ask(client: NexusClient, deployment_id: str, count: int) -> None:
    with _new_checkpoint() as path:
        answers = client.chat.ask_many(
            deployment_id, _questions(count), concurrency=_AT_ONCE, checkpoint=path
        )
    assert not answers.failed


def _questions(count: int) -> list[str]:
    return [f"Question {number}" for number in range(count)]


def _seconds(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def _peak(work: Callable[[], object]) -> int:
    """The most bytes in use. `measure.memory` would first run all of `work` to warm up."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@contextlib.contextmanager
def _new_checkpoint() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "run.jsonl")


@contextlib.contextmanager
def _server(delay: float) -> Iterator[list[str]]:
    """The key, the URL and the deployment's id of a server whose answers have 1,000 characters."""
    command = [sys.executable, "-c", _SERVER, str(delay)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout is not None
        yield run.stdout.readline().split()


WORKLOADS = (many, amany, many_memory)
