"""What a type checker must see. mypy reads this file; an ignore that is not needed fails it."""

import asyncio
import threading
from typing import Any, assert_type

from nexus import cortex
from nexus_async import cortex as async_cortex


def decide(name: str, _: dict[str, Any], context: cortex.ToolPermissionContext) -> cortex.Allow:
    context.signal.wait(1)
    return cortex.Allow()


async def hook(_: dict[str, Any], tool_use_id: str | None, context: cortex.HookContext) -> None:
    await context.signal.wait()


def plain() -> None:
    options: cortex.Options = {"can_use_tool": decide, "abort_event": threading.Event()}
    for message in cortex.query(["a", "b"], **options):
        if message.type == "result":
            assert_type(message, cortex.ResultMessage)
        elif message.type == "assistant":
            for block in message.content:
                if block.type == "tool_use":
                    assert_type(block.input, dict[str, Any])
    with cortex.create_session(output_format={"type": "json_schema", "schema": {}}) as session:
        assert_type(session, cortex.Session)
        assert_type(session.supported_models(), list[dict[str, Any]])
        session.set_permission_mode("planning")  # type: ignore[arg-type]
    assert_type(cortex.fork_session("id", model="auto"), str)
    cortex.query("a", modle="auto")  # type: ignore[call-arg]
    cortex.query("a", effort="extreme")  # type: ignore[arg-type]
    cortex.query("a", hooks={"PreTooluse": []})  # type: ignore[dict-item]


async def awaited() -> None:
    async with await async_cortex.create_session(
        hooks={"Stop": [cortex.HookMatcher(hooks=[hook])]}, abort_event=asyncio.Event()
    ) as session:
        assert_type(await session.account_info(), dict[str, Any])
        session.interrupt()  # type: ignore[unused-coroutine]
        async for message in session.stream():
            if message.type == "stderr":
                assert_type(message.data, str)
