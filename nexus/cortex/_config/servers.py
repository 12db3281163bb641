"""Tracks the MCP servers that one CLI has been told about."""

from __future__ import annotations

from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._secrets import SecretMasker
from nexus.cortex._tools import SdkMcpServer


class McpRegistry:
    """Remembers in-process servers by key, and treats the settings of external ones as secrets."""

    def __init__(self, masker: SecretMasker, *, allow_async: bool) -> None:
        self.in_process: dict[str, SdkMcpServer] = {}
        self._masker, self._allow_async = masker, allow_async

    def add(self, servers: object) -> dict[str, Any]:
        """Register `servers`, and return them in the form that the CLI reads."""
        settings: dict[str, Any] = {}
        for key, server in check.mapping("mcp_servers", servers).items():
            if isinstance(server, SdkMcpServer):
                for each in server.tools:
                    label = f"The tool {each.name!r}"
                    check.callback(label, each.handler, allow_async=self._allow_async)
                self.in_process[key] = server
                settings[key] = reference(server)
            else:
                settings[key] = dict(check.mapping(f"mcp_servers[{key!r}]", server))
                check.to_json("mcp_servers", settings[key])
                self._masker.add(server)
        return settings


def reference(server: SdkMcpServer) -> dict[str, str]:
    """The settings that tell the CLI to reach a server through this process."""
    return {"type": "sdk", "name": server.name}
