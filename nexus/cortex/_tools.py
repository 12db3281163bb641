"""Tools that run in this process, and the MCP server that groups them."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypeAlias

from attrs import frozen

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._tool_schemas import to_json_schema

# The argument is `Any` so that a handler may declare a TypedDict or a plain dict.
ToolHandler: TypeAlias = Callable[[Any], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]


@frozen
class Tool:
    """A function that the agent may call, made by `tool`. Calling it calls the function."""

    name: str
    description: str
    input_schema: Mapping[str, Any]
    handler: ToolHandler
    annotations: Mapping[str, Any] | None = None

    def __call__(self, arguments: Mapping[str, Any]) -> Any:
        return self.handler(arguments)


@frozen
class SdkMcpServer:
    """Tools that run in this process, made by `create_sdk_mcp_server`."""

    name: str
    version: str
    tools: tuple[Tool, ...]


McpServers: TypeAlias = Mapping[str, Mapping[str, Any] | SdkMcpServer]


def tool(
    name: str,
    description: str,
    input_schema: Mapping[str, Any] | type,
    *,
    annotations: Mapping[str, Any] | None = None,
) -> Callable[[ToolHandler], Tool]:
    """Decorate `function(arguments) -> {"content": [...]}` as a tool for the agent.

    Args:
        name: The tool's name within its server.
        description: What the tool does. The agent reads this to decide when to call it.
        input_schema: A TypedDict, a JSON schema, or the types of required arguments, as in
            `{"a": int, "b": list[str]}`.
        annotations: MCP's hints about the tool, such as `{"readOnlyHint": True}`.
    """
    check.text("A tool's name", name)
    check.text("A tool's description", description)
    if annotations is not None:
        check.to_json("annotations", check.mapping("annotations", annotations))
    schema = to_json_schema(input_schema)
    return lambda handler: Tool(name, description, schema, handler, annotations)


def create_sdk_mcp_server(
    name: str, tools: Iterable[Tool] = (), *, version: str = "1.0.0"
) -> SdkMcpServer:
    """Group tools as a value for `mcp_servers`. The agent sees each as `mcp__<key>__<name>`."""
    by_name: dict[str, Tool] = {}
    for each in check.items("tools", tools):
        if not isinstance(each, Tool):
            raise check.wrong_type("Each of tools", "a function under @cortex.tool(...)", each)
        if by_name.setdefault(each.name, each) is not each:
            raise CortexError(f"Two tools are named {each.name!r}.")
    return SdkMcpServer(check.text("A server's name", name), version, tuple(by_name.values()))


def definition(each: Tool) -> dict[str, Any]:
    """The tool as the CLI is told of it."""
    return {"name": each.name, "description": each.description, "inputSchema": each.input_schema}
