"""Turns what a guard returned into a response that the CLI will act on.

The guards are `can_use_tool` and the hooks of `GUARD_EVENTS`. The CLI ignores what it does not
understand and goes ahead, so a misspelt "no" would act as a "yes". We therefore accept only the
keys and values that the protocol has for the event. Anything else raises `CortexError`, which the
caller turns into a denial. Tool inputs are free-form and are not checked.
"""

from __future__ import annotations

import difflib
import json
from collections.abc import Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._callbacks import Allow, Deny
from nexus.cortex._config.bypass import BypassPolicy
from nexus.cortex._config.hooks import GUARD_EVENTS
from nexus.cortex._config.tool_names import runtime_id
from nexus.cortex._errors import CortexError

_DEFAULT_DENIAL = "Denied by the application."
# The CLI reads `updatedInput` from a permission response only for these tools.
_INTERACTIVE_TOOLS = ("ask_user_question", "exit_plan_mode")
# `None` is the same as leaving a key out, except for the keys that make the decision.
_DECIDING_KEYS = ("continue", "decision", "permissionDecision", "behavior")

# Each key has either a type or a list of the strings that are allowed.
_HOOK_OUTPUT: dict[str, Any] = {
    "continue": bool,
    "async": bool,
    "asyncTimeout": int | float,
    "stopReason": str,
    "suppressOutput": bool,
    "systemMessage": str,
    "reason": str,
    "decision": ["block"],
    "hookSpecificOutput": Mapping,
}
_PROMPT_OUTPUT = _HOOK_OUTPUT | {"additionalContext": str}
_EVENT_OUTPUT: dict[str, dict[str, Any]] = {
    "PreToolUse": {
        "hookEventName": ["PreToolUse"],
        "permissionDecision": ["allow", "deny", "ask"],
        "permissionDecisionReason": str,
        "updatedInput": Mapping,
        "additionalContext": str,
    },
    "PermissionRequest": {"hookEventName": ["PermissionRequest"], "decision": Mapping},
    "UserPromptSubmit": {"hookEventName": ["UserPromptSubmit"], "additionalContext": str},
}
_ANY_PERMISSION: dict[str, Any] = {"behavior": ["allow", "deny"], "toolUseID": str}
_ALLOW = _ANY_PERMISSION | {"updatedInput": Mapping, "updatedPermissions": list | tuple}
_DENY = _ANY_PERMISSION | {"message": str, "interrupt": bool}


class GuardedCall:
    """A tool call or prompt that waits for a guard. Create it first: a guard may edit the input."""

    def __init__(self, tool_name: object, tool_input: object, bypass: BypassPolicy) -> None:
        self._tool_name, self._bypass = str(tool_name), bypass
        self._original_input = _canonical(tool_input)

    def permission_response(self, result: object, tool_input: object) -> dict[str, Any]:
        """The response for a result of `can_use_tool`. `tool_input` is as the guard left it."""
        name = "The result of can_use_tool"
        if not isinstance(result, Allow | Deny | Mapping):
            raise check.wrong_type(name, "Allow(), Deny() or a dict", result)
        permission = self._permission(name, result, tool_input)
        if permission["behavior"] == "allow":
            permission.setdefault("updatedInput", tool_input)
        return permission

    def hook_response(self, event: str, result: object, tool_input: object) -> dict[str, Any]:
        """The response for a result of a guarding hook. `tool_input` is as the guard left it."""
        name = f"The result of a {event} hook"
        if isinstance(result, Allow | Deny):
            result = _as_hook_output(event, result)
        allowed = _PROMPT_OUTPUT if event == "UserPromptSubmit" else _HOOK_OUTPUT
        output = _validated(name, hook_output(result), allowed)
        name = f"The hookSpecificOutput of a {event} hook"
        specific = _validated(name, output.pop("hookSpecificOutput", {}), _EVENT_OUTPUT[event])
        if event == "PreToolUse":
            must_wait = self._settle_pre_tool_use(output, specific, tool_input)
        elif event == "PermissionRequest":
            must_wait = self._settle_permission_request(output, specific, tool_input)
        else:
            must_wait = _settle_prompt(output, specific)
        if must_wait:  # The CLI does not wait for a hook that says it is async.
            output = {key: output[key] for key in output if key not in ("async", "asyncTimeout")}
        if specific:
            output |= _specific_output(event, **specific)
        return output

    def _settle_pre_tool_use(
        self, output: dict[str, Any], specific: dict[str, Any], tool_input: object
    ) -> bool:
        """Put the decision into `specific`, and return whether it stops or changes the call."""
        if reason := _general_denial(output):
            specific["permissionDecision"] = "deny"
            specific.setdefault("permissionDecisionReason", reason)
        decision = specific.get("permissionDecision")
        if decision in ("allow", "ask") and self._differs(tool_input):
            # The hook edited the input in place, so the edited input is what it approved.
            specific.setdefault("updatedInput", tool_input)
        self._check_new_mode(specific.get("updatedInput"))
        return decision in ("deny", "ask") or "updatedInput" in specific

    def _settle_permission_request(
        self, output: dict[str, Any], specific: dict[str, Any], tool_input: object
    ) -> bool:
        """Put the decision into `specific`, and return whether it stops or changes the call."""
        permission: dict[str, Any] = {}
        if "decision" in specific:
            name = "The decision of a PermissionRequest hook"
            permission = self._permission(name, specific["decision"], tool_input)
        if permission.get("behavior") != "deny" and (reason := _general_denial(output)):
            permission = _as_permission(Deny(reason, output.get("continue") is False))
        if permission:
            specific["decision"] = permission
        return permission.get("behavior") == "deny" or "updatedInput" in permission

    def _permission(
        self, name: str, result: Allow | Deny | Mapping[str, Any], tool_input: object
    ) -> dict[str, Any]:
        given = result if isinstance(result, Mapping) else _as_permission(result)
        permission = _validated(name, given, _DENY if given.get("behavior") == "deny" else _ALLOW)
        if "behavior" not in permission:
            raise CortexError(f"{name} lacks the key 'behavior'.")
        if permission["behavior"] == "deny":
            return {"behavior": "deny", "message": _DEFAULT_DENIAL} | permission
        if self._differs(new_input := permission.get("updatedInput", tool_input)):
            if runtime_id(self._tool_name) not in _INTERACTIVE_TOOLS:
                raise CortexError(
                    f"The guard changed the input of {self._tool_name}, but updated_input would be "
                    "ignored: the CLI would run the original. Change it in a PreToolUse hook."
                )
            self._check_new_mode(new_input)
            permission["updatedInput"] = new_input
        for rule in permission.get("updatedPermissions", ()):
            self._bypass.check_json("updated_permissions", check.mapping("A permission", rule))
        return permission

    def _differs(self, tool_input: object) -> bool:
        return _canonical(tool_input) != self._original_input

    def _check_new_mode(self, new_input: object) -> None:
        """The input of `ExitPlanMode` may say which mode follows. Other inputs are only data."""
        if runtime_id(self._tool_name) == "exit_plan_mode":
            self._bypass.check_json("updated_input", new_input)


