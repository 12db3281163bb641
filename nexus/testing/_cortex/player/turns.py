"""Plays the script, one turn for each prompt."""

from __future__ import annotations

import os
import re
import time

from .channel import TurnStopped
from .hooks import HookCaller, block_reason, runtime_id
from .permissions import PermissionChain
from .sdk_tools import SdkToolCaller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import ClientChannel
    from .settings import LaunchSettings


class ScriptPlayer:
    """Each step of a `ScriptedTurn` names one of the public methods."""

    def __init__(self, channel: ClientChannel, settings: LaunchSettings) -> None:
        self._channel, self._settings = channel, settings
        self._hooks = HookCaller(channel, settings)
        self._permissions = PermissionChain(channel, settings, self._hooks)
        self._sdk_tools = SdkToolCaller(channel, settings)
        self._call_count = 0
        self._begin_turn()

    def run(self, turns: dict[int, list[Any]]) -> None:
        channel, settings = self._channel, self._settings
        channel.wait_for_handshake()
        self._play(turns.get(0, []))
        channel.finish_handshake()
        self._send(
            "system",
            subtype="init",
            model=settings.model,
            tools=[],
            cwd=os.getcwd(),
            mcp_servers=settings.server_states(),
            permissionMode=settings.permission_mode,
        )
        while True:
            content = channel.next_prompt()["message"]["content"]
            if not isinstance(content, str):
                content = "".join(block.get("text", "") for block in content)
            channel.record(prompt=content)
            echo = [("speak", {"kind": "text", "text": f"You said: {content}"})]
            self._take_turn(content, turns.get(channel.turn, echo))

    def speak(self, kind: str, text: str) -> None:
        if self._settings.has("--include-partial-messages"):
            for word in re.findall(r"\S+\s*|\s+", text):
                delta = {"type": f"{kind}_delta", kind: word}
                self._send("stream_event", event={"type": "content_block_delta", "delta": delta})
        signature = {"signature": "scripted"} if kind == "thinking" else {}
        self._send_block("assistant", {"type": kind, kind: text, **signature})
        if kind == "text":
            self._text = text

    def use_tool(
        self, name: str, tool_input: Any, output: Any, fails: bool, context: dict[str, Any]
    ) -> None:
        if self._calls_in_turn >= self._settings.max_turns:
            raise TurnStopped("error_max_turns", "Reached the maximum number of turns")
        self._calls_in_turn += 1
        self._call_count += 1
        use_id = f"tool-{self._call_count}"
        call = {"tool_name": name, "tool_input": tool_input, "tool_use_id": use_id}
        self._send_block(
            "assistant", {"type": "tool_use", "id": use_id, "name": name, "input": tool_input}
        )
        permission = self._permissions.decide(call, context)
        if allowed := permission.get("behavior") == "allow":
            if runtime_id(name) == "exit_plan_mode" and self._settings.permission_mode == "plan":
                self._settings.permission_mode = "default"
            output, fails = self._sdk_tools.call(name, call["tool_input"]) or (output, fails)
            if fails:
                self.hook("PostToolUseFailure", {**call, "error": output, "is_interrupt": False})
            else:
                self.hook("PostToolUse", {**call, "tool_response": output})
        else:
            output, fails = permission.get("message", "Denied."), True
            self._denials.append(call)
        outcome = {"name": name, "input": call["tool_input"], "allowed": allowed, "output": output}
        self._channel.record(tool_call=outcome)
        block = {"type": "tool_result", "tool_use_id": use_id, "content": output, "is_error": fails}
        self._send_block("user", block)
        if permission.get("interrupt"):
            raise TurnStopped

    def hook(self, event: str, fields: dict[str, Any]) -> None:
        self._hooks.call(event, fields)

    def ask(self, request: dict[str, Any]) -> None:
        self._channel.ask(request)

    def write(self, data: str, times: int, to_stderr: bool) -> None:
        self._channel.write(bytes.fromhex(data) * times, to_stderr)

    def pause(self, seconds: float | None) -> None:
        self._channel.pause(seconds)

    def result(self, subtype: str, fields: dict[str, Any]) -> None:
        failed = subtype != "success"
        if not failed:
            self.hook("Stop", {"stop_hook_active": False})
        defaults: dict[str, Any] = {
            **({"errors": [subtype]} if failed else {"result": self._text}),
            "is_error": failed,
            "num_turns": max(1, self._calls_in_turn),
            "duration_ms": round((time.monotonic() - self._started_at) * 1000),
            "duration_api_ms": 0,
            "permission_denials": self._denials,
        }
        self._has_result = True
        self._send("result", subtype=subtype, **defaults | fields)

    def exit(self, code: int) -> None:
        os._exit(code)

    def _begin_turn(self) -> None:
        self._text, self._has_result = "", False
        self._calls_in_turn: int = 0
        self._started_at: float = time.monotonic()
        self._denials: list[dict[str, Any]] = []

    def _take_turn(self, prompt: str, steps: list[Any]) -> None:
        self._begin_turn()
        try:
            outputs = self._hooks.call("UserPromptSubmit", {"prompt": prompt})
            if reasons := list(filter(None, map(block_reason, outputs))):
                self.result("error_during_execution", {"errors": reasons})
            else:
                self._play(steps)
            if not self._has_result:
                self.result("success", {})
        except TurnStopped as stop:
            if not self._has_result:
                self.result(stop.subtype, {"errors": [stop.error]})

    def _play(self, steps: list[Any]) -> None:
        for method, arguments in steps:
            getattr(self, method)(**arguments)

    def _send(self, kind: str, /, **fields: object) -> None:
        ids = {"session_id": self._settings.session_id, "uuid": _new_uuid()}
        self._channel.send(**{"type": kind, **ids, **fields})

    def _send_block(self, role: str, block: dict[str, Any]) -> None:
        message: dict[str, Any] = {"role": role, "content": [block]}
        if role == "assistant":
            message |= {"id": f"msg-{os.urandom(6).hex()}", "model": self._settings.model}
        self._send(role, message=message)


def _new_uuid() -> str:
    # Importing the `uuid` module would slow down every start.
    return "-".join(os.urandom(size).hex() for size in (4, 2, 2, 2, 6))
