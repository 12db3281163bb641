"""A user's program, for `mypy --strict` to read. It is never run.

Each `type: ignore` marks a mistake that must be flagged: strict mode fails on one that is unused.
"""

from datetime import datetime
from typing import Any, Literal, assert_type
from uuid import uuid4

from pandas import DataFrame
from pydantic import BaseModel

import nexus
from nexus import models, params
from nexus_async import AsyncNexusClient, AsyncPage


def results(client: nexus.NexusClient) -> None:
    agent = client.agents.get(uuid4())
    assert_type(agent, models.AgentDetail)
    assert_type(agent.created_at, datetime)
    assert_type(agent.status, Literal["ACTIVE", "DRAFT"])
    assert_type(agent.model_config, models.ModelConfig | None)
    assert_type(client.documents.wait("d1").total_children, int)
    assert_type(client.folders.list().folders, list[models.AgentFolder])

    page = client.agents.list(status="ACTIVE")
    assert_type(page, nexus.Page[models.AgentSummary])
    assert_type(page.meta.total, int | None)
    assert_type(next(iter(page)), models.AgentSummary)
    assert_type(next(iter(client.tools.search())), models.MarketplaceToolItem)
    assert_type(next(iter(client.chat.history("d1", token="t"))), models.ChatHistoryMessage)
    assert_type(client.mcp_servers.call_tool("s1", tool_name="find").is_error, bool)


def arguments(client: nexus.NexusClient, agent: models.AgentDetail) -> None:
    body: params.CreateAgentBodyParam = {"first_name": "A", "last_name": "B", "role": "C"}
    client.agents.create(**body)
    client.agents.update("a1", model_config={"model_name": "x", "model_provider": "OPEN_AI"})
    client.agents.update("a1", model_config=agent.model_config, bio=None)
    client.folders.assign_agent(agent_id="a1", folder_id=None)
    client.tool_connection.connect("t1", auth_type="http", api_key="key")
    client.skills.attach_documents_to_collection("c1", document_ids=("d1", "d2"))
    assert_type(models.ChatStopResult(accepted=True, turn_id=None).accepted, bool)


def chunks(client: nexus.NexusClient) -> None:
    with client.chat.stream("d1", token="t", content="Hi") as stream:
        for chunk in stream:
            assert_type(chunk, models.ChatStreamChunk)
            if chunk.type == "text-delta":
                assert_type(chunk, models.TextDeltaChunk)
                assert_type(chunk.delta, str)
            elif isinstance(chunk, models.DataChunk):
                assert_type(chunk.transient, bool | None)
    with client.emulator.stream_message("d1", "s1", content="Hi") as events:
        assert_type([event.delta for event in events if event.type == "token"], list[str])


def jobs(client: nexus.NexusClient, questions: DataFrame, ticket: BaseModel) -> None:
    client.skills.execute_task("t1", input=ticket)
    client.tools.test("a1", "t1", input=ticket)
    assert_type(client.skills.run_task("t1", ticket), Any)
    assert_type(client.skills.run_task("t1", "Hi", output_type=datetime), datetime)
    assert_type(client.skills.run_task("t1", "Hi", output_type=Literal["a"]), Literal["a"])
    assert_type(client.workflows.run("w1", {}, output_type=list[int]), list[int])
    assert_type(client.workflows.run("w1", output_type=int | None), int | None)
    answers = client.chat.ask_many("d1", questions["text"], checkpoint="run.jsonl")
    assert_type(answers[0].text, str | None)
    assert_type(answers.to_dataframe(cost=True), DataFrame)


async def awaited(client: AsyncNexusClient) -> None:
    assert_type(await client.workflows.run("w1", output_type=int), int)
    assert_type(await (await client.chat.ask_many("d1", ["Hi"])).to_dataframe(), DataFrame)
    assert_type((await client.agents.versions.get("a1", "v1")).created_at, datetime)
    assert_type(await client.agents.list(), AsyncPage[models.AgentSummary])
    async for agent in await client.agents.list():
        assert_type(agent, models.AgentSummary)
    async for tool in await client.tools.search():
        assert_type(tool, models.MarketplaceToolItem)


def mistakes(client: nexus.NexusClient, chunk: models.ChatStreamChunk) -> None:
    print(client.agnets)  # type: ignore[attr-defined]
    print(client.agents.verisons)  # type: ignore[attr-defined]
    print(client.agents.get("a1").frist_name)  # type: ignore[attr-defined]
    print(models.Agnet, params.AgnetParam)  # type: ignore[attr-defined]
    print(chunk.delta)  # type: ignore[union-attr]
    print(chunk.type == "text-detla")  # type: ignore[comparison-overlap]
    client.agents.list(serach="A")  # type: ignore[call-arg]
    client.agents.list(status="ACTIV")  # type: ignore[arg-type]
    client.agents.create(first_name="A")  # type: ignore[call-arg]
    client.tool_connection.connect("t1", auth_type="oauth", api_key="key")  # type: ignore[call-overload]
    models.ChatStopResult(accepted=True, turnId=None)  # type: ignore[call-arg]
    client.agents.update(
        "a1",
        model_config={"model_name": "x", "model_provider": "OPEN_AI", "temprature": 1},  # type: ignore[arg-type]
    )
