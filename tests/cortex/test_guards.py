"""Whatever goes wrong in a guard, the tool call or the prompt is denied."""

import json
import time

import pytest

from nexus.cortex import Allow, Deny, HookMatcher
from tests.cortex.helpers import (
    allowed,
    eventually,
    in_turn,
    of_type,
    responses,
    subtypes,
    sync_only,
    use_tools,
)

BYPASS = [{"type": "setMode", "mode": "bypassPermissions", "destination": "session"}]
INPUT = {"action": "w", "resource": "a"}
HOOKS = ["PreToolUse", "PermissionRequest"]
GUARDS = ["can_use_tool", *HOOKS]


def guarded_by(guard, callback):
    """Options under which a call runs unless `callback` stops it."""
    if guard == "can_use_tool":
        return {"can_use_tool": callback}
    return {"can_use_tool": lambda *_: Allow(), "hooks": {guard: [HookMatcher(hooks=[callback])]}}


def specific(**fields):
    return {"hookSpecificOutput": fields}


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


@pytest.mark.parametrize("guard", GUARDS)
def test_a_guard_that_raises_or_returns_nonsense_denies(cortex, cli, caplog, guard):
    outcomes = [
        *(ValueError("hunter2"), SystemExit(), KeyboardInterrupt(), StopIteration()),
        *(GeneratorExit(), Unprintable(), True, False, "allow", Allow, [], {5: 1}),
        *(Allow("text"), Allow({"a": object()}), Allow({"a": float("nan")})),
        *(Allow(updated_permissions="all"), Allow(updated_permissions=BYPASS)),
        *([None, {}] if guard == "can_use_tool" else []),
    ]
    use_tools(cli, len(outcomes))
    cortex.run(**guarded_by(guard, in_turn(*outcomes)))
    assert allowed(cli) == [False] * len(outcomes)
    assert [record.levelname for record in caplog.records] == ["ERROR"] * len(outcomes)
    assert "hunter2" in caplog.text
    assert "hunter2" not in json.dumps(cli.received)


SHARED_SLIPS = [
    ({"permissionDecision": "deny"}, "permissionDecision"),
    ({"behavior": "deny"}, "behavior"),
    ({"decision": "approve"}, "decision"),
    ({"decision": None}, "decision"),
    ({"continue": "false"}, "continue"),
    ({"continue": 1}, "continue"),
    ({"continue": False, "continue_": True}, "continue"),
    ({"asyncTimeout": True}, "asyncTimeout"),
    ({"hook_specific_output": {}}, "hook_specific_output"),
    ({"hookSpecificOutput": "deny"}, "hookSpecificOutput"),
    (specific(hookEventName="PostToolUse"), "hookEventName"),
]
PERMISSION_SLIPS = [
    ({"behaviour": "deny"}, "behaviour"),
    ({"behavior": "Deny"}, "behavior"),
    ({"behavior": None}, "behavior"),
    ({"toolUseID": "t"}, "behavior"),
    ({"behavior": "allow", "updated_input": {}}, "updated_input"),
    ({"behavior": "allow", "interrupt": True}, "interrupt"),
]
SLIPS = {
    "can_use_tool": PERMISSION_SLIPS,
    "PreToolUse": [
        *SHARED_SLIPS,
        (specific(permissionDecison="deny"), "permissionDecison"),
        (specific(permissionDecision="DENY"), "permissionDecision"),
        (specific(permissionDecision=["deny"]), "permissionDecision"),
        (specific(decision={"behavior": "deny"}), "decision"),
        (specific(permissionDecision="allow", updatedPermissions=[]), "updatedPermissions"),
    ],
    "PermissionRequest": [
        *SHARED_SLIPS,
        *((specific(decision=decision), key) for decision, key in PERMISSION_SLIPS),
        (specific(permissionDecision="deny"), "permissionDecision"),
        (specific(decision="deny"), "decision"),
    ],
}


