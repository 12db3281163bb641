"""How callbacks are called: their arguments, their threads and tasks, and their signal."""

import contextvars
import threading
from typing import get_args

import pytest

import nexus.cortex as sdk
from nexus.cortex import Allow, CortexError, Deny, HookMatcher
from tests.cortex.helpers import eventually, in_turn, is_running, responses, results, use_tools


def cli_request(request_id, **request):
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
    cortex.messages(can_use_tool=lambda *args: calls.append(args) or Allow())
    [(name, tool_input, context)] = calls
    assert (name, tool_input) == ("Write", {"action": "w", "resource": "/etc"})
    assert {key: getattr(context, key) for key in details} == details
    assert (context.tool_use_id, context.signal.is_set()) == ("tool-1", False)


def test_without_can_use_tool_a_request_is_denied(cortex, cli, caplog):
    cli.turn().ask("can_use_tool", tool_name="Bash", input={})
    cortex.messages()
    assert responses(cli)[0]["behavior"] == "deny"
    assert "No can_use_tool callback" in caplog.text


def test_a_malformed_request_is_denied(cortex, cli):
    cli.turn().ask("can_use_tool", input={}).ask("can_use_tool", tool_name="Bash", input="ls")
    cortex.messages(can_use_tool=lambda *_: Allow())
    assert [each["behavior"] for each in responses(cli)] == ["deny", "deny"]


def test_async_callbacks_need_the_async_package(cortex, cli):
    async def allow(*_):
        return Allow()

    use_tools(cli, 1)
    cortex.messages(can_use_tool=lambda *args: allow(*args))
    assert cli.tool_calls[0].allowed is cortex.is_async
    if not cortex.is_async:
        with pytest.raises(CortexError, match="can_use_tool must be a plain function"):
            cortex.messages(can_use_tool=allow)


def test_every_hook_event(cortex, cli):
    turn = cli.turn().use_tool("Read", {"a": 1}, output="Text").use_tool("Bash", fails=True)
    turn.hook("SubagentStart", agent_id="s").hook("SubagentStop", agent_id="s")
    turn.hook("PreCompact", trigger="auto").hook("Notification", message="Look")
    calls = {}

    def hook(hook_input, tool_use_id, context):
        assert not context.signal.is_set()
        calls.setdefault(hook_input["hook_event_name"], (hook_input, tool_use_id))

    hooks = {event: [HookMatcher(hooks=[hook])] for event in get_args(sdk.HookEvent)}
    cortex.messages(hooks=hooks, can_use_tool=lambda *_: Allow(), session_id="s1")
    assert (calls.keys(), len(calls)) == (hooks.keys(), 10)
    after, tool_use_id = calls["PostToolUse"]
    assert (after["tool_input"], after["tool_response"]) == ({"a": 1}, "Text")
    assert (after["session_id"], tool_use_id) == ("s1", "tool-1")
    for event, (hook_input, _) in calls.items():
        declared = getattr(sdk, f"{event}HookInput")
        assert declared in get_args(sdk.HookInput)
        assert get_args(declared.__annotations__["hook_event_name"]) == (event,)
        assert hook_input.keys() <= declared.__annotations__.keys()
    assert (calls["UserPromptSubmit"][0]["prompt"], calls["Stop"][1]) == ("Hi", None)
    assert {answer["subtype"] for answer in cli.answers} == {"success"}


def test_hook_output(cortex, cli):
    use_tools(cli, 4)
    output = {"continue_": True, "async_": True, "hookSpecificOutput": {"continue_": 1}}
    hook = in_turn(None, output, ValueError("Broken"), "text")
    hooks = {"PostToolUse": [HookMatcher("Write", [hook])]}
    cortex.messages(hooks=hooks, allowed_tools=["write"])
    assert [answer.get("response", answer.get("error")) for answer in cli.answers] == [
        {},
        {"continue": True, "async": True, "hookSpecificOutput": {"continue_": 1}},
        "ValueError: Broken",
        "A hook's result must be a dict, not str.",
    ]


def test_unknown_requests_and_hooks(cortex, cli):
    turn = cli.turn().ask("elicitation").ask("hook_callback", callback_id="x", input={})
    turn.ask("hook_callback", callback_id="x", input={"hook_event_name": "PreToolUse"})
    cortex.messages()
    unknown, lost, guard = cli.answers
    assert "'elicitation'" in unknown["error"]
    assert "No hook has the id 'x'" in lost["error"]
    assert guard["response"]["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_blocked_callbacks_delay_nothing_else(cortex, cli):
    """They all wait for each other, and outnumber the threads of any default pool."""
    count, turn = 40, cli.turn()
    everyone = threading.Barrier(count + 1)
    for number in range(count):
        turn.emit(cli_request(f"q{number}", subtype="can_use_tool", tool_name="Read", input={}))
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
def test_the_signal_is_set_and_no_response_follows(cortex, cli, kind, ending):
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
    cortex.messages(can_use_tool=lambda *_: Deny(tenant.get()))
    assert cli.tool_calls[0].output == "acme"
