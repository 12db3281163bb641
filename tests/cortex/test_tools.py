"""Tools that run in this process."""

import json
import sys
from typing import Annotated, Any, Literal, NotRequired, Required, TypedDict

import pytest
import typing_extensions

import nexus.cortex as sdk
from nexus.cortex import CortexError
from tests.cortex.helpers import in_turn, responses, sync_only, texts


@sdk.tool("add", "Adds numbers", {"a": int, "b": list[float]})
def add(arguments):
    return {"content": [{"type": "text", "text": str(arguments["a"] + sum(arguments["b"]))}]}


MATHS = sdk.create_sdk_mcp_server("Maths", tools=[add])
DEFINITIONS = [
    {
        "name": "add",
        "description": "Adds numbers",
        "inputSchema": {
            "type": "object",
            "properties": {
                "a": {"type": "integer"},
                "b": {"type": "array", "items": {"type": "number"}},
            },
            "required": ["a", "b"],
        },
    }
]
THREE = {"content": [{"type": "text", "text": "3"}]}


def test_in_process_tools(cortex, cli):
    turn = cli.turn().use_tool("mcp__m__add", {"a": 1, "b": [2]})
    turn.use_tool("mcp__m__add").use_tool("mcp__m__divide")
    turn.ask("mcp_tool_call", server_name="other", tool_name="add", arguments={})
    external = {"db": {"command": "db"}}
    cortex.messages(
        mcp_servers={"m": MATHS, **external}, allowed_tools=["mcp__m__add", "mcp__m__divide"]
    )
    announced = {"m": {"type": "sdk", "name": "Maths"}}
    arguments = cli.launches[0]["arguments"]
    assert json.loads(arguments[arguments.index("--mcp-config") + 1]) == {"mcpServers": announced}
    handshake, servers = cli.requests
    assert (handshake["mcpServers"], handshake["sdkMcpServers"]) == (announced, ["m"])
    assert handshake["sdkMcpToolDefinitions"] == {"m": DEFINITIONS}
    assert servers["servers"] == external
    assert [answer.get("response", answer.get("error")) for answer in cli.answers] == [
        {"result": THREE},
        "Invalid arguments: arguments.a is missing.",
        "No in-process tool is named 'divide'.",
        "No in-process MCP server is named 'other'.",
    ]


def test_in_process_tools_over_json_rpc(cortex, cli):
    turn = cli.turn()
    for message in (
        {"id": 0, "method": "initialize"},
        {"method": "notifications/initialized"},
        {"id": 1, "method": "tools/list"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "add", "arguments": {"a": 3, "b": []}},
        },
        {"id": 3, "method": "resources/list"},
    ):
        turn.ask("mcp_message", server_name="m", message={"jsonrpc": "2.0", **message})
    query = cortex.query()
    query.set_mcp_servers({"m": MATHS})
    list(query)
    assert cli.requests[1]["servers"] == {"m": {"type": "sdk", "name": "Maths"}}
    hello, noted, listed, called, unknown = (each["mcp_response"] for each in responses(cli))
    assert (hello["id"], hello["result"]["serverInfo"]["name"]) == (0, "Maths")
    assert noted == {"jsonrpc": "2.0", "result": {}}
    assert listed == {"jsonrpc": "2.0", "id": 1, "result": {"tools": DEFINITIONS}}
    assert called == {"jsonrpc": "2.0", "id": 2, "result": THREE}
    assert (unknown["id"], unknown["error"]["code"]) == (3, -32601)


def test_tool_definitions():
    def schema(given):
        return sdk.tool("t", "", given)(print).input_schema

    whole = {"type": "object", "properties": {"a": {"type": "string"}}}
    assert schema(whole) == whole
    assert schema({"a": {"type": "string"}}) == whole | {"required": ["a"]}
    assert schema({"type": str})["properties"] == {"type": {"type": "string"}}
    assert schema({}) == {"type": "object", "properties": {}, "required": []}
    assert add({"a": 1, "b": [2]}) == THREE
    for unusable in (bytes, int | None, "integer"):
        with pytest.raises(CortexError, match="'a' is"):
            schema({"a": unusable})
    with pytest.raises(CortexError, match=r"under @cortex\.tool"):
        sdk.create_sdk_mcp_server("s", [print])
    with pytest.raises(CortexError, match="Two tools are named 'add'"):
        sdk.create_sdk_mcp_server("s", [add, sdk.tool("add", "", {})(print)])


class Address(typing_extensions.TypedDict, total=False):
    city: Required[str]
    zip: typing_extensions.ReadOnly[int]


class Order(TypedDict):
    id: Annotated[int, "The order's number"]
    state: Literal["open", "paid"]
    addresses: list[Address]
    note: "NotRequired[str | None]"
    extra: NotRequired[Annotated[dict[str, Any], "Anything"]]


class Tree(TypedDict):
    children: "list[Tree]"


