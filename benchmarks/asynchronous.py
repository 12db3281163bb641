"""The async client beside a bare `aiohttp.ClientSession` that reads dicts."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import TypeAlias

import aiohttp

from benchmarks.measure import Cost, Figure, cpu, ratios
from benchmarks.synchronous import KEY, TOKEN
from nexus_async import AsyncNexusClient

_Bare: TypeAlias = Callable[[aiohttp.ClientSession, str], Awaitable[None]]
_Ours: TypeAlias = Callable[[AsyncNexusClient], Awaitable[None]]


def async1(url: str) -> Figure:
    ratio = _compare(url, _bare_call, _our_call, at_once=1, times=400)
    return Figure("Async calls, in turn", "bare aiohttp", 1.3, ratio)


def async200(url: str) -> Figure:
    ratio = _compare(url, _bare_call, _our_call, at_once=200, times=3)
    return Figure("Async calls, 200 at once", "bare aiohttp", 1.4, ratio)


def astream(url: str) -> Figure:
    ratio = _compare(url, _bare_stream, _our_stream, at_once=200, times=1)
    return Figure("200 async streams of 50 paced chunks", "bare aiohttp", 1.85, ratio)


async def _bare_call(session: aiohttp.ClientSession, url: str) -> None:
    async with session.get(f"{url}/api/public/v1/agents/a1", headers=KEY) as response:
        assert (await response.json())["data"]["id"]


async def _our_call(client: AsyncNexusClient) -> None:
    assert (await client.agents.get("a1")).id


async def _bare_stream(session: aiohttp.ClientSession, url: str) -> None:
    deltas, rest = [], b""
    route = f"{url}/api/public/v1/deployments/paced-50-5/chat"
    async with session.post(route, json={"content": "Hi"}, headers=TOKEN) as response:
        async for piece in response.content.iter_any():
            *events, rest = (rest + piece).split(b"\n\n")
            for event in events:
                data = event.partition(b"data: ")[2]
                if data != b"[DONE]" and (chunk := json.loads(data))["type"] == "text-delta":
                    deltas.append(chunk["delta"])
    assert len(deltas) == 50


async def _our_stream(client: AsyncNexusClient) -> None:
    async with await client.chat.stream("paced-50-5", token="benchmark", content="Hi") as chunks:
        assert len([chunk.delta async for chunk in chunks if chunk.type == "text-delta"]) == 50


def _compare(url: str, bare: _Bare, ours: _Ours, *, at_once: int, times: int) -> float:
    async def new_session() -> aiohttp.ClientSession:
        return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    def cost(work: Callable[[], Awaitable[None]]) -> Cost:
        async def in_turn() -> None:
            for _ in range(times):
                await work()

        async def together() -> None:
            await asyncio.gather(*(in_turn() for _ in range(at_once)))

        return cpu(lambda: runner.run(together()))

    with asyncio.Runner() as runner:
        session, client = runner.run(new_session()), AsyncNexusClient("benchmark", url)
        [ratio] = ratios(cost(lambda: bare(session, url)), cost(lambda: ours(client)))
        runner.run(session.close())
    return ratio


WORKLOADS = (async1, async200, astream)