@pytest.mark.parametrize("guard", GUARDS)
@sync_only
def test_an_unknown_key_or_value_denies_and_is_named_in_the_log(cortex, cli, caplog, guard):
    outputs, keys = zip(*SLIPS[guard], strict=True)
    use_tools(cli, len(outputs))
    cortex.run(**guarded_by(guard, in_turn(*outputs)))
    assert allowed(cli) == [False] * len(outputs)
    for key, record in zip(keys, caplog.records, strict=True):
        assert repr(key) in record.getMessage()


@pytest.mark.parametrize("guard", HOOKS)
@sync_only
def test_every_no_goes_out_in_the_form_that_its_event_needs(cortex, cli, caplog, guard):
    no, yes = {
        "PreToolUse": [specific(permissionDecision=word) for word in ("deny", "allow")],
        "PermissionRequest": [specific(decision={"behavior": word}) for word in ("deny", "allow")],
    }[guard]
    outputs = [Deny("Why"), {"decision": "block", "reason": "Why"}, no, no | {"async_": True}]
    outputs += [yes | {"decision": "block"}, {"continue_": False}]
    use_tools(cli, len(outputs))
    cortex.messages(**guarded_by(guard, in_turn(*outputs)))
    assert (allowed(cli), caplog.records) == ([False] * len(outputs), [])
    assert [call.output for call in cli.tool_calls[:2]] == ["Why", "Why"]
    for response in responses(cli):
        sent = response["hookSpecificOutput"]
        verdict = sent["decision"]["behavior"] if "decision" in sent else sent["permissionDecision"]
        assert (sent["hookEventName"], verdict, "async" in response) == (guard, "deny", False)


@pytest.mark.parametrize("guard", HOOKS)
@sync_only
def test_allow_approves_and_none_has_no_opinion(cortex, cli, caplog, guard):
    harmless = {"continue_": True, "systemMessage": "Seen", "suppressOutput": True, "reason": None}
    use_tools(cli, 4)
    hooks = {guard: [HookMatcher(hooks=[in_turn(Allow(), None, {}, harmless)])]}
    cortex.run(hooks=hooks, can_use_tool=lambda *_: Deny("Asked"))
    assert [call.allowed or call.output for call in cli.tool_calls] == [True, *["Asked"] * 3]
    assert caplog.records == []


@sync_only
def test_a_denial_can_end_the_turn_from_a_pre_tool_use_hook(cortex, cli):
    use_tools(cli, 1)
    cortex.messages(**guarded_by("PreToolUse", in_turn(Deny("Stop", interrupt=True))))
    assert (responses(cli)[0]["continue"], responses(cli)[0]["stopReason"]) == (False, "Stop")


@sync_only
def test_the_responses_of_can_use_tool(cortex, cli):
    rules = [{"type": "addRules"}]
    results = [
        Allow(),
        Allow(dict(reversed(INPUT.items())), updated_permissions=rules),
        {"behavior": "allow", "toolUseID": "t"},
        {"behavior": "deny"},
        Deny("No", interrupt=True),
    ]
    use_tools(cli, 6)
    assert cortex.messages(can_use_tool=in_turn(*results))[-1].is_error
    assert responses(cli) == [
        {"behavior": "allow", "updatedInput": INPUT},
        {"behavior": "allow", "updatedInput": INPUT, "updatedPermissions": rules},
        {"behavior": "allow", "updatedInput": INPUT, "toolUseID": "t"},
        {"behavior": "deny", "message": "Denied by the application."},
        {"behavior": "deny", "message": "No", "interrupt": True},
    ]


@sync_only
def test_the_safety_flag_lets_a_guard_switch_to_bypass(cortex, cli):
    use_tools(cli, 1)
    decide = in_turn(Allow(updated_permissions=BYPASS))
    cortex.run(can_use_tool=decide, allow_dangerously_skip_permissions=True)
    assert responses(cli)[0]["updatedPermissions"] == BYPASS


