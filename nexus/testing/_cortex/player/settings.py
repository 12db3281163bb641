"""What the client has configured, on the command line and by control requests."""

from __future__ import annotations

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MODE_FLAGS = {
    "--plan": "plan",
    "--auto-accept-plans": "autoAcceptPlans",
    "--dangerously-allow-all-tool-calls": "bypassPermissions",
}
_SPLITS_LISTS_FROM = [1, 2, 18]


class LaunchSettings:
    """Starts from the command line. `apply` then makes the change that a request asks for."""

    def __init__(self, arguments: tuple[str, ...], version: str) -> None:
        self._flags: dict[str, list[str]] = {}
        values: list[str] = []
        for word in arguments:
            if word.startswith("--"):
                flag, has_value, value = word.partition("=")
                values = self._flags.setdefault(flag, [])
                values += [value] if has_value else []
            else:
                values.append(word)
        numbers = [int(number) for number in re.findall(r"\d+", version)[:3]]
        self._splits_lists = not [1] <= numbers < _SPLITS_LISTS_FROM

        self.handshake: dict[str, Any] = {}
        self.model = self._first("--model") or "scripted"
        modes = [mode for flag, mode in _MODE_FLAGS.items() if self.has(flag)]
        self.permission_mode = modes[0] if modes else self._first("--permission-mode") or "default"
        self.max_turns = float(self._first("--max-turns") or "inf")
        self.asks_client = self._first("--permission-prompt-tool") == "stdio"
        resumed = None if self.has("--fork-session") else self._first("--resume")
        self.session_id = self._first("--session-id") or resumed or _new_session_id()
        self._launch_servers: dict[str, Any] = {}
        for config in self._flags.get("--mcp-config", ()):
            if config.lstrip().startswith("{"):
                self._launch_servers |= json.loads(config).get("mcpServers", {})
        self._added_servers: dict[str, Any] = {}

    def has(self, flag: str) -> bool:
        return flag in self._flags

    def tool_rules(self, kind: str) -> list[str]:
        """The items of the "allowed" or "disallowed" tools."""
        items = [*self._flags.get(f"--{kind}-tools", ()), *self._flags.get(f"--{kind}Tools", ())]
        if self._splits_lists:
            return [rule for item in items for rule in re.findall(r"(?:[^\s,(]|\(.*?\)+)+", item)]
        return items

    @property
    def servers(self) -> dict[str, Any]:
        return self._launch_servers | self._added_servers

    def server_states(self) -> list[dict[str, str]]:
        return [{"name": name, "status": "connected"} for name in self.servers]

    def apply(self, request: dict[str, Any]) -> dict[str, Any]:
        """Carry out a request, and return its payload. An unknown one gets an empty payload."""
        match request["subtype"]:
            case "set_model":
                self.model = request.get("model") or "scripted"
            case "set_permission_mode":
                self.permission_mode = request["mode"]
            case "mcp_status":
                return {"mcpServers": self.server_states()}
            case "mcp_set_servers":
                removed = [name for name in self._added_servers if name not in request["servers"]]
                self._added_servers = request["servers"]
                return {"added": list(self._added_servers), "removed": removed, "errors": {}}
            case "load_session":
                self.session_id = (
                    _new_session_id() if request.get("fork") else request["session_id"]
                )
                return {"session_id": self.session_id}
            case "send_agent_message":
                return {"agent_id": request["agent_id"], "status": "queued"}
            case "list_agents":
                return {"agents": []}
        return {}

    def _first(self, flag: str) -> str | None:
        return next(iter(self._flags.get(flag, ())), None)


def _new_session_id() -> str:
    return f"scripted-{os.urandom(6).hex()}"
