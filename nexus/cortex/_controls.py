"""The control methods, written once for Query and Session in both packages.

Each hands a flow to `_run`, which returns the result in one package and a coroutine in the other.
The type parameters spell that out for each kind of result, so callers get exact types.
"""

from __future__ import annotations

import abc
import copy
import weakref
from typing import Any, Generic, TypeVar, cast

from nexus.cortex import _checks as check
from nexus.cortex._mcp import McpServers
from nexus.cortex._options import PermissionMode
from nexus.cortex._protocol import Protocol
from nexus.cortex._steps import Flow

NoneResult = TypeVar("NoneResult")
DictResult = TypeVar("DictResult")
ListResult = TypeVar("ListResult")


class Controls(abc.ABC, Generic[NoneResult, DictResult, ListResult]):
    """What a Query and a Session have in common."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        weakref.finalize(self, protocol.drop).atexit = False

    @property
    def pid(self) -> int | None:
        """The CLI's process id; `None` until a Query's first use."""
        return self._protocol.pid

    @abc.abstractmethod
    def _run(self, flow: Flow[Any]) -> Any: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__} pid={self.pid} {self._protocol.state.name.lower()}>"

    def interrupt(self) -> NoneResult:
        """Stop the current turn, as Esc does in the CLI. The turn still ends with a `result`."""
        return self._do(self._protocol.interrupt())

    def set_permission_mode(self, mode: PermissionMode) -> NoneResult:
        """Change how tool calls are approved from here on."""
        mode = self._protocol.plan.permission_mode(mode)
        return self._do(self._protocol.request("set_permission_mode", mode=mode))

    def set_model(self, model: str) -> NoneResult:
        """Change the model for later turns."""
        return self._do(self._protocol.request("set_model", model=check.text("model", model)))

    def stop_task(self, task_id: str) -> NoneResult:
        """Cancel a background task, by the `task_id` of its `task_started` message."""
        return self._do(self._protocol.request("stop_task", task_id=task_id))

    def initialization_result(self) -> DictResult:
        """The CLI's answer to the handshake."""
        return cast(DictResult, self._run(self._announced(None, {})))

    def supported_commands(self) -> ListResult:
        """The slash commands that the CLI announced, if any."""
        return cast(ListResult, self._run(self._announced("commands", [])))

    def supported_models(self) -> ListResult:
        """The models that the CLI announced, if any."""
        return cast(ListResult, self._run(self._announced("models", [])))

    def supported_agents(self) -> ListResult:
        """The sub-agents that the CLI announced, if any."""
        return cast(ListResult, self._run(self._announced("agents", [])))

    def account_info(self) -> DictResult:
        """What the CLI announced of the account, if anything."""
        return cast(DictResult, self._run(self._announced("account", {})))

    def get_mcp_status(self) -> DictResult:
        """The state of each MCP server, under `mcpServers`."""
        return cast(DictResult, self._run(self._protocol.request("mcp_status")))

    def set_mcp_servers(self, servers: McpServers) -> DictResult:
        """Replace the MCP servers. The answer has `added`, `removed` and `errors`."""
        return cast(DictResult, self._run(self._set_mcp_servers(servers)))

    def reconnect_mcp_server(self, name: str) -> NoneResult:
        """Connect to an MCP server again."""
        return self._do(self._protocol.request("mcp_reconnect", serverName=name))

    def authenticate_mcp_server(self, name: str) -> DictResult:
        """Have the CLI sign in to an MCP server, and return its answer."""
        flow = self._protocol.request("mcp_authenticate", serverName=name)
        return cast(DictResult, self._run(flow))

    def toggle_mcp_server(self, name: str, enabled: bool) -> NoneResult:
        """Turn an MCP server on or off."""
        check.switch("enabled", enabled)
        return self._do(self._protocol.request("mcp_toggle", serverName=name, enabled=enabled))

    def _do(self, flow: Flow[object]) -> NoneResult:
        def without_result() -> Flow[None]:
            yield from flow

        return cast(NoneResult, self._run(without_result()))

    def _announced(self, key: str | None, default: object) -> Flow[object]:
        answer = yield from self._protocol.open()
        return copy.deepcopy(answer if key is None else answer.get(key) or default)

    def _set_mcp_servers(self, servers: McpServers) -> Flow[dict[str, Any]]:
        wire = self._protocol.plan.servers.add(servers)
        return (yield from self._protocol.request("mcp_set_servers", servers=wire))