@pytest.mark.parametrize("guard", GUARDS)
@pytest.mark.parametrize("tool", ["Bash", "AskUserQuestion", "exit_plan_mode"])
@sync_only
def test_a_changed_input_is_used_or_the_call_is_denied(cortex, cli, caplog, guard, tool):
    def change(first, second, _):
        tool_input = second if guard == "can_use_tool" else first["tool_input"]
        way, permission = next(ways), {"behavior": "allow", "updatedInput": changed}
        if way == "in place":
            tool_input["resource"] = "b"
            return Allow()
        as_dict = {
            "can_use_tool": permission,
            "PermissionRequest": specific(decision=permission),
            "PreToolUse": specific(updatedInput=changed),
        }
        return Allow(changed) if way == "object" else as_dict[guard]

    ways, changed = iter(["in place", "object", "dict"]), INPUT | {"resource": "b"}
    use_tools(cli, 3, tool)
    cortex.run(**guarded_by(guard, change))
    is_used = guard == "PreToolUse" or tool != "Bash"
    expected = (True, changed) if is_used else (False, INPUT)
    assert [(call.allowed, call.input) for call in cli.tool_calls] == [expected] * 3
    assert caplog.text.count("updated_input would be ignored") == (0 if is_used else 3)


@pytest.mark.parametrize("guard", HOOKS)
@sync_only
def test_the_cli_must_wait_for_a_hook_that_changes_the_input(cortex, cli, guard):
    change = {
        "PreToolUse": specific(updatedInput={"a": 1}),
        "PermissionRequest": specific(decision={"behavior": "allow", "updatedInput": {"a": 1}}),
    }[guard]
    use_tools(cli, 2, "AskUserQuestion")
    cortex.run(**guarded_by(guard, in_turn(change | {"async_": True}, {"async_": True})))
    hook_outputs = [each for each in responses(cli) if "behavior" not in each]
    assert ["async" in each for each in hook_outputs] == [False, True]


@pytest.mark.parametrize("guard", [*GUARDS, "UserPromptSubmit"])
def test_closing_interrupts_a_turn_that_only_a_hook_holds_back(cortex, cli, guard):
    """With stdin closed the hook cannot respond, and a CLI may then run the tool."""
    cli.turn().pause()
    with cortex.session(**guarded_by(guard, print)) as session:
        session.send("Hi")
    assert subtypes(cli) == (["interrupt"] if guard in ("PreToolUse", "UserPromptSubmit") else [])


def test_closing_adds_no_interrupt_to_a_turn_that_has_ended_or_has_had_one(cortex, cli):
    cli.answer("interrupt", {})  # The turn goes on.
    cli.turn().say("Done")
    cli.turn().pause()
    options = guarded_by("PreToolUse", print)
    cortex.run(**options)
    assert subtypes(cli) == []
    with cortex.session(**options) as session:
        session.ask("One")
        session.send("Two")
        session.interrupt()
    assert subtypes(cli).count("interrupt") == 1


@sync_only
def test_a_change_that_python_calls_equal_still_counts(cortex, cli):
    cli.turn().use_tool("Bash", {"force": 1})
    cortex.run(**guarded_by("PermissionRequest", in_turn(Allow({"force": True}))))
    assert allowed(cli) == [False]


@sync_only
def test_tool_inputs_are_free_form_but_cannot_leave_plan_mode_for_bypass(cortex, cli):
    odd = {"behaviour": None, "decision": "no", "mode": "bypassPermissions"}
    cli.turn().use_tool("Write").use_tool("ExitPlanMode")
    cortex.run(**guarded_by("PreToolUse", lambda *_: Allow(odd)))
    assert (allowed(cli), cli.tool_calls[0].input) == ([True, False], odd)


def prompt_guard(callback, **details):
    return {"hooks": {"UserPromptSubmit": [HookMatcher(hooks=[callback], **details)]}}


