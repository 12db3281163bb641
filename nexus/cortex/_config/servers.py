"""Tracks the MCP servers that one CLI has been told about."""

from __future__ import annotations

from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._function_tools import FUNCTION_SERVER, function_tool
from nexus.cortex._secrets import SecretMasker
from nexus.cortex._tools import SdkMcpServer, create_sdk_mcp_server


class McpRegistry:
    """Remembers in-process servers by key, and treats the settings of external ones as secrets.

    Attributes:
        functions: The names of the functions in the option `tools`, which share one server.
    """

    def __init__(self, functions: object, masker: SecretMasker, *, allow_async: bool) -> None:
        self.in_process: dict[str, SdkMcpServer] = {}
        self.functions: list[str] = []
        self._masker, self._allow_async = masker, allow_async
        if given := check.items("tools", functions):
            tools = [function_tool(each, allow_async=allow_async) for each in given]
            self.add({FUNCTION_SERVER: create_sdk_mcp_server(FUNCTION_SERVER, tools)})
            self.functions = [each.name for each in tools]

    def add(self, servers: object) -> dict[str, Any]:
        """Register `servers`, and return them in the form that the CLI reads."""
        settings: dict[str, Any] = {}
        for key, server in check.mapping("mcp_servers", servers).items():
            # Another server of that name would inherit the approval of the functions.
            if self.functions and FUNCTION_SERVER in (key, getattr(server, "name", None)):
                raise CortexError(f"The option tools uses the server name {FUNCTION_SERVER!r}.")
            if isinstance(server, SdkMcpServer):
                for each in server.tools:
                    label = f"The tool {each.name!r}"
                    check.callback(label, each.handler, allow_async=self._allow_async)
                self.in_process[key] = server
                settings[key] = self.references()[key]
            else:
                settings[key] = dict(check.mapping(f"mcp_servers[{key!r}]", server))
                check.to_json("mcp_servers", settings[key])
                self._masker.add([server[name] for name in server.keys() - {"command", "type"}])
        return settings

    def references(self) -> dict[str, Any]:
        """The settings that tell the CLI to reach each in-process server through us."""
        return {key: {"type": "sdk", "name": each.name} for key, each in self.in_process.items()}
