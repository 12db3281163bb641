"""The option `tools`, which makes tools of plain functions."""

from __future__ import annotations

import dataclasses
import datetime
import functools
import json
import sys
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated

import pydantic
import pytest

import nexus.cortex as sdk
from nexus.cortex import CortexError, Deny, HookMatcher
from nexus.models import PaginationMeta
from tests.cortex.helpers import allowed, in_turn, recording, sync_only, texts

if TYPE_CHECKING:
    from collections import Counter


def look_up_order(order_id: int) -> dict:
    """Return an order's status."""
    return {"id": order_id, "status": "shipped"}


class Address(pydantic.BaseModel):
    city: str


@dataclasses.dataclass
class Listing:
    meta: PaginationMeta


def test_a_function_is_described_approved_and_called(cortex, cli):
    cli.turn().use_tool("mcp__python__look_up_order", {"order_id": 7}).use_tool("Bash")
    cortex.run(tools=[look_up_order])
    [definition] = cli.requests[0]["sdkMcpToolDefinitions"]["python"]
    assert definition["name"] == "look_up_order"
    assert definition["description"] == "Return an order's status."
    schema = definition["inputSchema"]
    assert (schema["type"], schema["required"]) == ("object", ["order_id"])
    assert schema["properties"]["order_id"]["type"] == "integer"
    assert allowed(cli) == [True, False]
    assert json.loads(cli.tool_calls[0].output[0]["text"]) == {"id": 7, "status": "shipped"}


def test_arguments_are_validated(cortex, cli):
    class Shop:
        def ship(
            self,
            count: Annotated[int, pydantic.Field(gt=0)],
            /,
            to: Address,
            *,
            on: datetime.date | None = None,
            schema="any",
            tries: int = pydantic.Field(3, description="How often"),
        ) -> Counter:
            calls.append((count, to, on, schema, tries))

    calls, turn, good = [], cli.turn(), {"count": "21", "to": {"city": "Oslo"}}
    for change in ({}, {"on": "2026-01-02", "schema": 1}, {"count": 0}, {"to": {}}, {"other": 1}):
        turn.use_tool("mcp__python__ship", good | change)
    cortex.run(tools=[Shop().ship])
    oslo = Address(city="Oslo")
    assert calls == [(21, oslo, None, "any", 3), (21, oslo, datetime.date(2026, 1, 2), 1, 3)]
    for call, name in zip(cli.tool_calls[2:], ["count", "to.city", "other"], strict=True):
        assert call.output.startswith(f"Invalid arguments: {name}: ")


def test_what_a_function_may_return(cortex, cli):
    meta = PaginationMeta.from_dict(sent := {"total": 1, "totalPages": 1})
    values = [
        ("Plain é", "Plain é"),
        (None, "null"),
        (
            {"é": [1, Decimal("0.10"), datetime.date(2026, 1, 2)]},
            '{"é": [1, "0.10", "2026-01-02"]}',
        ),
        ({datetime.date(2026, 1, 2): 3}, '{"2026-01-02": 3}'),
        ([Address(city="Oslo")], '[{"city": "Oslo"}]'),
        (meta, json.dumps(sent)),
        (Listing(meta), json.dumps({"meta": sent})),
    ]
    outcomes, turn = in_turn(*(value for value, _ in values), object()), cli.turn()

    def answer():
        return outcomes()

    for _ in range(len(values) + 1):
        turn.use_tool("mcp__python__answer")
    cortex.run(tools=[answer])
    *returned, unusable = cli.tool_calls
    assert texts(returned) == [text for _, text in values]
    assert "must be text, JSON or a model, not object" in unusable.output


def test_an_async_function_needs_the_async_package(cortex, cli):
    async def double(number: int):
        return number * 2

    cli.turn().use_tool("mcp__python__double", {"number": 2})
    if cortex.is_async:
        cortex.run(tools=[double])
        assert texts(cli.tool_calls) == ["4"]
    else:
        with pytest.raises(CortexError, match="must be a plain function"):
            cortex.run(tools=[double])


@sync_only
@pytest.mark.parametrize("name", ["mcp__python__look_up_order", "LookUpOrder", "mcp__python"])
def test_disallowed_tools_apply(cortex, cli, name):
    cli.turn().use_tool("mcp__python__look_up_order", {"order_id": 7})
    cortex.run(tools=[look_up_order], disallowed_tools=[name])
    assert cli.tool_calls[0].output == "mcp__python__look_up_order is disallowed."


def test_a_hook_knows_a_function_with_or_without_its_prefix(cortex, cli):
    fitting = ["mcp__python__look_up_order", "LookUpOrder", "mcp__python", "mcp__python__look.*"]
    fitting += ["(look_up_order|Bash)", "^look_up_order$", "look_up_.*", "(?!Look).*"]
    calls, matchers = recording([*fitting, "look_up", "(?!mcp__).*"], "tool_name")
    matchers.append(HookMatcher("look_up_order", [lambda *_: Deny()]))
    cli.turn().use_tool("mcp__python__look_up_order", {"order_id": 7})
    cortex.run(tools=[look_up_order], hooks={"PreToolUse": matchers})
    assert [matcher for matcher in calls if calls[matcher]] == fitting
    assert allowed(cli) == [False]


@sync_only
def test_a_function_may_have_the_name_of_a_forbidden_tool(cortex, cli):
    def sql():
        return "Rows"

    cli.turn().use_tool("mcp__python__sql").use_tool("sql_execute")
    hooks = {"PreToolUse": [HookMatcher("(SQL|Bash)", [lambda *_: Deny()])]}
    for rule in ({"hooks": hooks}, {"disallowed_tools": ["SQL"]}):
        cortex.run(tools=[sql], allowed_tools=["sql_execute"], **rule)
    assert allowed(cli) == [True, False] * 2


def test_no_later_server_takes_the_name(cortex):
    with pytest.raises(CortexError, match="server name 'python'"):
        cortex.session(tools=[look_up_order]).set_mcp_servers({"python": {"command": "other"}})


def test_unusable_tools_start_no_process(cortex, cli, monkeypatch):
    def variadic(**anything): ...
    def unresolved(counts: Counter): ...
    def opaque(hook: HookMatcher): ...
    def unbounded(price: float = float("inf")): ...

    def twin(): ...

    twin.__name__ = "look_up_order"
    for tools, complaint in [
        ("Read", "tools must be a list"),
        (look_up_order, "tools must be a list"),
        (["Read"], "not names such as 'Read'"),
        ([look_up_order, twin], "Two tools are named 'look_up_order'"),
        ([lambda: 1], "from `def`"),
        ([functools.partial(look_up_order, order_id=1)], "from `def`"),
        ([variadic], r"variadic cannot be a tool: .*\*\*kwargs"),
        ([unresolved], "unresolved cannot be a tool: .*Counter"),
        ([unbounded], "The schema of unbounded cannot be sent as JSON"),
        ([opaque], "opaque cannot be a tool: .*HookMatcher"),
    ]:
        with pytest.raises(CortexError, match=complaint):
            cortex.run(tools=tools)
    for servers in (
        {"python": {"command": "other"}},
        {"python": sdk.create_sdk_mcp_server("other")},
        {"other": sdk.create_sdk_mcp_server("python")},
    ):
        with pytest.raises(CortexError, match="server name 'python'"):
            cortex.run(tools=[look_up_order], mcp_servers=servers)
    monkeypatch.setitem(sys.modules, "pydantic", None)
    with pytest.raises(CortexError, match=r"^tools needs pydantic"):
        cortex.run(tools=[look_up_order])
    assert cli.launches == []
