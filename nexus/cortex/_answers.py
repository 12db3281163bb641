"""Answers the CLI's questions by calling the user's code.

This fails closed. Whatever goes wrong with a question that guards a tool call, the answer denies;
any other question gets an error answer. An answer is encoded inside the same guard, so a value that
JSON cannot hold is just one more failure.
"""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._callbacks import Allow, Deny, HookContext, Signal, ToolPermissionContext
from nexus.cortex._errors import CortexError, log
from nexus.cortex._framing import encode
from nexus.cortex._mcp import SdkMcpServer, definitions
from nexus.cortex._plan import Plan
from nexus.cortex._steps import Flow, Invoke, Outcome

_KEYWORD_KEYS = {"continue_": "continue", "async_": "async"}
# The keys by which a hook can stop a tool call, and where each belongs.
_OUTER_VERDICTS = {"continue": (True, False), "decision": ("approve", "allow", "block", "deny")}
_INNER_VERDICTS = {"permissionDecision": ("allow", "deny", "ask")}
_VERDICT_LOOKALIKES = {
    *("continue", "decision", "permissiondecision", "behavior", "hookspecificoutput"),
    *("allow", "allowed", "approve", "approved", "block", "blocked", "deny", "denied"),
}


class Question:
    """One control request from the CLI. `signal` is set once no answer is wanted."""

    def __init__(self, plan: Plan, request_id: object, request: object, signal: Signal) -> None:
        self._plan, self._id, self._signal = plan, request_id, signal
        self._request: dict[str, Any] = request if isinstance(request, dict) else {}
        self._subtype = self._request.get("subtype")
        self._hook_event: object = None

    def answer(self) -> Flow[bytes]:
        """The frame to send back."""
        try:
            return self._frame("success", response=(yield from self._respond()))
        except Exception as error:
            return self._refuse(error)

    def _frame(self, subtype: str, **fields: object) -> bytes:
        response = {"subtype": subtype, "request_id": self._id, **fields}
        return encode({"type": "control_response", "response": response}, "The answer")

    def _refuse(self, error: Exception) -> bytes:
        ours = isinstance(error, CortexError)
        why = str(error) if ours else "".join(traceback.format_exception_only(error)).strip()
        if not self._signal.is_set():
            asked = self._hook_event or self._subtype
            log.error("Refused the CLI's %s request. %s", asked, why, exc_info=not ours)
        # The model reads a denial, so that leaves out what the exception says.
        denial = "Denied, because the application's permission check failed."
        if self._subtype == "can_use_tool":
            return self._frame("success", response={"behavior": "deny", "message": denial})
        if self._hook_event == "PreToolUse":
            verdict = {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": denial,
            }
            return self._frame("success", response={"hookSpecificOutput": verdict})
        return self._frame("error", error=why)

    def _respond(self) -> Flow[Mapping[str, Any]]:
        match self._subtype:
            case "can_use_tool":
                return (yield from self._decide())
            case "hook_callback":
                return (yield from self._run_hook())
            case "mcp_tool_call":
                name, arguments = self._request.get("tool_name"), self._request.get("arguments")
                return {"result": (yield from self._run_tool(name, arguments))}
            case "mcp_message":
                return {"mcp_response": (yield from self._serve_mcp())}
        raise CortexError(f"This SDK does not know the request {self._subtype!r}.")

    def _decide(self) -> Flow[dict[str, Any]]:
        request = self._request
        if self._plan.can_use_tool is None:
            raise CortexError("No can_use_tool callback was given.")
        name = check.text("The request's tool_name", request.get("tool_name"))
        tool_input = check.mapping("The request's input", request.get("input", {}))
        context = ToolPermissionContext(
            signal=self._signal,
            tool_use_id=request.get("tool_use_id"),
            blocked_path=request.get("blocked_path"),
            decision_reason=request.get("decision_reason"),
            agent_id=request.get("agent_id"),
            permission_suggestions=request.get("permission_suggestions"),
        )
        verdict = yield from _call(self._plan.can_use_tool, name, tool_input, context)
        if isinstance(verdict, Deny):
            message = str(verdict.message or "Denied by the application.")
            ending = {"interrupt": True} if verdict.interrupt else {}
            return {"behavior": "deny", "message": message, **ending}
        if not isinstance(verdict, Allow):
            raise check.wrong("The result of can_use_tool", "Allow() or Deny()", verdict)
        if verdict.updated_input is not None:
            tool_input = check.mapping("updated_input", verdict.updated_input)
        answer: dict[str, Any] = {"behavior": "allow", "updatedInput": tool_input}
        if verdict.updated_permissions is not None:
            rules = check.items("updated_permissions", verdict.updated_permissions)
            answer["updatedPermissions"] = [check.mapping("A permission", each) for each in rules]
            self._plan.guard("updated_permissions", rules)
        return answer

    def _run_hook(self) -> Flow[dict[str, Any]]:
        request = self._request
        hook_input = request.get("input")
        if isinstance(hook_input, dict):
            self._hook_event = hook_input.get("hook_event_name")
        if (callback_id := str(request.get("callback_id"))) not in self._plan.hooks:
            raise CortexError(f"No hook has the id {callback_id!r}.")
        self._hook_event, hook = self._plan.hooks[callback_id]
        context = HookContext(signal=self._signal)
        result = yield from _call(hook, hook_input, request.get("tool_use_id"), context)
        result = check.mapping("A hook's result", {} if result is None else result)
        output = {_KEYWORD_KEYS.get(key, key): value for key, value in result.items()}
        self._plan.guard("A hook's result", output)
        return _checked_verdict(output) if self._hook_event == "PreToolUse" else output

    def _server(self) -> SdkMcpServer:
        key = str(self._request.get("server_name"))
        if key not in self._plan.servers.in_process:
            raise CortexError(f"No in-process MCP server is named {key!r}.")
        return self._plan.servers.in_process[key]

    def _run_tool(self, name: object, arguments: object) -> Flow[Mapping[str, Any]]:
        for tool in self._server().tools:
            if tool.name == name:
                result = yield from _call(tool.handler, arguments or {})
                return check.mapping(f"The result of the tool {name!r}", result)
        raise CortexError(f"No in-process tool is named {name!r}.")

    def _serve_mcp(self) -> Flow[dict[str, Any]]:
        server, message = self._server(), self._request["message"]
        reply = {"jsonrpc": "2.0"} | ({"id": message["id"]} if "id" in message else {})
        parameters = message.get("params") or {}
        result: Mapping[str, Any]
        match message.get("method"):
            case "initialize":
                result = {
                    "protocolVersion": "2024-11-05",
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": server.name, "version": server.version},
                }
            case "notifications/initialized" | "ping":
                result = {}
            case "tools/list":
                result = {"tools": definitions(server)}
            case "tools/call":
                name, arguments = parameters.get("name"), parameters.get("arguments")
                result = yield from self._run_tool(name, arguments)
            case method:
                return reply | {"error": {"code": -32601, "message": f"No method {method!r}."}}
        return reply | {"result": result}


