"""Decides whether a tool call may run."""

from __future__ import annotations

import re

from .hooks import block_reason, event_output, runtime_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import ClientChannel
    from .hooks import HookCaller
    from .settings import LaunchSettings

# Only for these does `can_use_tool` see the real input, and only for these can it change it.
_INTERACTIVE_TOOLS = ("ask_user_question", "exit_plan_mode")
_RESOURCE_KEYS = (
    "resource",
    "command",
    "file_path",
    "path",
    "notebook_path",
    "url",
    "sql",
    "query",
)
_ALLOW = {"behavior": "allow"}


class PermissionChain:
    """Asks each source of permission in order, until one decides.

    The order is `PreToolUse` hooks, the tool lists, the bypass mode, `PermissionRequest` hooks and
    `can_use_tool`. If none decides, the call is denied.
    """

    def __init__(self, channel: ClientChannel, settings: LaunchSettings, hooks: HookCaller) -> None:
        self._channel, self._settings, self._hooks = channel, settings, hooks

    def decide(self, call: dict[str, Any], context: dict[str, Any]) -> dict[str, Any]:
        """A permission response. `call["tool_input"]` is updated if a guard changed it."""
        decisions = []
        for output in self._hooks.call("PreToolUse", call):
            specific = event_output("PreToolUse", output)
            decisions.append(specific.get("permissionDecision"))
            if (reason := block_reason(output)) or decisions[-1] == "deny":
                reason = specific.get("permissionDecisionReason") or reason
                return {"message": reason or "Denied by a hook."}
            call["tool_input"] = specific.get("updatedInput", call["tool_input"])
        if self._is_listed("disallowed", call):
            return {"message": f"{call['tool_name']} is disallowed."}
        is_bypassed = self._settings.permission_mode == "bypassPermissions"
        is_approved = "allow" in decisions or is_bypassed or self._is_listed("allowed", call)
        if is_approved and "ask" not in decisions:
            return _ALLOW
        permission = self._ask_hooks(call, context) or self._ask_client(call, context)
        if permission.get("behavior") == "allow" and _is_interactive(call):
            call["tool_input"] = permission.get("updatedInput", call["tool_input"])
        return permission

    def _is_listed(self, kind: str, call: dict[str, Any]) -> bool:
        for rule in self._settings.tool_rules(kind):
            name, _, scope = rule.removesuffix(")").partition("(")
            pattern = re.escape(scope.replace(":*", "*") or "*").replace(r"\*", ".*")
            is_in_scope = re.fullmatch(pattern, str(_resource(call)), re.DOTALL)
            if name == runtime_id(call["tool_name"]) and is_in_scope:
                return True
        return False

    def _ask_hooks(self, call: dict[str, Any], context: dict[str, Any]) -> dict[str, Any] | None:
        suggestions = {"permission_suggestions": context.get("permission_suggestions", [])}
        by_behavior = {}
        for output in self._hooks.call("PermissionRequest", call | suggestions):
            decision = event_output("PermissionRequest", output).get("decision")
            if isinstance(decision, dict):
                by_behavior[str(decision.get("behavior"))] = decision
        return by_behavior.get("deny") or by_behavior.get("allow")

    def _ask_client(self, call: dict[str, Any], context: dict[str, Any]) -> dict[str, Any]:
        name, shown = call["tool_name"], call["tool_input"]
        if not self._settings.asks_client:
            return {"message": f"{name} needs permission, and there is nobody to ask."}
        if not _is_interactive(call):
            shown = {"action": shown.get("action", runtime_id(name)), "resource": _resource(call)}
        request = {"tool_name": name, "input": shown, "tool_use_id": call["tool_use_id"], **context}
        return self._channel.ask({"subtype": "can_use_tool", **request}).get("response") or {}


def _is_interactive(call: dict[str, Any]) -> bool:
    return runtime_id(call["tool_name"]) in _INTERACTIVE_TOOLS


def _resource(call: dict[str, Any]) -> object:
    """The command or path that a call works on."""
    return next(
        (call["tool_input"][key] for key in _RESOURCE_KEYS if key in call["tool_input"]), ""
    )
