"""Permissions, hooks and in-process tools. Whatever goes wrong in one, a tool call is denied."""

import contextvars
import json
import sys
import threading
from typing import get_args

import pytest

import nexus.cortex as sdk
from nexus.cortex import Allow, CortexError, Deny, HookMatcher
from tests.cortex.helpers import eventually, is_running, results

BYPASS = [{"type": "setMode", "mode": "bypassPermissions", "destination": "session"}]


def responses(cli):
    return [answer["response"] for answer in cli.answers]


def in_turn(*outcomes):
    """A callback that returns or raises each of `outcomes` in turn."""
    remaining = iter(outcomes)

    def callback(*_):
        if isinstance(outcome := next(remaining), BaseException):
            raise outcome
        return outcome

    return callback


def use_tools(cli, count):
    turn = cli.turn()
    for _ in range(count):
        turn.use_tool("Write", {"resource": "a"})


def question(request_id, **request):
    return {"type": "control_request", "request_id": request_id, "request": request}


def test_can_use_tool_is_told_all(cortex, cli):
    details = {
        "blocked_path": "/etc",
        "decision_reason": "Outside",
        "agent_id": "sub",
        "permission_suggestions": [{"type": "addRules"}],
    }
    cli.turn().use_tool("Write", {"action": "w", "resource": "/etc"}, **details)
    calls = []
    cortex.run(can_use_tool=lambda *args: calls.append(args) or Allow())
    [(name, tool_input, context)] = calls
    assert (name, tool_input) == ("Write", {"action": "w", "resource": "/etc"})
    assert {key: getattr(context, key) for key in details} == details
    assert (context.tool_use_id, context.signal.is_set()) == ("tool-1", False)


def test_verdicts(cortex, cli):
    rules = [{"type": "addRules"}]
    verdicts = [
        Allow(),
        Allow(updated_input={}),
        Allow({"answers": {"Q": "A"}}, updated_permissions=rules),
        Deny(),
        Deny("No", interrupt=True),
    ]
    use_tools(cli, 6)
    assert cortex.run(can_use_tool=in_turn(*verdicts))[-1].is_error
    assert responses(cli) == [
        {"behavior": "allow", "updatedInput": {"resource": "a"}},
        {"behavior": "allow", "updatedInput": {}},
        {"behavior": "allow", "updatedInput": {"answers": {"Q": "A"}}, "updatedPermissions": rules},
        {"behavior": "deny", "message": "Denied by the application."},
        {"behavior": "deny", "message": "No", "interrupt": True},
    ]


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


def test_can_use_tool_fails_closed(cortex, cli, caplog):
    outcomes = [
        *(ValueError("hunter2"), SystemExit(), KeyboardInterrupt(), StopIteration()),
        *(GeneratorExit(), Unprintable()),
        *(None, True, "allow", Allow, {"behavior": "allow"}),
        *(Allow("text"), Allow({"a": object()}), Allow({"a": float("nan")})),
        *(Allow(updated_permissions="all"), Allow(updated_permissions=BYPASS)),
    ]
    use_tools(cli, len(outcomes))
    assert not cortex.run(can_use_tool=in_turn(*outcomes))[-1].is_error
    assert [each["behavior"] for each in responses(cli)] == ["deny"] * len(outcomes)
    assert [record.levelname for record in caplog.records] == ["ERROR"] * len(outcomes)
    assert "hunter2" in caplog.text
    assert "hunter2" not in json.dumps(cli.received)
    assert "allow_dangerously_skip_permissions" in caplog.records[-1].getMessage()


def test_the_safety_flag_lets_a_verdict_switch_to_bypass(cortex, cli):
    use_tools(cli, 1)
    decide = in_turn(Allow(updated_permissions=BYPASS))
    cortex.run(can_use_tool=decide, allow_dangerously_skip_permissions=True)
    assert responses(cli)[0]["updatedPermissions"] == BYPASS


def test_without_can_use_tool_a_question_is_denied(cortex, cli, caplog):
    cli.turn().ask("can_use_tool", tool_name="Bash", input={})
    cortex.run()
    assert responses(cli)[0]["behavior"] == "deny"
    assert "No can_use_tool callback" in caplog.text