def test_a_prompt_hook_is_a_guard(cortex, cli, caplog):
    refusals = [Deny("No"), Deny("No", interrupt=True), {"continue_": False, "stopReason": "No"}]
    refusals += [{"decision": "block", "reason": "No", "async": True}]
    slips = [ValueError(), False, "block", {"decision": "deny"}, {"decison": "block"}]
    slips += [specific(permissionDecision="deny"), Allow({"prompt": "Redacted"})]
    passes = [None, Allow(), specific(additionalContext="More"), {"additionalContext": "More"}]
    outcomes = [*refusals, *slips, *passes]
    messages = cortex.messages(["Hi"] * len(outcomes), **prompt_guard(in_turn(*outcomes)))
    assert [each.result or each.errors for each in of_type("result", messages)] == [
        *[["No"]] * len(refusals),
        *[["Denied, because the application's permission check failed."]] * len(slips),
        *["You said: Hi"] * len(passes),
    ]
    assert caplog.text.count("The prompt was denied") == len(slips)
    assert responses(cli)[3] == {"decision": "block", "reason": "No"}
    context = specific(hookEventName="UserPromptSubmit", additionalContext="More")
    assert responses(cli)[-4:] == [{}, {}, context, context]


@pytest.mark.parametrize("event", [*HOOKS, "UserPromptSubmit"])
def test_a_guard_that_outlasts_its_timeout_denies(cortex, cli, caplog, event):
    def slow(_, __, context):
        yield context.signal.wait()
        woken.append(True)
        return Allow()

    woken = []
    use_tools(cli, 1)
    hooks = {event: [HookMatcher(hooks=[cortex.callback(slow)], timeout=0.01)]}
    session = cortex.session(hooks=hooks, can_use_tool=lambda *_: Allow())
    session.send("Hi")
    *_, result = session.stream()
    eventually(lambda: woken)
    session.close()
    assert (result.is_error, allowed(cli)) == ((False, [False]) if event in HOOKS else (True, []))
    assert (len(cli.answers), caplog.text.count("longer than its timeout (0.01 s)")) == (1, 1)


@pytest.mark.parametrize("flavour", ["async"])
def test_a_late_guard_denies_even_if_it_blocked_the_loop(cortex, cli):
    async def blocking(*_):
        time.sleep(0.02)  # noqa: ASYNC251
        return Allow()

    use_tools(cli, 1)
    cortex.run(hooks={"PreToolUse": [HookMatcher(hooks=[blocking], timeout=0.01)]})
    assert allowed(cli) == [False]


DENIALS = {
    "can_use_tool": [["behavior", "deny"]],
    "PreToolUse": [["hookSpecificOutput", "permissionDecision", "deny"], ["decision", "block"]],
    "PermissionRequest": [["hookSpecificOutput", "decision", "behavior", "deny"]],
}


def misspelt_denials(guard):
    """Denials with a mistyped word, with a level left out, or in another guard's form."""
    yield from (words for forms in DENIALS.values() for words in forms)
    for words in DENIALS[guard]:
        for index, word in enumerate(words):
            typos = [word[:at] + word[at + 1 :] for at in range(len(word))]
            typos += [word.upper(), word.title(), word.lower(), f"{word} ", f"{word}s"]
            yield from ([*words[:index], typo, *words[index + 1 :]] for typo in typos)
            yield words[:index] + words[index + 1 :]


@sync_only
@pytest.mark.parametrize("guard", GUARDS)
def test_no_misspelling_of_a_denial_lets_a_tool_run(cortex, cli, guard):
    def nested(first, *rest):
        return {first: nested(*rest)} if rest else first

    outputs = [nested(*words) for words in misspelt_denials(guard)]
    use_tools(cli, len(outputs))
    cortex.run(**guarded_by(guard, in_turn(*outputs)))
    assert [out for out, ran in zip(outputs, allowed(cli), strict=True) if ran] == []
