"""One client across threads, tasks, forks and event loops."""

import asyncio
import gc
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus_async import AsyncNexusClient
from tests.support.turns import TOKEN, ask, events_of, frames_of, resuming, sse
from tests.support.wire import FIN, HOLD, PATIENCE, ok, refusal, respond, wait_until

OPENING = events_of(frames_of("a"))[:3]


def test_sixteen_callers_mix_nothing_and_reuse_connections(api, wire):
    together = threading.Barrier(16, timeout=PATIENCE)

    def echo(request):
        together.wait()
        return ok({"turnId": request.headers["x-chat-session-token"] + request.path})

    def work(n):
        return [api.chat.status(f"d{n}", token=f"token{n}").turn_id for _ in range(5)]

    wire.script(echo)
    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(work, range(16)))
    assert results == [[f"token{n}/deployments/d{n}/chat/status"] * 5 for n in range(16)]
    assert wire.accepted == 16


def test_many_open_streams_block_no_other_call(api, wire):
    wire.script(*[sse(*OPENING, HOLD)] * 120, ok("fine"))
    streams = [ask(api) for _ in range(120)]
    assert api.request("GET", "/x") == "fine"
    for stream in streams:
        stream.close()


FORK = """
import asyncio, os, sys, nexus, nexus_async

flavour, url = sys.argv[1:]
if flavour == "sync":
    client, run = nexus.NexusClient("key", url), lambda result: result
else:
    client, run = nexus_async.AsyncNexusClient("key", url), asyncio.Runner().run

assert run(client.request("GET", "/before")) == "/before"
if (child := os.fork()) == 0:
    if flavour == "async":
        parents, run = run, asyncio.Runner().run
    assert run(client.request("GET", "/child")) == "/child"
    try:
        run(client.with_options(timeout=0.2).request("GET", "/slow"))
    except nexus.NexusTimeoutError:
        run(client.close())
        os._exit(0)
    os._exit(1)
assert os.waitpid(child, 0)[1] == 0
assert run(client.with_options(max_retries=0).request("GET", "/after")) == "/after"
run(client.close())
"""


def test_a_forked_child_has_its_own_sockets(flavour, secure_wire):
    secure_wire.script(lambda request: [HOLD] if request.path == "/slow" else ok(request.path))
    subprocess.run([sys.executable, "-c", FORK, flavour, secure_wire.url], check=True)
    used = {request.path: request.connection for request in secure_wire.requests}
    assert used["/before"] == used["/after"] != used["/child"]


@pytest.mark.parametrize("server", ["wire", "secure_wire"])
def test_an_async_client_works_in_one_loop_after_another(request, server):
    wire = request.getfixturevalue(server)
    client = AsyncNexusClient("key", wire.url, max_retries=0)
    for _ in range(3):
        assert asyncio.run(client.request("POST", "/x")) == {}
        wire.wait_for_hang_up()
    asyncio.run(client.close())


def test_an_async_client_works_in_several_loops_at_once(wire):
    together = threading.Barrier(4, timeout=PATIENCE)
    wire.script(lambda request: [lambda sock: together.wait(), *ok(request.path)])
    client, paths = AsyncNexusClient("key", wire.url), ["/a", "/b", "/c", "/d"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda path: asyncio.run(client.request("GET", path)), paths)) == paths


@pytest.mark.filterwarnings("ignore:Unclosed connection:ResourceWarning")  # true, and aiohttp's
def test_a_stream_may_outlive_its_loop(wire):
    wire.script(sse(*OPENING, HOLD), sse(*OPENING, HOLD), resuming(frames_of("a", "b")))
    client = AsyncNexusClient("key", wire.url)

    async def begin():
        stream = await ask(client)
        await anext(stream)
        return stream

    asyncio.run(asyncio.run(begin()).close())
    assert asyncio.run(asyncio.run(begin()).final_message()).text == "ab"
    gc.collect()  # while that warning is ignored


def test_an_async_stream_has_hung_up_once_it_is_closed(wire):
    async def main():
        async with AsyncNexusClient("key", wire.url) as client:
            await (await ask(client)).close()
            wire.wait_for_hang_up()  # blocks the loop

    wire.script(sse(*OPENING, HOLD))
    asyncio.run(main())


async def read_an_answer(client):
    stream = await client.chat.stream("d1", token=TOKEN, content="Hi")
    await stream.final_message()


@pytest.mark.parametrize(
    ("reply", "work"),
    [
        ([HOLD], lambda client: client.agents.get("a1")),
        (respond(200, b"{", end=HOLD), lambda client: client.agents.get("a1")),
        ([*refusal(429, 50), FIN], lambda client: client.agents.get("a1")),
        (sse(*OPENING, HOLD), read_an_answer),
    ],
    ids=["headers", "body", "retry wait", "stream"],
)
def test_cancellation_passes_through_and_hangs_up(wire, reply, work):
    async def main():
        async with AsyncNexusClient("key", wire.url) as client:
            task = asyncio.create_task(work(client))
            await asyncio.to_thread(wait_until, lambda: wire.requests)
            await asyncio.sleep(0.03)  # would never return, were the loop blocked
            assert task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            await asyncio.to_thread(wire.wait_for_hang_up)

    wire.script(reply)
    asyncio.run(main())
    assert len(wire.requests) == 1


def test_reading_a_file_does_not_block_the_loop(wire):
    async def main():
        source, sink = os.pipe()
        async with AsyncNexusClient("key", wire.url) as client:
            with os.fdopen(source, "rb") as file:
                task = asyncio.create_task(client.documents.upload_file(file=file, file_name="a"))
                await asyncio.sleep(0.02)
                os.write(sink, b"late content")
                os.close(sink)
                await task

    asyncio.run(main())
    assert b"late content" in wire.requests[0].body