def test_a_typed_dict_as_the_schema():
    address = {"city": {"type": "string"}, "zip": {"type": "integer"}}
    assert sdk.tool("t", "", Order)(print).input_schema == {
        "type": "object",
        "properties": {
            "id": {"type": "integer", "description": "The order's number"},
            "state": {"type": "string", "enum": ["open", "paid"]},
            "addresses": {
                "type": "array",
                "items": {"type": "object", "properties": address, "required": ["city"]},
            },
            "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
            "extra": {"type": "object", "description": "Anything"},
        },
        "required": ["id", "state", "addresses"],
    }


def call_with(cortex, cli, tool, *inputs):
    turn = cli.turn()
    for each in inputs:
        turn.use_tool("mcp__m__t", each)
    servers = {"m": sdk.create_sdk_mcp_server("m", [tool])}
    messages = cortex.messages(mcp_servers=servers, allowed_tools=["mcp__m__t"])
    return [each.content[0].is_error for each in messages if each.type == "user"]


def test_only_a_list_of_blocks_goes_as_it_is(cortex, cli):
    data = [{"status": "shipped"}, {"content": "Text"}, {"content": ["a"]}, [1], 0, None, {}]
    data += [{"content": [{"type": "paragraph"}]}, {"content": [], "total": 0}]
    errors = [
        THREE | {"is_error": True},
        THREE | {"isError": True},
        {"is_error": True, "why": "No"},
    ]
    values = [*data, "Text", THREE, THREE | {"is_error": False}, *errors]
    failed = call_with(cortex, cli, sdk.tool("t", "", {})(in_turn(*values)), *[{}] * len(values))
    assert texts(cli.tool_calls) == [*map(json.dumps, data), "Text", *"3333", json.dumps(errors[2])]
    assert failed == [False] * (len(values) - 3) + [True] * 3
    for response in responses(cli)[-3:]:
        assert response["result"]["is_error"] is response["result"]["isError"] is True


@sync_only
def test_data_beside_the_blocks_is_not_lost_and_needs_no_pydantic(cortex, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_core", None)
    call_with(cortex, cli, sdk.tool("t", "", {})(lambda _: THREE | {"id": 7}), {})
    assert texts(cli.tool_calls) == ["3", '{"id": 7}']


ORDER = {"id": 1, "state": "open", "addresses": [{"city": "Oslo"}]}


@pytest.mark.parametrize(
    ("schema", "fitting", "misfits"),
    [
        ({"n": int}, [{"n": 21}], [{"n": "21"}, {"n": True}, {"n": 2.5}, {"n": None}, {}]),
        ({"n": dict[str, float]}, [{"n": {"a": 1, "b": 0.5}}], [{"n": {"a": "1"}}, {"n": []}]),
        (
            Order,
            [ORDER, ORDER | {"note": None, "extra": {"a": []}}],
            [
                *(ORDER | change for change in ({"id": "1"}, {"state": "lost"}, {"note": 5})),
                *(ORDER | {"addresses": [each]} for each in ({}, {"city": "Oslo", "zip": "1"})),
            ],
        ),
        ({"type": "object", "properties": {"n": {"type": "integer"}}}, [{"n": "21"}], []),
        ({"n": {"type": "integer"}}, [{"n": "21"}], [{}]),
    ],
    ids=["int", "dict", "TypedDict", "raw", "raw property"],
)
@sync_only
def test_arguments_must_fit_the_types_declared_in_python(cortex, cli, schema, fitting, misfits):
    calls = []
    failed = call_with(cortex, cli, sdk.tool("t", "", schema)(calls.append), *fitting, *misfits)
    assert (calls, failed) == (fitting, [False] * len(fitting) + [True] * len(misfits))


def test_unusable_schemas():
    class Dangling(TypedDict):
        value: "Missing"  # noqa: F821

    for schema, complaint in [(Tree, "contains itself"), (Dangling, "Missing"), (int, "TypedDict")]:
        with pytest.raises(CortexError, match=complaint):
            sdk.tool("t", "", schema)
    with pytest.raises(CortexError, match="annotations must be a dict"):
        sdk.tool("t", "", {}, annotations="read only")


@sync_only
def test_annotations_are_listed(cortex, cli):
    tool = sdk.tool("t", "", {}, annotations={"readOnlyHint": True})(print)
    cli.turn().ask("mcp_message", server_name="m", message={"id": 1, "method": "tools/list"})
    cortex.run(mcp_servers={"m": sdk.create_sdk_mcp_server("m", [tool])})
    [listed] = responses(cli)[0]["mcp_response"]["result"]["tools"]
    assert listed["annotations"] == {"readOnlyHint": True}


def test_a_server_that_is_added_later_can_be_called(cortex, cli):
    cli.turn().use_tool("mcp__m__add", {"a": 1, "b": [2]})
    session = cortex.session(allowed_tools=["mcp__m__add"])
    session.set_mcp_servers({"m": MATHS})
    session.ask("Add")
    assert cli.tool_calls[0].output == THREE["content"]
