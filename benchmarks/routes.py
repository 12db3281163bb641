"""1,000 slow answers through one Starlette worker with SQLite, beside a bare pipe.

The pipe passes aiohttp's bytes to a `StreamingResponse`. Each of the two runs under uvicorn in a
process of its own, and both at the same time, so the machine's speed cancels. This process plays
the browsers and the agent. A worker's CPU time covers whole turns, so the cost of the store is
spread over each answer's chunks.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import json
import resource
import socket
import subprocess
import sys
import tempfile
import uuid
from collections.abc import AsyncIterator, Iterator

import aiohttp
import attrs
import psutil  # type: ignore[import-untyped]
import uvicorn
from aiohttp import web
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.routing import BaseRoute, Route

from benchmarks.measure import Figure
from nexus_async import AsyncNexusClient
from nexus_async.starlette import chat_routes

STREAMS = 1_000
DELTAS = 100
SECONDS_PER_DELTA = 0.4

_CHAT = "/api/public/v1/deployments/d1/chat"


@attrs.frozen
class Usage:
    """What a worker needed for all the answers. Threads and memory are at their peak."""

    cpu_seconds: float
    threads: int
    bytes_per_stream: float


def routes_cpu(_: str) -> Figure:
    ratio = _usage()["routes"].cpu_seconds / _usage()["pipe"].cpu_seconds
    return Figure("1,000 slow answers through the Starlette routes", "a bare pipe", 2.3, ratio)


def routes_threads(_: str) -> Figure:
    return Figure("The same, threads at the peak", "a count", 50, _usage()["routes"].threads)


def routes_memory(_: str) -> Figure:
    return Figure(
        "The same, memory for each stream", "KiB", 64, _usage()["routes"].bytes_per_stream / 1024
    )


@functools.cache
def _usage() -> dict[str, Usage]:
    async def both() -> dict[str, Usage]:
        pipe, routes = await asyncio.gather(_measure("pipe"), _measure("routes"))
        return {"pipe": pipe, "routes": routes}

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8 * STREAMS), most))
    return asyncio.run(both())


async def _measure(kind: str) -> Usage:
    connector = aiohttp.TCPConnector(limit=0)
    async with _agent() as agent_url, aiohttp.ClientSession(connector=connector) as browsers:
        with _worker(kind, agent_url) as (url, worker):
            await _ask(browsers, url, deltas=1)  # warm up
            cpu_before, memory_before = sum(worker.cpu_times()[:2]), worker.memory_info().rss
            answers = asyncio.gather(
                *(_ask(browsers, url, DELTAS, after=5 * n / STREAMS) for n in range(STREAMS))
            )
            threads = memory = 0
            while not answers.done():
                threads = max(threads, worker.num_threads())
                memory = max(memory, worker.memory_info().rss)
                await asyncio.wait([answers], timeout=0.1)
            await answers
            cpu = sum(worker.cpu_times()[:2]) - cpu_before
    return Usage(cpu, threads, (memory - memory_before) / STREAMS)


async def _ask(browsers: aiohttp.ClientSession, url: str, deltas: int, after: float = 0) -> None:
    await asyncio.sleep(after)
    message = {"id": "m1", "role": "user", "parts": [{"type": "text", "text": str(deltas)}]}
    async with browsers.post(url, json={"id": uuid.uuid4().hex, "messages": [message]}) as response:
        assert (await response.read()).count(b'"text-delta"') == deltas


@contextlib.asynccontextmanager
async def _agent() -> AsyncIterator[str]:
    """A server whose answer has as many deltas as the message says."""

    async def mint(_: web.Request) -> web.Response:
        session = {"token": uuid.uuid4().hex, "chatId": str(uuid.uuid4())}
        return web.json_response({"success": True, "data": session})

    async def answer(request: web.Request) -> web.StreamResponse:
        deltas = int((await request.json())["content"])
        frames = [
            {"type": "start"},
            {"type": "text-start", "id": "t"},
            *[{"type": "text-delta", "id": "t", "delta": "word "}] * deltas,
            {"type": "text-end", "id": "t"},
            {"type": "finish", "finishReason": "stop"},
        ]
        response, turn = (
            web.StreamResponse(headers={"Content-Type": "text/event-stream"}),
            uuid.uuid4(),
        )
        await response.prepare(request)
        for number, frame in enumerate(frames, 1):
            await response.write(f"id: {turn}:{number}\ndata: {json.dumps(frame)}\n\n".encode())
            await asyncio.sleep(SECONDS_PER_DELTA)
        await response.write_eof(b"data: [DONE]\n\n")
        return response

    app = web.Application()
    app.add_routes([web.post(f"{_CHAT}-session", mint), web.post(_CHAT, answer)])
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=STREAMS).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


@contextlib.contextmanager
def _worker(kind: str, agent_url: str) -> Iterator[tuple[str, psutil.Process]]:
    with (
        socket.create_server(("127.0.0.1", 0), backlog=STREAMS) as listener,
        tempfile.TemporaryDirectory() as folder,
    ):
        fd = listener.fileno()
        command = [sys.executable, "-m", "benchmarks.routes", kind, agent_url, folder, str(fd)]
        with subprocess.Popen(command, pass_fds=[fd]) as process:
            try:
                url = f"http://127.0.0.1:{listener.getsockname()[1]}/api/chat"
                yield url, psutil.Process(process.pid)
            finally:
                process.kill()


def _pipe(agent_url: str) -> list[BaseRoute]:
    @functools.cache
    def session() -> aiohttp.ClientSession:
        return aiohttp.ClientSession(agent_url, connector=aiohttp.TCPConnector(limit=0))

    async def pipe(request: Request) -> StreamingResponse:
        text = (await request.json())["messages"][-1]["parts"][0]["text"]
        response = await session().post(_CHAT, json={"content": text})
        return StreamingResponse(response.content.iter_any(), media_type="text/event-stream")

    return [Route("/api/chat", pipe, methods=["POST"])]


def _serve(kind: str, agent_url: str, folder: str, fd: str) -> None:
    if kind == "pipe":
        routes = _pipe(agent_url)
    else:
        client, store = AsyncNexusClient("benchmark", agent_url), f"sqlite:///{folder}/chats.db"
        routes = chat_routes(client, "d1", user=lambda request: "ada", store=store)
    uvicorn.run(Starlette(routes=routes), fd=int(fd), log_level="warning")


WORKLOADS = (routes_cpu, routes_threads, routes_memory)

if __name__ == "__main__":
    _serve(*sys.argv[1:])
