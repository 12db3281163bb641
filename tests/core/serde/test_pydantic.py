"""Our models in pydantic and FastAPI, and pydantic's models and dataclasses in our arguments."""

import dataclasses
import json
from datetime import UTC, date, datetime
from typing import Annotated, Any

import httpx
import jsonschema
import pydantic
import pydantic_ai
import pydantic_core
import pytest
from fastapi import Body, FastAPI
from pydantic_ai.models.test import TestModel as FakeModel

from nexus import ChatMessage, models
from nexus.models import AgentDetail, AgentSummary
from nexus.testing import build
from tests.support.blocking import unwrap
from tests.support.spec import SCHEMAS
from tests.support.wire import ok, parts_of

AGENT = {"id": "a1", "firstName": "Eve", "createdAt": "2026-01-02T03:04:05.000Z", "later": [1]}


class Record(pydantic.BaseModel):
    agent: AgentDetail
    chunks: list[models.ChatStreamChunk] = []
    either: AgentSummary | str | None = None


def test_a_model_is_a_pydantic_field():
    agent = AgentDetail.from_dict(AGENT)
    chunks = [{"type": "text-delta", "id": "t", "delta": "a"}, {"type": "data-x", "data": 1}]
    record = Record(agent=agent, chunks=chunks, either="text")
    assert record.agent is agent
    assert list(map(type, record.chunks)) == [models.TextDeltaChunk, models.DataChunk]
    assert record.model_dump() == {"agent": AGENT, "chunks": chunks, "either": "text"}
    assert Record.model_validate_json(record.model_dump_json()) == record


@pytest.mark.parametrize("bad", ["text", 3, {"first_name": "Ada"}, build(AgentSummary)])
def test_pydantic_reports_a_value_that_is_no_such_model(bad):
    with pytest.raises(pydantic.ValidationError, match="AgentDetail"):
        Record(agent=bad)


def test_the_schema_of_every_model_accepts_its_json():
    for kind in (getattr(models, name) for name in sorted(SCHEMAS.keys() & set(models.__all__))):
        if not isinstance(kind, type):
            continue
        schema = pydantic.TypeAdapter(kind).json_schema(mode="serialization")
        assert schema["properties"].keys() == SCHEMAS[kind.__name__]["properties"].keys()
        assert jsonschema.Draft202012Validator(schema).is_valid(build(kind).to_dict()), kind


def test_fastapi_takes_and_returns_models(client, loop):
    app, page = FastAPI(), unwrap(client.agents.list())

    @app.post("/rename")
    def rename(agent: Annotated[AgentDetail, Body()]) -> AgentDetail:
        agent.first_name = "Ada"
        return agent

    @app.get("/messages")
    def messages() -> list[ChatMessage]:
        return [build(ChatMessage, id="m1")]

    @app.get("/agents", response_model=type(page)[AgentSummary])
    def agents():
        return page

    browser = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app.test")
    get, post = loop.blocking(browser.get), loop.blocking(browser.post)
    assert post("/rename", json=AGENT).json() == AGENT | {"firstName": "Ada"}
    assert post("/rename", json=[1]).status_code == 422
    assert get("/messages").json() == [{"id": "m1", "role": "assistant", "parts": []}]
    assert get("/agents").json() == page.to_dict()
    operation = get("/openapi.json").json()["paths"]["/rename"]["post"]
    for message in operation["requestBody"], operation["responses"]["200"]:
        assert "firstName" in message["content"]["application/json"]["schema"]["properties"]


class Untyped(pydantic.BaseModel):
    value: Any


def test_a_model_serializes_where_no_type_is_declared(api, wire):
    wire.script(ok([AGENT]))
    page = unwrap(api.agents.list())
    for model in page.data[0], page, build(ChatMessage, parts=[{"type": "text", "text": "Hi"}]):
        expected = model.to_dict()
        assert json.loads(pydantic_core.to_json(model)) == expected
        assert pydantic_core.to_jsonable_python({"deep": [model]}) == {"deep": [expected]}
        assert Untyped(value=model).model_dump() == {"value": expected}
        assert json.loads(Untyped(value=model).model_dump_json()) == {"value": expected}
        as_any = pydantic.TypeAdapter(type(model)).dump_json(model, serialize_as_any=True)
        assert json.loads(as_any) == expected


def test_a_pydantic_ai_tool_may_return_a_model(loop):
    def find_agent() -> AgentDetail:
        return AgentDetail.from_dict(AGENT)

    result = loop.call(pydantic_ai.Agent(FakeModel(), tools=[find_agent]).run, "Who?")
    assert json.loads(result.output) == {"find_agent": AGENT}
    assert b'"firstName":"Eve"' in result.all_messages_json()


class Order(pydantic.BaseModel):
    order_id: int = pydantic.Field(alias="orderId")
    day: date
    note: str | None = None


@pydantic.dataclasses.dataclass
class Line:
    unit_price: int = pydantic.Field(alias="unitPrice")


@dataclasses.dataclass(slots=True)
class Basket:
    orders: tuple[Order, ...]
    paid_at: datetime


ORDER = Order(orderId=7, day=date(2026, 1, 2))
ORDER_JSON = {"orderId": 7, "day": "2026-01-02", "note": None}


@pytest.mark.parametrize(
    ("value", "sent"),
    [
        (ORDER, ORDER_JSON),
        (Line(unitPrice=3), {"unitPrice": 3}),
        (Untyped(value=AgentDetail.from_dict(AGENT)), {"value": AGENT}),
        (
            Basket((ORDER,), datetime(2026, 1, 2, tzinfo=UTC)),
            {"orders": [ORDER_JSON], "paid_at": "2026-01-02T00:00:00.000Z"},
        ),
    ],
)
def test_an_instance_is_sent_as_its_json(api, wire, value, sent):
    api.skills.execute_task("t1", input=value)
    api.tools.execute("t1", action="a", input={"deep": [value]})
    api.request("POST", "/x", body=value)
    api.documents.upload_file(file=b"text", file_name="a.txt", metadata=value)
    task, tool, untyped, upload = wire.requests
    assert [task.json["input"], *tool.json["input"]["deep"], untyped.json] == [sent] * 3
    assert sent in [json.loads(p.get_content()) for p in parts_of(upload) if not p.get_filename()]


@pytest.mark.parametrize("kind", [Order, Line])
def test_a_pydantic_class_is_sent_as_its_schema(api, wire, kind):
    api.skills.update_task("t1", generation={"json_output_schema": kind})
    api.request("POST", "/x", body={"schemas": [kind]})
    schema = pydantic.TypeAdapter(kind).json_schema()
    assert [request.json for request in wire.requests] == [
        {"generation": {"jsonOutputSchema": schema}},
        {"schemas": [schema]},
    ]


def test_an_instance_for_a_declared_object_is_checked_like_a_dict(api, wire):
    settings = dataclasses.make_dataclass("Settings", ["model_name", "model_provider"])
    api.agents.update("a1", model_config=settings("gpt-4.1", "OPEN_AI"))
    assert wire.requests[0].json["modelConfig"]["modelName"] == "gpt-4.1"
    with pytest.raises(TypeError, match="'orderId' is not a key of model_config"):
        api.agents.update("a1", model_config=ORDER)


@pytest.mark.parametrize("value", [Untyped(value=object()), Basket((object(),), None), Basket])
def test_what_has_no_json_is_refused_by_name(api, wire, value):
    with pytest.raises(TypeError, match=r"input|orders"):
        api.skills.execute_task("t1", input=value)
    assert not wire.requests