def denial(event: str, reason: str) -> dict[str, Any]:
    """The response that denies a call. `event` is a guarding hook's event or "can_use_tool"."""
    if event not in GUARD_EVENTS:
        return _as_permission(Deny(reason))
    return _as_hook_output(event, Deny(reason))


def hook_output(result: object) -> dict[str, Any]:
    """Any hook's result as a dict, with `continue_` and `async_` spelt as on the wire."""
    output = dict(check.mapping("A hook's result", {} if result is None else result))
    for keyword in ("continue", "async"):
        if f"{keyword}_" in output:
            value = output.pop(f"{keyword}_")
            if output.setdefault(keyword, value) != value:
                raise CortexError(f"A hook's {keyword!r} and '{keyword}_' disagree.")
    return output


def _settle_prompt(output: dict[str, Any], specific: dict[str, Any]) -> bool:
    """Put each key where the CLI reads it, and return whether the prompt is blocked."""
    if "additionalContext" in output:
        specific.setdefault("additionalContext", output.pop("additionalContext"))
    if reason := _general_denial(output):
        output |= {"decision": "block", "reason": reason}
    return reason is not None


def _general_denial(output: Mapping[str, Any]) -> str | None:
    """The reason, if the output says "no" with the keys that all hooks share."""
    if output.get("decision") == "block" or output.get("continue") is False:
        return str(output.get("reason") or output.get("stopReason") or _DEFAULT_DENIAL)
    return None


def _as_permission(result: Allow | Deny) -> dict[str, Any]:
    if isinstance(result, Deny):
        interrupt = {"interrupt": True} if result.interrupt else {}
        return {"behavior": "deny", "message": str(result.message or _DEFAULT_DENIAL), **interrupt}
    permission: dict[str, Any] = {"behavior": "allow", "updatedInput": result.updated_input}
    if (rules := result.updated_permissions) is not None:
        permission["updatedPermissions"] = check.items("updated_permissions", rules)
    return permission


def _as_hook_output(event: str, result: Allow | Deny) -> dict[str, Any]:
    permission = _as_permission(result)
    if event == "PermissionRequest":
        return _specific_output(event, decision=permission)
    if isinstance(result, Deny):
        why = permission["message"]
        stop = {"continue": False, "stopReason": why} if result.interrupt else {}
        if event == "UserPromptSubmit":
            return {"decision": "block", "reason": why} | stop
        return (
            _specific_output(event, permissionDecision="deny", permissionDecisionReason=why) | stop
        )
    if result.updated_permissions:
        raise CortexError(f"A {event} hook cannot set updated_permissions.")
    if event == "PreToolUse":
        return _specific_output(
            event, permissionDecision="allow", updatedInput=result.updated_input
        )
    if result.updated_input is not None:
        raise CortexError("A UserPromptSubmit hook cannot change the prompt.")
    return {}


def _specific_output(event: str, **fields: object) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _validated(name: str, given: Mapping[Any, Any], allowed: dict[str, Any]) -> dict[str, Any]:
    """A copy of `given` without its `None`s, if all of its keys and values are `allowed`."""
    if unknown := [key for key in given if key not in allowed]:
        near = difflib.get_close_matches(str(unknown[0]), allowed, n=1)
        hint = f"Did you mean {near[0]!r}?" if near else f"Its keys are {', '.join(allowed)}."
        raise CortexError(f"{name} must not have {', '.join(map(repr, unknown))}. {hint}")
    kept = {key: given[key] for key in given if given[key] is not None or key in _DECIDING_KEYS}
    for key, value in kept.items():
        if isinstance(rule := allowed[key], list):
            if not (isinstance(value, str) and value in rule):
                raise CortexError(f"{name} has {key!r}: {value!r}, which is not one of {rule}.")
        elif not isinstance(value, rule) or isinstance(value, bool) != (rule is bool):
            raise CortexError(f"{name} has {key!r} with the wrong type, {type(value).__name__}.")
    return kept


def _canonical(tool_input: object) -> str:
    """Text that is equal for inputs that are equal as JSON. In Python, `1 == True`."""
    return json.dumps(json.loads(check.to_json("The tool's input", tool_input)), sort_keys=True)
