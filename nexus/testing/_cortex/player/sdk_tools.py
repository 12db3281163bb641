"""Calls the tools that run in the client's process."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import ClientChannel
    from .settings import LaunchSettings

_GREETING = {
    "protocolVersion": "2024-11-05",
    "capabilities": {},
    "clientInfo": {"name": "scripted-cortex", "version": "1"},
}


class SdkToolCaller:
    """Uses `mcp_tool_call` for a server that the handshake named, and JSON-RPC for any other."""

    def __init__(self, channel: ClientChannel, settings: LaunchSettings) -> None:
        self._channel, self._settings = channel, settings
        self._initialized: set[str] = set()
        self._message_count = 0

    def call(self, name: str, arguments: dict[str, Any]) -> tuple[Any, bool] | None:
        """The tool's output and whether it failed, or `None` if it is not an in-process tool."""
        for server, settings in self._settings.servers.items():
            tool = name.removeprefix(f"mcp__{server}__")
            if tool != name and settings.get("type") == "sdk":
                response = self._call(server, tool, arguments)
                if "error" in response:
                    return response["error"], True
                return response["result"].get("content"), bool(response["result"].get("isError"))
        return None

    def _call(self, server: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if server in self._settings.handshake.get("sdkMcpServers", ()):
            request = {"server_name": server, "tool_name": tool, "arguments": arguments}
            response = self._channel.ask({"subtype": "mcp_tool_call", **request})
            return response.get("response") or response
        if server not in self._initialized:
            self._json_rpc(server, "initialize", _GREETING)
            self._json_rpc(server, "notifications/initialized", {})
            self._initialized.add(server)
        return self._json_rpc(server, "tools/call", {"name": tool, "arguments": arguments})

    def _json_rpc(self, server: str, method: str, parameters: dict[str, Any]) -> dict[str, Any]:
        message: dict[str, Any] = {"jsonrpc": "2.0", "method": method, "params": parameters}
        if not method.startswith("notifications/"):
            self._message_count += 1
            message["id"] = self._message_count
        request = {"subtype": "mcp_message", "server_name": server, "message": message}
        response = self._channel.ask(request)
        if "error" in response:
            return response
        reply: dict[str, Any] = response["response"]["mcp_response"]
        return {"error": reply["error"]["message"]} if "error" in reply else reply
