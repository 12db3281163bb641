"""The stand-in's process: `python -IS player.py <directory> <the CLI's arguments>`.

It speaks the CLI's side of the protocol and shares no code with the client, so a mistake in one is
not mirrored in the other. It starts often, so it imports little. One thread acts out the
script; another reads stdin, answers control requests at once, and exits when stdin ends.
"""

from __future__ import annotations

import itertools
import json
import os
import queue
import re
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]


class Interrupted(Exception):
    """The client has stopped the turn."""


class Wire:
    """The pipes and the record."""

    def __init__(self, home: str, replies: dict[str, Json | None]) -> None:
        self.requests: dict[str, Json] = {}  # the latest of each kind
        self.prompts: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self.greeted = threading.Event()
        self._replies = replies
        self._record = os.open(os.path.join(home, "record"), os.O_WRONLY | os.O_APPEND)
        self._writing, self._changed = threading.Lock(), threading.Condition()
        self._answers: dict[str, Json] = {}
        self._asked = self._prompted = self._interrupted = self.turn = 0

    def record(self, **entry: object) -> None:
        os.write(self._record, json.dumps(entry).encode() + b"\n")

    def write(self, data: bytes, to_stderr: bool = False) -> None:
        stream = (sys.stderr if to_stderr else sys.stdout).buffer
        with self._writing:
            try:
                stream.write(data)
                stream.flush()
            except BrokenPipeError:
                os._exit(1)

    def send(self, **frame: object) -> None:
        self.write(json.dumps(frame).encode() + b"\n")

    def listen(self) -> None:
        for line in sys.stdin.buffer:
            frame = json.loads(line)
            self.record(frame=frame)
            with self._changed:
                if frame["type"] == "user":
                    self._prompted += 1
                    self.prompts.put(frame)
                elif frame["type"] == "control_response":
                    self._answers[frame["response"]["request_id"]] = frame["response"]
                elif frame["type"] == "control_request":
                    self._serve(frame["request_id"], frame["request"])
                self._changed.notify_all()
        os._exit(0)

    def _serve(self, request_id: str, request: Json) -> None:
        subtype = request["subtype"]
        self.requests[subtype] = {**request, "id": request_id}
        if subtype == "initialize":
            self.greeted.set()  # the player replies, after the script's start-up steps
            return
        if subtype == "interrupt" and subtype not in self._replies:
            self._interrupted = self._prompted  # every turn asked for so far, begun or not
        self.reply(subtype)

    def reply(self, subtype: str) -> None:
        request = self.requests[subtype]
        usual: dict[str, Json] = {
            "mcp_status": {"mcpServers": []},
            "mcp_set_servers": {
                "added": [*request.get("servers", ())],
                "removed": [],
                "errors": {},
            },
        }
        success = {"subtype": "success", "response": usual.get(subtype, {})}
        if reply := self._replies.get(subtype, success):
            self.send(type="control_response", response={**reply, "request_id": request["id"]})

    def pause(self, seconds: float | None) -> None:
        with self._changed:
            if self._changed.wait_for(self._is_interrupted, seconds):
                raise Interrupted

    def ask(self, request: Json) -> Json:
        self._asked += 1
        name = f"cli-{self._asked}"
        self.send(type="control_request", request_id=name, request=request)
        with self._changed:
            self._changed.wait_for(lambda: name in self._answers or self._is_interrupted())
            if name in self._answers:
                return self._answers.pop(name)
        self.send(type="control_cancel_request", request_id=name)
        raise Interrupted

    def _is_interrupted(self) -> bool:
        return 0 < self.turn <= self._interrupted


