"""The control methods, written once for Query and Session in both packages.

Each method passes a routine to `_run`. That returns the result in the sync package, and a coroutine
in the async one. The type parameters say which, for each kind of result, so callers get exact
types.
"""

from __future__ import annotations

import abc
import copy
import weakref
from typing import Any, Generic, TypeVar, cast
from uuid import UUID

from nexus.cortex import _checks as check
from nexus.cortex._effects import Routine
from nexus.cortex._errors import CortexError
from nexus.cortex._options import PermissionMode
from nexus.cortex._protocol.machine import StateMachine
from nexus.cortex._tools import McpServers, SdkMcpServer

NoneResult = TypeVar("NoneResult")
TextResult = TypeVar("TextResult")
DictResult = TypeVar("DictResult")
ListResult = TypeVar("ListResult")


class ControlMethods(abc.ABC, Generic[NoneResult, TextResult, DictResult, ListResult]):
    """What a Query and a Session have in common."""

    def __init__(self, machine: StateMachine) -> None:
        self._machine = machine
        weakref.finalize(self, machine.mark_as_garbage).atexit = False

    @property
    def pid(self) -> int | None:
        """The CLI's process id. It is `None` until a Query is first used."""
        return self._machine.pid

    @abc.abstractmethod
    def _run(self, routine: Routine[Any]) -> Any: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__} pid={self.pid} {self._machine.state.name.lower()}>"

    def interrupt(self) -> NoneResult:
        """Stop the current turn, as Esc does in the CLI. The turn still ends with a `result`."""
        return self._run_without_result(self._machine.interrupt())

    def set_permission_mode(self, mode: PermissionMode) -> NoneResult:
        """Change how tool calls are approved from now on."""
        self._machine.config.bypass.check_mode(mode)
        return self._command("set_permission_mode", mode=mode)

    def set_model(self, model: str | None) -> NoneResult:
        """Change the model for later turns. `None` returns to the CLI's default."""
        return self._command(
            "set_model", model=None if model is None else check.text("model", model)
        )

    def stop_task(self, task_id: str) -> NoneResult:
        """Cancel a background task, by the `task_id` of its `task_started` message."""
        return self._command("stop_task", task_id=task_id)

    def load_session(
        self,
        session_id: str | UUID,
        *,
        fork: bool = False,
        resume_session_at: str | UUID | None = None,
    ) -> TextResult:
        """Switch this CLI to a saved session, and return the id of the session now in use.

        If the CLI refuses, this closes it, so that no prompt can go to the wrong conversation.

        Args:
            session_id: The session to load.
            fork: Whether to work on a copy, which gets a new id.
            resume_session_at: The id of the last message to keep.
        """
        fields = {
            "session_id": check.identifier("session_id", session_id),
            "fork": check.boolean("fork", fork),
        }
        if resume_session_at is not None:
            fields["resume_session_at"] = check.identifier("resume_session_at", resume_session_at)
        return cast(TextResult, self._run(self._load_session(fields)))

    def list_agents(self) -> ListResult:
        """The sub-agents of this session. `supported_agents` lists the kinds that can start."""
        return cast(ListResult, self._run(self._list_agents()))

    def send_agent_message(self, agent_id: str, content: str) -> DictResult:
        """Send text to a sub-agent. Returns `agent_id` and `status`: "queued" or "resumed"."""
        fields = {
            "agent_id": check.identifier("agent_id", agent_id),
            "content": check.text("content", content),
        }
        return cast(DictResult, self._run(self._fetch("send_agent_message", "status", **fields)))

    def initialization_result(self) -> DictResult:
        """The CLI's response to the handshake."""
        return cast(DictResult, self._run(self._announced(None, {})))

    def supported_commands(self) -> ListResult:
        """The slash commands that the CLI announced, if any."""
        return cast(ListResult, self._run(self._announced("commands", [])))

    def supported_models(self) -> ListResult:
        """The models that the CLI announced, if any."""
        return cast(ListResult, self._run(self._announced("models", [])))

    def supported_agents(self) -> ListResult:
        """The kinds of sub-agent that the CLI announced, if any."""
        return cast(ListResult, self._run(self._announced("agents", [])))

    def account_info(self) -> DictResult:
        """What the CLI announced about the account, if anything."""
        return cast(DictResult, self._run(self._announced("account", {})))

    def get_mcp_status(self) -> DictResult:
        """The state of each MCP server, under `mcpServers`."""
        return cast(DictResult, self._run(self._fetch("mcp_status", "mcpServers")))

    def set_mcp_servers(self, servers: McpServers) -> DictResult:
        """Replace the MCP servers. The result has `added`, `removed` and `errors`."""
        return cast(DictResult, self._run(self._set_mcp_servers(servers)))

    def reconnect_mcp_server(self, name: str) -> NoneResult:
        """Connect to an MCP server again."""
        return self._command("mcp_reconnect", serverName=name)

    def authenticate_mcp_server(self, name: str) -> DictResult:
        """Have the CLI sign in to an MCP server, and return its response."""
        routine = self._machine.request("mcp_authenticate", serverName=name)
        return cast(DictResult, self._run(routine))

    def toggle_mcp_server(self, name: str, enabled: bool) -> NoneResult:
        """Turn an MCP server on or off."""
        check.boolean("enabled", enabled)
        return self._command("mcp_toggle", serverName=name, enabled=enabled)

    def _command(self, subtype: str, **fields: object) -> NoneResult:
        return self._run_without_result(self._machine.request(subtype, **fields))

    def _run_without_result(self, routine: Routine[object]) -> NoneResult:
        def without_result() -> Routine[None]:
            yield from routine

        return cast(NoneResult, self._run(without_result()))

    def _fetch(self, subtype: str, *keys: str, **fields: object) -> Routine[dict[str, Any]]:
        payload = yield from self._machine.request(subtype, **fields)
        return self._require_payload(subtype, payload, *keys)

    def _require_payload(self, subtype: str, payload: dict[str, Any], *keys: str) -> dict[str, Any]:
        # The CLI responds to a request that it does not know with an empty success.
        if all(payload.get(key) in (None, "") for key in keys):
            raise self._machine.error(
                f"The CLI's response to {subtype} has no {keys[0]!r}. "
                "This version of the CLI may not support the request."
            )
        return payload

    def _announced(self, key: str | None, default: object) -> Routine[object]:
        initialization = yield from self._machine.require_running()
        return copy.deepcopy(initialization if key is None else initialization.get(key) or default)

    def _load_session(self, fields: dict[str, Any]) -> Routine[object]:
        try:
            payload = yield from self._machine.request("load_session", **fields)
        except CortexError:
            yield from self._machine.close()
            raise
        return self._require_payload("load_session", payload, "session_id")["session_id"]

    def _list_agents(self) -> Routine[object]:
        return (yield from self._fetch("list_agents", "agents"))["agents"]

    def _set_mcp_servers(self, servers: McpServers) -> Routine[dict[str, Any]]:
        machine = self._machine
        settings = machine.config.servers.add(servers)
        if any(isinstance(server, SdkMcpServer) for server in servers.values()):
            yield from machine.require_running()
            if complaint := (yield from machine.check_version(["in-process tools"])):
                raise machine.error(complaint)
        keys = ("added", "removed", "errors")
        return (yield from self._fetch("mcp_set_servers", *keys, servers=settings))
