"""The stand-in's own rules, which users rely on when they test their callbacks."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import nexus.testing._cortex
from nexus import cortex
from nexus.testing import ScriptedCortex, ScriptedToolCall
from tests.cortex.helpers import in_turn, of_type, use_tools


def run(cli, **options):
    return list(cortex.query("Hi", cli_path=cli.path, **options))


def hook(event, output):
    return {event: [cortex.HookMatcher(hooks=[lambda *_: output])]}


def verdict(**fields):
    return hook("PreToolUse", {"hookSpecificOutput": fields})


ALLOWED = {"allowed_tools": ["bash"]}
BYPASS = {"permission_mode": "bypassPermissions", "allow_dangerously_skip_permissions": True}
GRANT = hook("PermissionRequest", {"hookSpecificOutput": {"decision": {"behavior": "allow"}}})


@pytest.mark.parametrize(
    ("options", "allowed"),
    [
        ({}, False),
        (ALLOWED, True),
        ({**BYPASS, "disallowed_tools": ["Bash"]}, False),
        ({**BYPASS, "hooks": hook("PreToolUse", {"decision": "block"})}, False),
        ({**ALLOWED, "hooks": hook("PreToolUse", {"continue": False})}, False),
        ({**ALLOWED, "hooks": verdict(permissionDecision="ask")}, False),
        ({"hooks": verdict(permissionDecision="allow")}, True),
        ({"hooks": GRANT}, True),
        ({"allowed_tools": ["Bash"]}, False),
        ({"allowed_tools": ["read, bash(git log:*)"]}, True),
        ({"allowed_tools": ["bash(git push:*)"]}, False),
        ({**BYPASS, "disallowed_tools": ["Bash(git *)"]}, False),
        ({**BYPASS, "disallowed_tools": ["Bash(rm *)"]}, True),
        ({**BYPASS, "extra_args": {"disallowed-tools": "Bash"}}, True),
    ],
)
def test_who_decides_on_a_tool_call(cli, options, allowed):
    cli.turn().use_tool("Bash", {"command": "git log -1"})
    block = run(cli, **options)[-2].content[0]
    assert (cli.tool_calls[0].allowed, block.is_error) == (allowed, not allowed)


def test_session_ids(cli):
    assert run(cli, resume="old")[0].session_id == "old"
    assert cortex.fork_session("old", cli_path=cli.path).startswith("scripted-")


def test_close_removes_it():
    with ScriptedCortex() as cli:
        assert cli.path.exists()
    assert not cli.path.parent.exists()
    with pytest.raises(ValueError, match="is closed"):
        _ = cli.prompts


def test_can_use_tool_sees_only_an_action_and_a_resource(cli):
    turn = cli.turn().use_tool("Bash", {"command": "rm x", "timeout": 5}, output="Done")
    turn.use_tool("AskUserQuestion", {"questions": []})
    seen = []
    change = cortex.HookMatcher("Bash", [lambda *_: cortex.Allow({"command": "ls"})])
    ask = cortex.HookMatcher(
        hooks=[lambda *_: {"hookSpecificOutput": {"permissionDecision": "ask"}}]
    )
    run(
        cli,
        hooks={"PreToolUse": [change, ask]},
        can_use_tool=lambda name, tool_input, _: seen.append(tool_input) or cortex.Allow(),
    )
    assert seen == [{"action": "bash", "resource": "ls"}, {"questions": []}]
    assert cli.tool_calls[0] == ScriptedToolCall("Bash", {"command": "ls"}, True, "Done")


def play_for_a_careless_client(cli, event, matcher, output, *arguments):
    """Take a turn as a client that sends its hook's matcher and output just as they are."""
    hooks = {event: [{"matcher": matcher, "hookCallbackIds": ["h"]}]}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([cli.path, *arguments], **pipes) as process:

        def send(**frame):
            print(json.dumps(frame), file=process.stdin, flush=True)

        handshake = {"subtype": "initialize", "hooks": hooks}
        send(type="control_request", request_id="r", request=handshake)
        send(type="user", message={"content": "Hi"})
        while (frame := json.loads(process.stdout.readline()))["type"] != "result":
            if frame["type"] == "control_request":
                response = {"request_id": frame["request_id"], "response": output}
                send(type="control_response", response={"subtype": "success", **response})
    return cli.tool_calls[0]