def _call(function: Callable[..., Any], *arguments: object) -> Flow[Any]:
    outcome: Outcome = yield Invoke(function, arguments)
    if inspect.iscoroutine(outcome.value):
        outcome.value.close()
        raise CortexError("A callback returned a coroutine, which nothing here awaits.")
    if not isinstance(outcome.error, Exception | None):  # `sys.exit()`, or a cancellation
        raise RuntimeError(f"A callback raised {type(outcome.error).__name__}.") from outcome.error
    return outcome.unwrap()


def _checked_verdict(output: dict[str, Any]) -> dict[str, Any]:
    """A PreToolUse hook's output, unless the CLI might overlook a "no" in it and run the tool."""
    outer = dict(output)
    inner = check.mapping("hookSpecificOutput", outer.pop("hookSpecificOutput", None) or {})
    for fields, verdicts in ((outer, _OUTER_VERDICTS), (inner, _INNER_VERDICTS)):
        for key, value in fields.items():
            is_verdict = value is not None and check.letters(key) in _VERDICT_LOOKALIKES
            if is_verdict and value not in verdicts.get(key, ()):
                raise CortexError(
                    f"A PreToolUse hook's {key!r} is misspelt, misplaced or has an unknown value. "
                    'To deny, return {"hookSpecificOutput": {"permissionDecision": "deny"}}.'
                )
    if inner:
        return output | {"hookSpecificOutput": {**inner, "hookEventName": "PreToolUse"}}
    return output
