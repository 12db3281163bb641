"""What a type checker must see. mypy reads this file; an ignore that is not needed fails it."""

import asyncio
import threading
from dataclasses import dataclass
from typing import Any, TypedDict, assert_type

from nexus import cortex
from nexus_async import cortex as async_cortex


def decide(name: str, _: dict[str, Any], context: cortex.ToolPermissionContext) -> cortex.Allow:
    context.signal.wait(1)
    return cortex.Allow()


async def hook(_: dict[str, Any], tool_use_id: str | None, context: cortex.HookContext) -> None:
    await context.signal.wait()


def guard(hook_input: cortex.PreToolUseHookInput, _: str | None, __: object) -> cortex.HookOutput:
    hook_input["tool_nme"]  # type: ignore[typeddict-item]
    return cortex.Deny() if hook_input["tool_input"] else None


def audit(hook_input: cortex.HookInput, _: str | None, __: cortex.HookContext) -> None:
    if hook_input["hook_event_name"] == "UserPromptSubmit":
        assert_type(hook_input["prompt"], str)


class Order(TypedDict):
    id: int


@cortex.tool("find", "Finds an order", Order, annotations={"readOnlyHint": True})
def find(arguments: Order) -> dict[str, Any]:
    return {"content": []}


@dataclass
class Review:
    score: int


def typed_answers(options: cortex.Options) -> None:
    hooks = [cortex.HookMatcher("Bash", [guard, audit])]
    assert_type(cortex.run("a", output_type=Review, hooks={"PreToolUse": hooks}).output, Review)
    assert_type(cortex.run("a", output_type=list[Review], timeout=5).output, list[Review])
    assert_type(cortex.run("a", output_type=Review | None).output, Any)
    assert_type(cortex.run("a", **options), cortex.ResultMessage)
    with cortex.create_session(output_type=Review) as session:
        assert_type(session.ask("a", timeout=5), cortex.ResultMessage)
        assert_type(session.load_session("id", fork=True), str)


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
        assert_type(await session.load_session("id"), str)
        assert_type((await async_cortex.run("a", output_type=Review)).output, Review)
        session.interrupt()  # type: ignore[unused-coroutine]
        async for message in session.stream():
            if message.type == "stderr":
                assert_type(message.data, str)
