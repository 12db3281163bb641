"""MCP servers: external ones, whose settings may hold secrets, and tools in this process."""

from __future__ import annotations

import json
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypeAlias, get_args, get_origin

from attrs import frozen

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError

ToolHandler: TypeAlias = Callable[
    [dict[str, Any]], Mapping[str, Any] | Awaitable[Mapping[str, Any]]
]

_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}
_SHORTEST_SECRET = 6


@frozen
class Tool:
    """A function that the agent may call, made by `tool`. Calling it calls the function."""

    name: str
    description: str
    input_schema: Mapping[str, Any]
    handler: ToolHandler

    def __call__(self, arguments: dict[str, Any]) -> Any:
        return self.handler(arguments)


@frozen
class SdkMcpServer:
    """Tools that run in this process, made by `create_sdk_mcp_server`."""

    name: str
    version: str
    tools: tuple[Tool, ...]


McpServers: TypeAlias = Mapping[str, Mapping[str, Any] | SdkMcpServer]


def tool(
    name: str, description: str, input_schema: Mapping[str, Any]
) -> Callable[[ToolHandler], Tool]:
    """Decorates `function(arguments) -> {"content": [...]}` as a tool for the agent.

    `input_schema` is a JSON schema, or required arguments by type: `{"a": int, "b": list[str]}`.
    """
    check.text("A tool's name", name)
    check.text("A tool's description", description)
    schema = check.mapping("input_schema", input_schema)
    if not _is_json_schema(schema):
        properties = {key: _schema_of(key, kind) for key, kind in schema.items()}
        schema = {"type": "object", "properties": properties, "required": list(properties)}
    return lambda handler: Tool(name, description, schema, handler)


def _is_json_schema(schema: Mapping[str, Any]) -> bool:
    return (
        isinstance(schema.get("type"), str | list)
        or isinstance(schema.get("properties"), Mapping)
        or not schema.keys().isdisjoint(("$ref", "$schema", "allOf", "anyOf", "oneOf"))
    )


def _schema_of(name: str, kind: Any) -> Mapping[str, Any]:
    if isinstance(kind, Mapping):
        return kind
    base = get_origin(kind) or kind
    if not isinstance(base, type) or base not in _JSON_TYPES:
        raise CortexError(f"input_schema: {name!r} is {kind!r}; write a JSON schema for that.")
    if base is list and get_args(kind):
        return {"type": "array", "items": _schema_of(name, get_args(kind)[0])}
    return {"type": _JSON_TYPES[base]}


def create_sdk_mcp_server(
    name: str, tools: Iterable[Tool] = (), *, version: str = "1.0.0"
) -> SdkMcpServer:
    """Groups tools as a value for `mcp_servers`. The agent sees each as `mcp__<key>__<name>`."""
    by_name: dict[str, Tool] = {}
    for each in check.items("tools", tools):
        if not isinstance(each, Tool):
            raise check.wrong("Each of tools", "a function under @cortex.tool(...)", each)
        if by_name.setdefault(each.name, each) is not each:
            raise CortexError(f"Two tools are named {each.name!r}.")
    return SdkMcpServer(check.text("A server's name", name), version, tuple(by_name.values()))


def definitions(server: SdkMcpServer) -> list[dict[str, Any]]:
    return [
        {"name": each.name, "description": each.description, "inputSchema": each.input_schema}
        for each in server.tools
    ]


class Servers:
    """The MCP servers that one CLI has been told of."""

    def __init__(self, *, awaits: bool) -> None:
        self.in_process: dict[str, SdkMcpServer] = {}
        self._secrets: set[str] = set()
        self._awaits = awaits

    def add(self, servers: object) -> dict[str, Any]:
        """Take note of `servers`, and return them as the CLI reads them."""
        wire: dict[str, Any] = {}
        for key, server in check.mapping("mcp_servers", servers).items():
            if isinstance(server, SdkMcpServer):
                for each in server.tools:
                    check.callback(f"The tool {each.name!r}", each.handler, awaits=self._awaits)
                self.in_process[key] = server
                wire[key] = {"type": "sdk", "name": server.name}
            else:
                wire[key] = dict(check.mapping(f"mcp_servers[{key!r}]", server))
                self._note_secrets([server.get(k) for k in ("env", "headers", "url", "args")])
        return wire

    def _note_secrets(self, value: object) -> None:
        if isinstance(value, str):
            # The CLI may quote a part: the token of "Bearer token", "?key=token" or "me:token@db".
            for word in (value, *re.findall(r"[^\s=&]+", value), *re.findall(r"[^:@]+", value)):
                if len(word) >= _SHORTEST_SECRET:
                    self._secrets |= {word, _as_json(word)[1:-1]}
        elif isinstance(value, Mapping | list | tuple):
            for inner in value.values() if isinstance(value, Mapping) else value:
                self._note_secrets(inner)

    def redact(self, text: object) -> str:
        """The CLI's words without the servers' settings, for a log or an error."""
        clean = text if isinstance(text, str) else _as_json(text)
        for secret in sorted(self._secrets, key=len, reverse=True):
            clean = clean.replace(secret, "***")
        return clean


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
