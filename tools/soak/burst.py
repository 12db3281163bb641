"""400 callers at once, against a limit of 20 requests a second. None may fail."""

from __future__ import annotations

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import server
from nexus import NexusClient, ResponseInfo
from nexus_async import AsyncNexusClient

CALLERS = 400


def passes(client: str) -> bool:
    responses: list[ResponseInfo] = []

    def in_threads(url: str) -> list[object]:
        with (
            NexusClient("soak", url, on_response=responses.append) as nexus,
            ThreadPoolExecutor(CALLERS) as pool,
        ):
            calls = [pool.submit(nexus.request, "POST", "/limited") for _ in range(CALLERS)]
        return [call.exception() for call in calls]

    async def in_tasks(url: str) -> list[object]:
        async with AsyncNexusClient("soak", url, on_response=responses.append) as nexus:
            calls = [nexus.request("POST", "/limited") for _ in range(CALLERS)]
            return list(await asyncio.gather(*calls, return_exceptions=True))

    with server.running() as url:
        started = time.monotonic()
        outcomes = in_threads(url) if client == "sync" else asyncio.run(in_tasks(url))
    failed = sum(isinstance(outcome, BaseException) for outcome in outcomes)
    print(
        f"{client}: {failed} of {CALLERS} callers failed at {server.RATE_LIMIT} a second; "
        f"{len(responses)} requests; {time.monotonic() - started:.0f} s"
    )
    return failed == 0 and len(responses) > CALLERS
