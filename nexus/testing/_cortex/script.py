"""Writes the script that the `player` process plays, and reads back what happened.

The two communicate only through files. The process reads the script when it starts. It appends to
a record before it acts, so whatever the client has seen is already in the record.
"""

from __future__ import annotations

import atexit
import json
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

_START_PLAYER = (
    "import sys; sys.path.append(sys.argv[1]); from player.main import main; main(*sys.argv[2:])"
)


@dataclass(frozen=True)
class ScriptedToolCall:
    """The outcome of a `use_tool` step.

    Attributes:
        name: The tool.
        input: Its input, with any change from a guard that the CLI would accept.
        allowed: Whether it was allowed to run.
        output: What the agent was told: the tool's output, or why it was denied.
    """

    name: str
    input: dict[str, Any]
    allowed: bool
    output: Any


class ScriptedTurn:
    """What the stand-in does for one prompt. Each method adds a step and returns the turn.

    Unless `result` or `exit` ends it, the turn ends in success, with the last text as its result.
    """

    def __init__(self, add: Callable[[str, dict[str, Any]], None]) -> None:
        self._add = add

    def say(self, text: str) -> Self:
        """Send text. If the client asked for partial messages, it is first sent word by word."""
        return self._step("speak", kind="text", text=text)

    def think(self, text: str) -> Self:
        """Send reasoning, as `say` sends text."""
        return self._step("speak", kind="thinking", text=text)

    def use_tool(
        self,
        name: str,
        input: Mapping[str, Any] | None = None,
        *,
        output: str = "",
        fails: bool = False,
        **context: Any,
    ) -> Self:
        """Call a tool, through the client's hooks, tool lists, mode and `can_use_tool`.

        The tool does not really run: an allowed call returns `output`, as an error if it `fails`.
        Only an in-process tool, named `mcp__<server>__<tool>`, does run. `context` is sent with the
        permission request, as in `blocked_path="/etc"`.

        As in the CLI, matchers and tool lists are compared with the runtime id (`web_search` for
        `WebSearch`), and `can_use_tool` sees only `{"action": ..., "resource": ...}`, where the
        resource is the command or path in `input`. Each call counts towards the `max_turns` of its
        prompt, and an approved `ExitPlanMode` leaves plan mode.
        """
        call = {"name": name, "tool_input": dict(input or {}), "output": output, "fails": fails}
        return self._step("use_tool", **call, context=context)

    def hook(self, event: str, **fields: Any) -> Self:
        """Call an event's hooks. Those for prompts, tools and `Stop` are called without this."""
        return self._step("hook", event=event, fields=fields)

    def ask(self, subtype: str, **fields: Any) -> Self:
        """Send any control request and wait for its response, which `answers` then holds."""
        return self._step("ask", request={"subtype": subtype, **fields})

    def emit(self, frame: Mapping[str, Any]) -> Self:
        """Send any frame, as it is."""
        return self.write(json.dumps(dict(frame)).encode() + b"\n")

    def write(self, data: bytes, *, times: int = 1) -> Self:
        """Write any bytes to stdout."""
        return self._step("write", data=data.hex(), times=times, to_stderr=False)

    def stderr(self, line: str, *, times: int = 1) -> Self:
        """Write a line to stderr."""
        return self._step("write", data=f"{line}\n".encode().hex(), times=times, to_stderr=True)

    def pause(self, seconds: float | None = None) -> Self:
        """Be busy for a time, or until interrupted. An interrupt ends the turn with an error."""
        return self._step("pause", seconds=seconds)

    def result(self, subtype: str = "success", **fields: Any) -> Self:
        """Send the turn's result, as in `result("error_max_turns", errors=["Too many"])`."""
        return self._step("result", subtype=subtype, fields=fields)

    def exit(self, code: int = 0) -> Self:
        """End the process."""
        return self._step("exit", code=code)

    def _step(self, action: str, /, **arguments: Any) -> Self:
        self._add(action, arguments)
        return self


