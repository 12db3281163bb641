"""Responds to the CLI's control requests by calling the user's code.

This fails closed. If anything goes wrong with a request that guards a tool call or a prompt,
the response denies it. Any other request gets an error response. The response is encoded inside
the same `try`, so a value that JSON cannot hold is just one more failure.
"""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._callbacks import HookContext, Signal, ToolPermissionContext
from nexus.cortex._config.config import CliConfig
from nexus.cortex._config.hooks import GUARD_EVENTS
from nexus.cortex._effects import CallOutcome, CallUserCode, Routine
from nexus.cortex._errors import CortexError
from nexus.cortex._protocol.framing import encode
from nexus.cortex._protocol.guards import GuardedCall, denial, hook_output
from nexus.cortex._tool_schemas import check_arguments
from nexus.cortex._tools import SdkMcpServer, Tool, definition, mcp_result

# The model reads the reason for a denial, so it does not include the exception's text.
_GUARD_FAILED = "Denied, because the application's permission check failed."


class CliRequest:
    """One control request from the CLI. `signal` is set when nobody waits for it any longer.

    Attributes:
        timeout: How many seconds a guarding hook may take. Other requests have `None`.
    """

    def __init__(
        self, config: CliConfig, request_id: object, request: object, signal: Signal
    ) -> None:
        self._config, self._id, self.signal = config, request_id, signal
        self._request: dict[str, Any] = request if isinstance(request, dict) else {}
        self._subtype = self._request.get("subtype")
        hook_input = self._request.get("input")
        self._input: dict[str, Any] = hook_input if isinstance(hook_input, dict) else {}
        self._hook = config.hooks.by_id.get(str(self._request.get("callback_id")))
        # A guard with an unknown id denies too.
        self._hook_event = self._hook.event if self._hook else self._input.get("hook_event_name")
        self.timeout = self._hook.timeout if self._hook else None

    def respond(self) -> Routine[bytes]:
        """The frame to send back."""
        try:
            return self._frame("success", response=(yield from self._dispatch()))
        except Exception as error:
            return self._failure(error)

    def time_out(self) -> bytes:
        """The frame to send back for a guard that has taken too long."""
        return self._failure(CortexError(f"It took longer than its timeout ({self.timeout:g} s)."))

    def _frame(self, subtype: str, **fields: object) -> bytes:
        response = {"subtype": subtype, "request_id": self._id, **fields}
        return encode({"type": "control_response", "response": response}, "The callback's result")

    def _failure(self, error: Exception) -> bytes:
        masker = self._config.masker
        kind = str(self._hook_event if self._subtype == "hook_callback" else self._subtype)
        is_guard = kind == "can_use_tool" or kind in GUARD_EVENTS
        is_ours = isinstance(error, CortexError)
        reason = str(error) if is_ours else "".join(traceback.format_exception_only(error)).strip()
        if not self.signal.is_set():
            subject = "prompt" if kind == "UserPromptSubmit" else "tool call"
            outcome = f"The {subject} was denied, because" if is_guard else "Handling"
            masker.log_error(f"{outcome} {kind} failed. {reason}", None if is_ours else error)
        if is_guard:
            return self._frame("success", response=denial(kind, _GUARD_FAILED))
        return self._frame("error", error=masker.mask(reason))

    def _dispatch(self) -> Routine[Mapping[str, Any]]:
        match self._subtype:
            case "can_use_tool":
                return (yield from self._ask_permission())
            case "hook_callback":
                return (yield from self._run_hook())
            case "mcp_tool_call":
                name, arguments = self._request.get("tool_name"), self._request.get("arguments")
                return {"result": (yield from self._run_tool(name, arguments))}
            case "mcp_message":
                return {"mcp_response": (yield from self._serve_mcp())}
        raise CortexError(f"This SDK does not know the request {self._subtype!r}.")

    def _ask_permission(self) -> Routine[dict[str, Any]]:
        request, config = self._request, self._config
        if config.can_use_tool is None:
            raise CortexError("No can_use_tool callback was given.")
        name = check.text("The request's tool_name", request.get("tool_name"))
        tool_input = check.mapping("The request's input", request.get("input", {}))
        context = ToolPermissionContext(
            masker=config.masker,
            signal=self.signal,
            tool_use_id=request.get("tool_use_id"),
            blocked_path=request.get("blocked_path"),
            decision_reason=request.get("decision_reason"),
            agent_id=request.get("agent_id"),
            permission_suggestions=request.get("permission_suggestions"),
        )
        call = GuardedCall(name, tool_input, config.bypass)
        result = yield from _call(config.can_use_tool, name, tool_input, context)
        return call.permission_response(result, tool_input)

    def _run_hook(self) -> Routine[dict[str, Any]]:
        request, hook, fields, bypass = self._request, self._hook, self._input, self._config.bypass
        if hook is None:
            raise CortexError(f"No hook has the id {request.get('callback_id')!r}.")
        if not hook.matcher.fits(fields):
            return {}
        arguments = fields, request.get("tool_use_id"), HookContext(signal=self.signal)
        if hook.event in GUARD_EVENTS:
            call = GuardedCall(fields.get("tool_name"), fields.get("tool_input"), bypass)
            result = yield from _call(hook.function, *arguments)
            return call.hook_response(hook.event, result, fields.get("tool_input"))
        output = hook_output((yield from _call(hook.function, *arguments)))
        bypass.check_json("A hook's result", output)
        return output

    def _server(self) -> SdkMcpServer:
        key = str(self._request.get("server_name"))
        if key not in self._config.servers.in_process:
            raise CortexError(f"No in-process MCP server is named {key!r}.")
        return self._config.servers.in_process[key]

    def _run_tool(self, name: object, arguments: object) -> Routine[Mapping[str, Any]]:
        for tool in self._server().tools:
            if tool.name == name:
                check_arguments(tool.input_schema, arguments := arguments or {})
                value = yield from _call(tool.handler, arguments)
                # Serialising a model may run the user's code too.
                return dict((yield from _call(mcp_result, value)))
        raise CortexError(f"No in-process tool is named {name!r}.")

    def _serve_mcp(self) -> Routine[dict[str, Any]]:
        server, message = self._server(), self._request["message"]
        envelope = {"jsonrpc": "2.0"} | ({"id": message["id"]} if "id" in message else {})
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
                result = {"tools": [_listing(tool) for tool in server.tools]}
            case "tools/call":
                name, arguments = parameters.get("name"), parameters.get("arguments")
                result = yield from self._run_tool(name, arguments)
            case method:
                return envelope | {"error": {"code": -32601, "message": f"No method {method!r}."}}
        return envelope | {"result": result}


def _listing(tool: Tool) -> dict[str, Any]:
    return definition(tool) | ({"annotations": tool.annotations} if tool.annotations else {})


def _call(function: Callable[..., Any], *arguments: object) -> Routine[Any]:
    outcome: CallOutcome = yield CallUserCode(function, arguments)
    if inspect.iscoroutine(outcome.value):
        outcome.value.close()
        raise CortexError("A callback returned a coroutine, which the sync client cannot await.")
    if not isinstance(outcome.error, Exception | None):  # It is `sys.exit()` or a cancellation.
        raise RuntimeError(f"A callback raised {type(outcome.error).__name__}.") from outcome.error
    return outcome.unwrap()