def test_a_misshapen_question_is_denied(cortex, cli):
    cli.turn().ask("can_use_tool", input={}).ask("can_use_tool", tool_name="Bash", input="ls")
    cortex.run(can_use_tool=lambda *_: Allow())
    assert [each["behavior"] for each in responses(cli)] == ["deny", "deny"]


def test_async_callbacks_need_the_async_package(cortex, cli):
    async def allow(*_):
        return Allow()

    use_tools(cli, 1)
    cortex.run(can_use_tool=lambda *args: allow(*args))
    assert cli.tool_calls[0].allowed is cortex.is_async
    if not cortex.is_async:
        with pytest.raises(CortexError, match="can_use_tool must be a plain function"):
            cortex.run(can_use_tool=allow)


def test_every_hook_event(cortex, cli):
    turn = cli.turn().use_tool("Read", {"a": 1}, output="Text").use_tool("Bash", fails=True)
    turn.hook("SubagentStart", agent_id="s").hook("SubagentStop", agent_id="s")
    turn.hook("PreCompact", trigger="auto").hook("Notification", message="Look")
    calls = {}

    def hook(hook_input, tool_use_id, context):
        assert not context.signal.is_set()
        calls.setdefault(hook_input["hook_event_name"], (hook_input, tool_use_id))

    hooks = {event: [HookMatcher(hooks=[hook])] for event in get_args(sdk.HookEvent)}
    cortex.run(hooks=hooks, can_use_tool=lambda *_: Allow(), session_id="s1")
    assert (calls.keys(), len(calls)) == (hooks.keys(), 10)
    after, tool_use_id = calls["PostToolUse"]
    assert (after["tool_input"], after["tool_response"]) == ({"a": 1}, "Text")
    assert (after["session_id"], tool_use_id) == ("s1", "tool-1")
    assert (calls["UserPromptSubmit"][0]["prompt"], calls["Stop"][1]) == ("Hi", None)
    assert {answer["subtype"] for answer in cli.answers} == {"success"}


def test_hook_output(cortex, cli):
    use_tools(cli, 4)
    output = {"continue_": True, "async_": True, "hookSpecificOutput": {"continue_": 1}}
    hook = in_turn(None, output, ValueError("Broken"), "text")
    hooks = {"PostToolUse": [HookMatcher("Write", [hook]), HookMatcher("Read", [sys.exit])]}
    cortex.run(hooks=hooks, allowed_tools=["Write"])
    assert [answer.get("response", answer.get("error")) for answer in cli.answers] == [
        {},
        {"continue": True, "async": True, "hookSpecificOutput": {"continue_": 1}},
        "ValueError: Broken",
        "A hook's result must be a dict, not str.",
    ]


def test_a_pre_tool_use_hook_fails_closed(cortex, cli):
    outcomes = [
        *(ValueError(), False, "deny", Deny(), {"a": object()}),
        {"permissionDecision": "deny"},
        {"behavior": "deny"},
        {"allow": False},
        {"decision": "no"},
        {"continue": "false"},
        {"hook_specific_output": {"permissionDecision": "deny"}},
        {"hookSpecificOutput": "deny"},
        {"hookSpecificOutput": {"permission_decision": "deny"}},
        {"hookSpecificOutput": {"permissionDecision": "DENY"}},
        {"hookSpecificOutput": {"permissionDecision": "allow", "updatedPermissions": BYPASS}},
        {"hookSpecificOutput": {"permissionDecision": "deny"}},
    ]
    fine = [None, {"continue_": True}, {"hookSpecificOutput": {"permissionDecision": "allow"}}]
    use_tools(cli, len(outcomes + fine))
    hooks = {"PreToolUse": [HookMatcher(hooks=[in_turn(*outcomes, *fine)])]}
    cortex.run(hooks=hooks, allowed_tools=["Write"])
    assert [call.allowed for call in cli.tool_calls] == [False] * len(outcomes) + [True] * len(fine)
    for response in responses(cli)[: len(outcomes)]:
        verdict = response["hookSpecificOutput"]
        assert (verdict["hookEventName"], verdict["permissionDecision"]) == ("PreToolUse", "deny")


