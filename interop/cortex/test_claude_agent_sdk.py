"""A client that we did not write finishes turns on `ScriptedCortex`.

The Claude Agent SDK (MIT) speaks nearly the same protocol, so it shows that the stand-in does not
merely agree with our own client. It must be installed from its source distribution, because its
wheels bundle a real CLI.
"""

import asyncio
from pathlib import Path

import claude_agent_sdk as claude
import pytest

from nexus.testing import ScriptedCortex


@pytest.fixture
def cli(monkeypatch, tmp_path):
    """The stand-in, with no place left where the client could find a real CLI."""
    bundled = Path(claude.__file__).with_name("_bundled")
    assert not list(bundled.glob("claude*")), "Install claude-agent-sdk with --no-binary."
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with ScriptedCortex() as cli:
        yield cli


def converse(cli, *prompts, **options):
    """The messages of each turn."""

    async def main():
        turns = []
        settings = claude.ClaudeAgentOptions(cli_path=cli.path, **options)
        async with claude.ClaudeSDKClient(settings) as client:
            for prompt in prompts:
                await client.query(prompt)
                turns.append([message async for message in client.receive_response()])
        return turns

    return asyncio.run(main())


def test_a_one_shot_query(cli):
    async def main():
        options = claude.ClaudeAgentOptions(cli_path=cli.path, model="m", permission_mode="plan")
        return [message async for message in claude.query(prompt="Hi", options=options)]

    cli.turn().think("Hm").pause(0.05).say("Hello")
    init, thinking, text, result = asyncio.run(main())
    assert (init.data["permissionMode"], thinking.content[0].thinking) == ("plan", "Hm")
    assert (text.model, result.result, result.is_error) == ("m", "Hello", False)


def test_several_turns_with_partial_messages(cli):
    cli.turn().say("One two")
    cli.turn().result("error_max_turns")
    first, second, third = converse(cli, "a", "b", "c", include_partial_messages=True)
    events = [each.event for each in first if isinstance(each, claude.StreamEvent)]
    assert [event["delta"]["text"] for event in events] == ["One ", "two"]
    assert (second[-1].is_error, third[-1].result) == (True, "You said: c")


def test_a_permission_callback_and_tool_lists(cli):
    async def decide(name, tool_input, context):
        asked.append(tool_input["resource"])
        if tool_input["resource"] == ".env":
            return claude.PermissionResultDeny(message="Not that file")
        return claude.PermissionResultAllow()

    asked = []
    turn = cli.turn().use_tool("Write", {"file_path": "a.py"})
    turn.use_tool("Write", {"file_path": ".env"}).use_tool("Bash").use_tool("WebSearch")
    converse(cli, "Go", can_use_tool=decide, disallowed_tools=["bash", "web_search"])
    assert [call.allowed for call in cli.tool_calls] == [True, False, False, False]
    assert (asked, cli.tool_calls[1].output) == (["a.py", ".env"], "Not that file")


def test_hooks(cli):
    async def deny(hook_input, tool_use_id, context):
        decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
        return {"hookSpecificOutput": decision}

    async def audit(hook_input, tool_use_id, context):
        outputs.append(hook_input["tool_response"])
        return {}

    outputs = []
    cli.turn().use_tool("Bash").use_tool("Read", output="Text")
    hooks = {
        "PreToolUse": [claude.HookMatcher(matcher="bash", hooks=[deny])],
        "PostToolUse": [claude.HookMatcher(hooks=[audit])],
    }
    converse(cli, "Go", hooks=hooks, allowed_tools=["bash", "read"])
    assert ([call.allowed for call in cli.tool_calls], outputs) == ([False, True], ["Text"])


def test_in_process_tools(cli):
    @claude.tool("add", "Adds two numbers", {"a": int, "b": int})
    async def add(arguments):
        return {"content": [{"type": "text", "text": str(arguments["a"] + arguments["b"])}]}

    cli.turn().use_tool("mcp__maths__add", {"a": 1, "b": 2}).say("Three")
    servers = {"maths": claude.create_sdk_mcp_server("maths", tools=[add])}
    [turn] = converse(cli, "Add", mcp_servers=servers, allowed_tools=["mcp__maths__add"])
    assert turn[0].data["mcp_servers"] == [{"name": "maths", "status": "connected"}]
    assert (cli.tool_calls[0].output, turn[-1].result) == ([{"type": "text", "text": "3"}], "Three")
