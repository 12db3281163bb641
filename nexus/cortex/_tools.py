"""Tools that run in this process, and the MCP server that groups them."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from attrs import frozen

from nexus._core.serde.fields import ModelBase
from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._tool_schemas import to_json_schema

# The argument is `Any` so that a handler may declare a TypedDict or a plain dict.
ToolHandler: TypeAlias = Callable[[Any], Any]

_BLOCK_TYPES = ("text", "image", "audio", "resource", "resource_link")
_RESULT_KEYS = {"content", "is_error", "isError", "structuredContent", "_meta"}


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
    """Decorate `function(arguments)` as a tool for the agent. The option `tools` is simpler.

    The function returns text, JSON, a model, or MCP's blocks as in `{"content": [...]}`.

    Args:
        name: The tool's name within its server.
        description: What the tool does. The agent reads this to decide when to call it.
        input_schema: A TypedDict, a JSON schema, or the types of required arguments, as in
            `{"a": int, "b": list[str]}`. Arguments are checked, except against a JSON schema.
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


def mcp_result(value: object) -> dict[str, Any]:
    """What a tool returned, in the only form that reaches the agent: a list of blocks."""
    given = value if isinstance(value, Mapping) else {}
    if _has_blocks(given):
        result = {key: given[key] for key in given if key in _RESULT_KEYS}
        if rest := {key: given[key] for key in given if key not in _RESULT_KEYS}:
            result["content"] = [*given["content"], _text_block(rest)]
    else:
        result = {"content": [_text_block(value)]}
    if given.get("is_error") or given.get("isError"):  # The sources disagree on its spelling.
        result |= {"is_error": True, "isError": True}
    return result


def _has_blocks(result: Mapping[Any, Any]) -> bool:
    """Whether `content` is MCP's, and not just a key of the user's data."""
    if not isinstance(blocks := result.get("content"), list):
        return False
    if not blocks:
        return result.keys() <= _RESULT_KEYS
    return all(isinstance(each, Mapping) and each.get("type") in _BLOCK_TYPES for each in blocks)


def _text_block(value: object) -> dict[str, str]:
    if not isinstance(value, str):
        with contextlib.suppress(ImportError):  # `@tool` works without pydantic.
            from pydantic_core import to_jsonable_python

            value = to_jsonable_python(value, fallback=_as_dict)
        value = json.dumps(value, ensure_ascii=False, default=_as_dict)
    return {"type": "text", "text": value}


def _as_dict(value: object) -> dict[Any, Any]:
    if isinstance(value, ModelBase):
        return value.to_dict()
    if not isinstance(value, Mapping):
        raise check.wrong_type("A tool's result", "text, JSON or a model", value)
    return dict(value)


def definition(each: Tool) -> dict[str, Any]:
    """The tool as the CLI is told of it."""
    return {"name": each.name, "description": each.description, "inputSchema": each.input_schema}