def test_unknown_requests_and_hooks(cortex, cli):
    turn = cli.turn().ask("elicitation").ask("hook_callback", callback_id="x", input={})
    turn.ask("hook_callback", callback_id="x", input={"hook_event_name": "PreToolUse"})
    cortex.run()
    unknown, lost, guard = cli.answers
    assert "'elicitation'" in unknown["error"]
    assert "No hook has the id 'x'" in lost["error"]
    assert guard["response"]["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_blocked_callbacks_hold_nothing_up(cortex, cli):
    """They all wait for each other, and outnumber the threads of any default pool."""
    count, turn = 40, cli.turn()
    everyone = threading.Barrier(count + 1)
    for number in range(count):
        turn.emit(question(f"q{number}", subtype="can_use_tool", tool_name="Read", input={}))
    session = cortex.session(can_use_tool=lambda *_: (everyone.wait(), Allow())[1])
    session.send("Hi")
    assert results(session.stream()) == [""]
    session.set_model("m")
    everyone.wait()
    eventually(lambda: len(cli.answers) == count)
    assert {each["behavior"] for each in responses(cli)} == {"allow"}


def test_a_callback_may_call_control_methods(cortex, cli):
    def decide(*_):
        yield cortex.raw(session).set_model("second")
        return Allow()

    cli.turn().use_tool("Read").say("Done")
    session = cortex.session(can_use_tool=cortex.callback(decide))
    session.send("Hi")
    assert list(session.stream())[-2].model == "second"
    assert cli.tool_calls[0].allowed


def test_a_callback_may_close(cortex, cli):
    def decide(*_):
        yield cortex.raw(session).close()
        running.append(is_running(session.pid))
        return Allow()

    running = []
    use_tools(cli, 1)
    session = cortex.session(can_use_tool=cortex.callback(decide))
    session.send("Hi")
    assert eventually(lambda: running) == [False]
    assert cli.answers == []


@pytest.mark.parametrize("ending", ["interrupt", "close"])
@pytest.mark.parametrize("kind", ["can_use_tool", "hook"])
def test_the_signal_is_set_and_no_answer_follows(cortex, cli, kind, ending):
    def wait(_, __, context):
        stages.append("waiting")
        yield context.signal.wait()
        stages.append("woken")
        return Allow() if kind == "can_use_tool" else None

    stages, callback = [], cortex.callback(wait)
    use_tools(cli, 1)
    hooks = {"PreToolUse": [HookMatcher(hooks=[callback])]} if kind == "hook" else None
    session = cortex.session(can_use_tool=callback, hooks=hooks)
    session.send("Hi")
    eventually(lambda: stages)
    getattr(session, ending)()
    eventually(lambda: "woken" in stages)
    if ending == "interrupt":
        session.send("Again")
        assert results([*session.stream(), *session.stream()]) == [None, "You said: Again"]
        session.close()
    assert cli.answers == []


def test_a_signal_can_be_waited_for_with_a_timeout_and_by_a_plain_function(cortex, cli):
    def hook(_, __, context):
        waits.append((yield context.signal.wait(0.01)))

    def decide(_, __, context):
        waits.append(context.signal.wait(0.01))
        waits.append(context.signal.wait())

    waits = []
    use_tools(cli, 1)
    hooks = {"PreToolUse": [HookMatcher(hooks=[cortex.callback(hook)])]}
    session = cortex.session(can_use_tool=decide, hooks=hooks)
    session.send("Hi")
    eventually(lambda: waits == [False, False])
    session.interrupt()
    eventually(lambda: waits == [False, False, True])


def test_callbacks_see_the_callers_context_variables(cortex, cli):
    tenant = contextvars.ContextVar("tenant")
    tenant.set("acme")
    use_tools(cli, 1)
    cortex.run(can_use_tool=lambda *_: Deny(tenant.get()))
    assert cli.tool_calls[0].output == "acme"


@sdk.tool("add", "Adds numbers", {"a": int, "b": list[float]})
def add(arguments):
    return {"content": [{"type": "text", "text": str(arguments["a"] + sum(arguments["b"]))}]}


MATHS = sdk.create_sdk_mcp_server("Maths", tools=[add])
DEFINITIONS = [
    {
        "name": "add",
        "description": "Adds numbers",
        "inputSchema": {
            "type": "object",
            "properties": {
                "a": {"type": "integer"},
                "b": {"type": "array", "items": {"type": "number"}},
            },
            "required": ["a", "b"],
        },
    }
]
THREE = {"content": [{"type": "text", "text": "3"}]}


def test_in_process_tools(cortex, cli):
    turn = cli.turn().use_tool("mcp__m__add", {"a": 1, "b": [2]})
    turn.use_tool("mcp__m__add").use_tool("mcp__m__divide")
    turn.ask("mcp_tool_call", server_name="other", tool_name="add", arguments={})
    external = {"db": {"command": "db"}}
    cortex.run(
        mcp_servers={"m": MATHS, **external}, allowed_tools=["mcp__m__add", "mcp__m__divide"]
    )
    announced = {"m": {"type": "sdk", "name": "Maths"}}
    arguments = cli.launches[0]["arguments"]
    assert json.loads(arguments[arguments.index("--mcp-config") + 1]) == {"mcpServers": announced}
    handshake, servers = cli.requests
    assert (handshake["mcpServers"], handshake["sdkMcpServers"]) == (announced, ["m"])
    assert handshake["sdkMcpToolDefinitions"] == {"m": DEFINITIONS}
    assert servers["servers"] == external
    assert [answer.get("response", answer.get("error")) for answer in cli.answers] == [
        {"result": THREE},
        "KeyError: 'a'",
        "No in-process tool is named 'divide'.",
        "No in-process MCP server is named 'other'.",
    ]


def test_in_process_tools_over_json_rpc(cortex, cli):
    turn = cli.turn()
    for message in (
        {"id": 0, "method": "initialize"},
        {"method": "notifications/initialized"},
        {"id": 1, "method": "tools/list"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "add", "arguments": {"a": 3, "b": []}},
        },
        {"id": 3, "method": "resources/list"},
    ):
        turn.ask("mcp_message", server_name="m", message={"jsonrpc": "2.0", **message})
    query = cortex.query()
    query.set_mcp_servers({"m": MATHS})
    list(query)
    assert cli.requests[1]["servers"] == {"m": {"type": "sdk", "name": "Maths"}}
    hello, noted, listed, called, unknown = (each["mcp_response"] for each in responses(cli))
    assert (hello["id"], hello["result"]["serverInfo"]["name"]) == (0, "Maths")
    assert noted == {"jsonrpc": "2.0", "result": {}}
    assert listed == {"jsonrpc": "2.0", "id": 1, "result": {"tools": DEFINITIONS}}
    assert called == {"jsonrpc": "2.0", "id": 2, "result": THREE}
    assert (unknown["id"], unknown["error"]["code"]) == (3, -32601)


def test_tool_definitions():
    def schema(given):
        return sdk.tool("t", "", given)(print).input_schema

    whole = {"type": "object", "properties": {"a": {"type": "string"}}}
    assert schema(whole) == whole
    assert schema({"a": {"type": "string"}}) == whole | {"required": ["a"]}
    assert schema({"type": str})["properties"] == {"type": {"type": "string"}}
    assert schema({}) == {"type": "object", "properties": {}, "required": []}
    assert add({"a": 1, "b": [2]}) == THREE
    for unusable in (bytes, int | None, "integer"):
        with pytest.raises(CortexError, match="'a' is"):
            schema({"a": unusable})
    with pytest.raises(CortexError, match=r"under @cortex\.tool"):
        sdk.create_sdk_mcp_server("s", [print])
    with pytest.raises(CortexError, match="Two tools are named 'add'"):
        sdk.create_sdk_mcp_server("s", [add, sdk.tool("add", "", {})(print)])