class Player:
    """Acts out the script. Each step of a `ScriptedTurn` names one of the public methods."""

    def __init__(self, wire: Wire, arguments: list[str]) -> None:
        self._wire, self._arguments = wire, arguments
        kept = [] if "--fork-session" in arguments else self._values("--resume")
        ids = [*self._values("--session-id"), *kept, f"scripted-{os.urandom(6).hex()}"]
        self._session_id = ids[0]
        self._text, self._has_result, self._calls = "", False, 0
        self._denials: list[Json] = []

    def run(self, turns: dict[int, list[Any]]) -> None:
        wire = self._wire
        wire.greeted.wait()
        self._play(turns.get(0, []))
        wire.reply("initialize")
        self._send("system", subtype="init", model=self._model(), tools=[], cwd=os.getcwd())
        while True:
            content = wire.prompts.get()["message"]["content"]
            if not isinstance(content, str):
                content = "".join(block.get("text", "") for block in content)
            wire.turn += 1
            wire.record(prompt=content)
            echo = [("speak", {"kind": "text", "text": f"You said: {content}"})]
            self._take_turn(content, turns.get(wire.turn, echo))

    def _take_turn(self, prompt: str, steps: list[Any]) -> None:
        self._text, self._has_result, self._denials = "", False, []
        try:
            self.hook("UserPromptSubmit", {"prompt": prompt})
            self._play(steps)
            if not self._has_result:
                self.result("success", {})
        except Interrupted:
            if not self._has_result:
                self.result("error_during_execution", {"errors": ["Interrupted"]})

    def _play(self, steps: list[Any]) -> None:
        for action, arguments in steps:
            getattr(self, action)(**arguments)

    def speak(self, kind: str, text: str) -> None:
        if "--include-partial-messages" in self._arguments:
            for word in re.findall(r"\S+\s*|\s+", text):
                delta = {"type": f"{kind}_delta", kind: word}
                self._send("stream_event", event={"type": "content_block_delta", "delta": delta})
        self._send_block("assistant", {"type": kind, kind: text})
        if kind == "text":
            self._text = text

    def use_tool(
        self, name: str, tool_input: Json, output: Any, fails: bool, context: Json
    ) -> None:
        self._calls += 1
        call: Json = {"tool_name": name, "tool_input": tool_input}
        call["tool_use_id"] = use_id = f"tool-{self._calls}"
        self._send_block(
            "assistant", {"type": "tool_use", "id": use_id, "name": name, "input": tool_input}
        )
        verdict = self._permission(call, context)
        allowed = verdict.get("behavior") == "allow"
        if allowed:
            call["tool_input"] = verdict.get("updatedInput", call["tool_input"])
            output, fails = self._run_own_tool(name, call["tool_input"]) or (output, fails)
            if fails:
                self.hook("PostToolUseFailure", {**call, "error": output})
            else:
                self.hook("PostToolUse", {**call, "tool_response": output})
        else:
            output, fails = verdict.get("message", "Denied."), True
            self._denials.append(call)
        outcome = {"name": name, "input": call["tool_input"], "allowed": allowed, "output": output}
        self._wire.record(tool_call=outcome)
        block = {"type": "tool_result", "tool_use_id": use_id, "content": output, "is_error": fails}
        self._send_block("user", block)
        if verdict.get("interrupt"):
            raise Interrupted

    def hook(self, event: str, fields: Json) -> list[Json]:
        hook_input = {
            "hook_event_name": event,
            "session_id": self._session_id,
            "cwd": os.getcwd(),
            "transcript_path": os.devnull,
            **fields,
        }
        request = {"input": hook_input, "tool_use_id": fields.get("tool_use_id")}
        answers = [
            self.ask({"subtype": "hook_callback", "callback_id": callback_id, **request})
            for entry in (self._wire.requests["initialize"].get("hooks") or {}).get(event, ())
            if _matches(entry.get("matcher"), fields.get("tool_name"))
            for callback_id in entry["hookCallbackIds"]
        ]
        return [answer.get("response", {}) for answer in answers]

    def ask(self, request: Json) -> Json:
        return self._wire.ask(request)

    def write(self, data: str, times: int, to_stderr: bool) -> None:
        self._wire.write(bytes.fromhex(data) * times, to_stderr)

    def pause(self, seconds: float | None) -> None:
        self._wire.pause(seconds)

    def result(self, subtype: str, fields: Json) -> None:
        failed = subtype != "success"
        if not failed:
            self.hook("Stop", {})
        usual: Json = {"errors": [subtype]} if failed else {"result": self._text}
        usual |= {"is_error": failed, "num_turns": 1, "permission_denials": self._denials}
        self._has_result = True
        self._send("result", subtype=subtype, **usual | fields)

    def exit(self, code: int) -> None:
        os._exit(code)

    def _permission(self, call: Json, context: Json) -> Json:
        """The first of these to speak decides: hooks, the lists, the mode, `can_use_tool`."""
        name, decisions = call["tool_name"], []
        for answer in self.hook("PreToolUse", call):
            specific = answer.get("hookSpecificOutput") or {}
            decisions.append(specific.get("permissionDecision") or answer.get("decision"))
            if decisions[-1] in ("deny", "block") or answer.get("continue") is False:
                reason = specific.get("permissionDecisionReason") or answer.get("reason")
                return {"message": reason or "Denied by a hook."}
            call["tool_input"] = specific.get("updatedInput", call["tool_input"])
        if name in self._values("--disallowed-tools"):
            return {"message": f"{name} is disallowed."}
        approved = "allow" in decisions or name in self._values("--allowed-tools")
        if "ask" not in decisions and (approved or self._is_bypassing()):
            return {"behavior": "allow"}
        for answer in self.hook("PermissionRequest", call):
            if decision := (answer.get("hookSpecificOutput") or {}).get("decision"):
                return dict(decision)
        if self._values("--permission-prompt-tool") != ["stdio"]:
            return {"message": f"{name} needs permission, and there is nobody to ask."}
        request = {"tool_name": name, "input": call["tool_input"], **context}
        answer = self.ask(
            {"subtype": "can_use_tool", "tool_use_id": call["tool_use_id"], **request}
        )
        return dict(answer.get("response", {}))

    def _run_own_tool(self, name: str, arguments: Json) -> tuple[Any, bool] | None:
        for server in self._wire.requests["initialize"].get("sdkMcpServers", ()):
            if (tool := name.removeprefix(f"mcp__{server}__")) != name:
                request = {"server_name": server, "tool_name": tool, "arguments": arguments}
                answer = self.ask({"subtype": "mcp_tool_call", **request})
                if answer["subtype"] == "error":
                    return answer["error"], True
                result = answer["response"]["result"]
                return result.get("content"), bool(result.get("isError"))
        return None

    def _is_bypassing(self) -> bool:
        if changed := self._wire.requests.get("set_permission_mode"):
            return bool(changed["mode"] == "bypassPermissions")
        return "--dangerously-allow-all-tool-calls" in self._arguments

    def _model(self) -> str:
        changed = self._wire.requests.get("set_model", {})
        return str(changed.get("model") or [*self._values("--model"), "scripted"][0])

    def _values(self, flag: str) -> list[str]:
        return [value for word, value in itertools.pairwise(self._arguments) if word == flag]

    def _send(self, kind: str, /, **fields: object) -> None:
        self._wire.send(**{"type": kind, "session_id": self._session_id, **fields})

    def _send_block(self, role: str, block: Json) -> None:
        model = {"model": self._model()} if role == "assistant" else {}
        self._send(role, message={"role": role, "content": [block], **model})


def _matches(pattern: str | None, tool_name: str | None) -> bool:
    if tool_name is None or not pattern or pattern == "*":
        return True
    return re.fullmatch(pattern, tool_name) is not None


def _crash(failure: threading.ExceptHookArgs) -> None:
    """End the process, which would otherwise wait for ever for a thread that has died."""
    os.write(2, f"The stand-in failed: {failure.exc_value!r}\n".encode())
    os._exit(70)


def main(home: str, *arguments: str) -> None:
    turns: dict[int, list[Any]] = {}
    replies: dict[str, Json | None] = {}
    with open(os.path.join(home, "script"), "rb") as script:
        for entry in map(json.loads, script):
            if "on" in entry:
                replies[entry["on"]] = entry["reply"]
            else:
                steps = turns.setdefault(entry["turn"], [])
                steps += [entry["step"]] if "step" in entry else []
    wire = Wire(home, replies)
    wire.record(launch={"arguments": arguments, "cwd": os.getcwd(), "pid": os.getpid()})
    threading.excepthook = _crash
    threading.Thread(target=wire.listen).start()
    threading.Thread(target=Player(wire, list(arguments)).run, args=[turns]).start()
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
