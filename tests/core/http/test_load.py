"""Many callers at once: the connection limit."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus_async import AsyncNexusClient
from tests.support.turns import ask, frames_of, resuming
from tests.support.wire import HOLD, ok, refusal, wait_until


@pytest.fixture
def pool():
    with ThreadPoolExecutor(100) as pool:
        yield pool


def test_calls_beyond_the_limit_wait_outside_their_deadline(connect, wire, pool, skip_ahead):
    wire.script([skip_ahead(10), *ok("fine")])
    api = connect(wire.url, max_connections=1)
    assert list(pool.map(lambda _: api.request("GET", "/x"), range(16))) == ["fine"] * 16
    assert wire.accepted == 1


def test_slow_calls_and_streams_do_not_hold_up_quick_calls(connect, wire, pool):
    release = threading.Event()
    api = connect(wire.url, max_connections=1)
    wire.script([release, *ok({})], [release, *ok({})], resuming(frames_of("Hi")), ok({}))
    calls = [pool.submit(api.documents.upload_file, file=b"text", file_name="a.txt")]
    wait_until(lambda: len(wire.requests) == 1)
    calls += [pool.submit(api.analytics.export_csv), pool.submit(api.agents.get, "a1")]
    wait_until(lambda: len(wire.requests) == 2)
    assert ask(api).final_message().text == "Hi"
    release.set()
    for call in calls:
        call.result()
    assert [request.path.split("/")[1] for request in wire.requests] == [
        *("documents", "agents", "deployments", "analytics")
    ]


def test_a_cancelled_call_gives_up_its_slot_or_its_place(wire):
    async def main():
        async with AsyncNexusClient("key", wire.url, max_connections=1) as client:
            tasks = [asyncio.create_task(client.request("GET", f"/{n}")) for n in range(4)]
            await asyncio.to_thread(wait_until, lambda: wire.requests)
            for task in tasks[:3]:
                task.cancel()
            return await tasks[3]

    wire.script([HOLD], ok("fine"))
    assert asyncio.run(main()) == "fine"
    assert [request.path for request in wire.requests] == ["/0", "/3"]


def test_the_limit_holds_across_event_loops(wire, pool):
    in_progress, most = [], []

    def reply(request):
        in_progress.append(request)
        most.append(len(in_progress))
        return [0.02, lambda sock: in_progress.pop(), *ok({})]

    wire.script(reply)
    client = AsyncNexusClient("key", wire.url, max_connections=1)
    list(pool.map(lambda _: asyncio.run(client.request("GET", "/x")), range(6)))
    assert most == [1] * 6


ABANDON = """
import asyncio, sys
from nexus_async import AsyncNexusClient

client = AsyncNexusClient("key", sys.argv[1], max_retries=0, max_connections=3)

async def abandon(call):
    await asyncio.gather(client.request("GET", "/refused"), *(call() for _ in range(8)))

async def later():
    upload = client.documents.upload_file(file=b"a", file_name="a.txt")
    await asyncio.gather(upload, *(client.request("GET", "/x") for _ in range(5)))

with asyncio.Runner() as lasting:
    lasting.run(later())
    for call in lambda: client.request("GET", "/held"), client.analytics.export_csv:
        for run in asyncio.run, lasting.run:
            loop = asyncio.new_event_loop()
            try:
                loop.run_until_complete(abandon(call))
            except Exception:
                loop.close()
            assert loop.is_closed()
            run(later())
"""


def test_a_new_call_takes_back_the_slots_of_a_closed_loop(wire):
    replies = {"/refused": refusal(400), "/held": [HOLD], "/analytics/export": [HOLD]}
    wire.script(lambda request: replies.get(request.path, ok({})))
    subprocess.run([sys.executable, "-c", ABANDON, wire.url], check=True, timeout=60)


GATHER = """
import asyncio, resource, sys
from nexus_async import AsyncNexusClient

resource.setrlimit(resource.RLIMIT_NOFILE, (384, 384))

async def main():
    async with AsyncNexusClient("key", sys.argv[1], max_retries=0) as client:
        calls = [client.request("POST", "/x") for _ in range(400)]
        calls += [client.documents.upload_file(file=sys.argv[2]) for _ in range(400)]
        await asyncio.gather(*calls)

asyncio.run(main())
"""


def test_a_huge_gather_stays_within_the_descriptor_limit(wire, tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(70_000))
    wire.keeps_bodies = False
    subprocess.run([sys.executable, "-c", GATHER, wire.url, tmp_path / "a.bin"], check=True)
    assert len(wire.requests) == 800
