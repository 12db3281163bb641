"""Runs several flows at once, each in a task."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from nexus._core.flow.steps import Flow
from nexus_async._aiohttp.driver import AsyncDriver
from nexus_async._interrupts import interruptible


@interruptible
async def run_all(driver: AsyncDriver, flows: Sequence[Flow[None]]) -> None:
    """Run `flows` to their ends. The first error cancels the others, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for flow in flows:
                group.create_task(driver.run(flow))
    except ExceptionGroup as errors:
        first = errors.exceptions[0]
    else:
        return
    raise first