class ScriptedCortex:
    """A stand-in for the CLI: a real process that plays a script. Pass `path` as `cli_path`.

    Write the script before the client starts it; each start plays it from the beginning. A prompt
    with no turn of its own is answered with "You said: <prompt>".

    Args:
        version: The version that `--version` prints. That call does not count as a launch.

    Attributes:
        path: The executable.
        startup: Steps to take before it responds to the handshake.
    """

    def __init__(self, *, version: str = "1.2.46") -> None:
        self._home = Path(tempfile.mkdtemp(prefix="scripted-cortex-"))
        # Garbage collection would be too early, because the user may keep only `path`.
        atexit.register(self.close)
        self._turns = 0
        self.startup = self._recorder(0)
        self.path = self._home / "cortex"
        banner = shlex.quote(f"Cortex Code v{version.removeprefix('v')}")
        player = [sys.executable, "-ISc", _START_PLAYER, Path(__file__).parent, self._home, version]
        self.path.write_text(
            "#!/bin/sh\n"
            f'if [ "$1" = --version ]; then echo {banner}; exit; fi\n'
            f'exec {shlex.join(map(str, player))} "$@"\n',
            "utf-8",
        )
        self.path.chmod(0o700)
        (self._home / "script").touch()
        (self._home / "record").touch()

    def turn(self) -> ScriptedTurn:
        """Add the turn for the next prompt."""
        self._turns += 1
        self._append({"turn": self._turns})
        return self._recorder(self._turns)

    def answer(self, subtype: str, response: Mapping[str, Any]) -> None:
        """Set the response to a kind of control request, such as `initialize` or `mcp_status`."""
        success = {"subtype": "success", "response": dict(response)}
        self._append({"on": subtype, "response": success})

    def refuse(self, subtype: str, error: str) -> None:
        """Respond to a kind of control request with an error."""
        self._append({"on": subtype, "response": {"subtype": "error", "error": error}})

    def ignore(self, subtype: str) -> None:
        """Never respond to a kind of control request."""
        self._append({"on": subtype, "response": None})

    @property
    def launches(self) -> list[dict[str, Any]]:
        """Each start of the process: its `arguments`, `cwd` and `pid`."""
        return self._read("launch")

    @property
    def received(self) -> list[dict[str, Any]]:
        """Every frame that the client sent."""
        return self._read("frame")

    @property
    def prompts(self) -> list[str]:
        """The text of each prompt whose turn has begun."""
        return self._read("prompt")

    @property
    def requests(self) -> list[dict[str, Any]]:
        """The client's control requests, each with its `subtype`."""
        return [each["request"] for each in self.received if each["type"] == "control_request"]

    @property
    def answers(self) -> list[dict[str, Any]]:
        """The client's responses to the stand-in's requests. Each has `response` or `error`."""
        return [each["response"] for each in self.received if each["type"] == "control_response"]

    @property
    def tool_calls(self) -> list[ScriptedToolCall]:
        """The outcome of each `use_tool` step."""
        return [ScriptedToolCall(**each) for each in self._read("tool_call")]

    def close(self) -> None:
        """Remove the executable and the record. The interpreter's exit does so too."""
        atexit.unregister(self.close)
        shutil.rmtree(self._home, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def _recorder(self, turn: int) -> ScriptedTurn:
        return ScriptedTurn(lambda *step: self._append({"turn": turn, "step": step}))

    def _append(self, entry: dict[str, Any]) -> None:
        with (self._home / "script").open("a") as script:
            script.write(json.dumps(entry) + "\n")

    def _read(self, kind: str) -> list[Any]:
        if not self._home.exists():
            raise ValueError("This ScriptedCortex is closed; read it inside its `with` block.")
        *whole_lines, _ = (self._home / "record").read_bytes().split(b"\n")
        return [entry[kind] for entry in map(json.loads, whole_lines) if kind in entry]