DENY = {"hookEventName": "PreToolUse", "permissionDecision": "deny"}


@pytest.mark.parametrize(
    ("matcher", "specific", "allowed"),
    [
        ("web_search", DENY, False),
        ("WebSearch", DENY, True),
        ("web", DENY, True),
        ("(?i)WEB_SEARCH", DENY, True),
        ("(", DENY, True),
        (None, {"permissionDecision": "deny"}, True),
    ],
)
def test_it_ignores_a_denial_that_the_cli_would_ignore(cli, matcher, specific, allowed):
    cli.turn().use_tool("WebSearch")
    output, flag = {"hookSpecificOutput": specific}, "--allowed-tools=web_search"
    assert play_for_a_careless_client(cli, "PreToolUse", matcher, output, flag).allowed == allowed


@pytest.mark.parametrize(("tool", "value"), [("Bash", 1), ("ExitPlanMode", 2)])
def test_a_permission_changes_the_input_only_of_an_interactive_tool(cli, tool, value):
    cli.turn().use_tool(tool, {"a": 1})
    decision = {"behavior": "allow", "updatedInput": {"a": 2}}
    specific = {"hookEventName": "PermissionRequest", "decision": decision}
    output = {"hookSpecificOutput": specific, "decision": "block"}
    call = play_for_a_careless_client(cli, "PermissionRequest", None, output)
    assert (call.allowed, call.input) == (True, {"a": value})


def test_an_old_version_does_not_split_lists():
    with ScriptedCortex(version="1.2.17") as cli:
        cli.turn().use_tool("Bash")
        run(cli, allowed_tools=["read,bash"])
        assert not cli.tool_calls[0].allowed
        banner = subprocess.check_output([cli.path, "--version"], text=True)
        assert (banner, len(cli.launches)) == ("Cortex Code v1.2.17\n", 1)


def test_a_blocked_prompt_plays_no_step(cli):
    cli.turn().say("Hello").use_tool("Bash")
    init, result = run(cli, hooks=hook("UserPromptSubmit", cortex.Deny("No")), **ALLOWED)
    assert (init.subtype, result.errors, cli.tool_calls) == ("init", ["No"], [])


@pytest.mark.parametrize(("calls", "subtype"), [(2, "success"), (3, "error_max_turns")])
def test_each_tool_call_counts_towards_the_max_turns_of_its_prompt(cli, calls, subtype):
    use_tools(cli, calls)
    use_tools(cli, 2)
    first, second = of_type("result", cortex.query(["a", "b"], cli_path=cli.path, max_turns=2))
    assert (first.subtype, second.subtype, len(cli.tool_calls)) == (subtype, "success", 4)


def test_only_an_approved_exit_plan_mode_leaves_plan_mode(cli):
    use_tools(cli, 3, "ExitPlanMode")
    modes, decide = [], in_turn(cortex.Deny(), cortex.Allow(), cortex.Deny())
    note = cortex.HookMatcher(hooks=[lambda seen, *_: modes.append(seen["permission_mode"])])
    run(cli, permission_mode="plan", can_use_tool=decide, hooks={"PreToolUse": [note]})
    assert modes == ["plan", "plan", "default"]


def test_init_names_the_servers_and_the_mode(cli):
    servers = {"own": cortex.create_sdk_mcp_server("own")}
    init = run(cli, mcp_servers=servers, permission_mode="plan")[0]
    assert init.mcp_servers == [{"name": "own", "status": "connected"}]
    assert init.permission_mode == "plan"


def test_a_fault_in_the_stand_in_is_an_error_not_a_hang(cli):
    with pytest.raises(cortex.CortexError, match="The stand-in failed"):
        cortex.run({"message": {}}, cli_path=cli.path)


def test_it_imports_only_the_standard_library():
    imported = set()
    for path in Path(nexus.testing._cortex.__file__).parent.rglob("[a-z]*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported.add(node.names[0].name)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    assert {"json"} < {module.partition(".")[0] for module in imported} <= sys.stdlib_module_names
