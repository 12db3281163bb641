"""`skills.run_task`, and the reading of typed output that workflows share."""

import datetime
import json
import sys
from typing import Literal

import pydantic
import pytest

from nexus import NexusJobError


class Triage(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(strict=True)

    team: str
    due: datetime.date


class Lowered(pydantic.BaseModel):
    team: str

    @pydantic.model_validator(mode="before")
    @classmethod
    def lower_the_keys(cls, fields):
        return {key.lower(): value for key, value in fields.items()}


class Unfinished(pydantic.BaseModel):
    part: "Undefined"  # noqa: F821


JSON = json.dumps({"team": "a ``` b", "due": "2026-01-02"}, indent=1)
TRIAGE = Triage(team="a ``` b", due=datetime.date(2026, 1, 2))


def test_the_output_is_read_as_its_type(client, server):
    echo = server.task(lambda given: given["output"])
    for output, output_type, expected in [
        (JSON, None, JSON),
        ({"n": 1}, None, {"n": 1}),
        (json.loads(JSON), Triage, TRIAGE),
        (JSON, Triage, TRIAGE),
        (f"```json\n{JSON}\n```", Triage, TRIAGE),
        (f"Here it is:\r\n\r\n```JSON\r\n{JSON}\r\n```\r\nAnything else?", Triage, TRIAGE),
        (f"```sh\nls\n```\n~~~\n{JSON}\n~~~", Triage, TRIAGE),
        ("```[1, 2]```", tuple[int, int], (1, 2)),
        (JSON, str, JSON),
        ('"quoted"\n', str, '"quoted"\n'),
        ("urgent\n", Literal["urgent", "routine"], "urgent"),
        ("null", Triage | None, None),
        ("42", int, 42),
        ('{"TEAM": "a"}', Lowered, Lowered(team="a")),
    ]:
        assert client.skills.run_task(echo, {"output": output}, output_type=output_type) == expected


def test_an_output_that_does_not_fit_is_kept_in_the_error(client, server):
    echo = server.task(lambda given: given["output"])
    for output, reason in [
        ({"team": "private"}, "due: Field required"),
        ("A private matter.", "it is not JSON"),
        (f"```\n{JSON}\n```\nor, in private:\n```\n{JSON}\n```", "several code fences"),
        ("[" * 100_000, "it is not JSON"),
    ]:
        with pytest.raises(NexusJobError, match=reason) as caught:
            client.skills.run_task(echo, {"output": output}, output_type=Triage)
        assert caught.value.last.output == output
        assert "private" not in str(caught.value)


def test_a_bad_type_or_a_missing_pydantic_raises_before_anything_is_sent(
    client, server, monkeypatch
):
    runs = (client.skills.run_task, client.workflows.run)
    for run in runs:
        for output_type in ({"type": "object"}, "Triage", TRIAGE, Unfinished, type(server)):
            with pytest.raises(TypeError, match="output_type"):
                run("id", {}, output_type=output_type)
    monkeypatch.setitem(sys.modules, "pydantic", None)
    for run in runs:
        with pytest.raises(ImportError, match="'pydantic' extra"):
            run("id", {}, output_type=int)
    assert server.requests == []


def test_the_input_and_another_model_are_sent(client, server):
    task_id = server.task(lambda given: given)
    override = {"model_name": "small", "model_provider": "OPEN_AI"}
    assert client.skills.run_task(task_id, TRIAGE, model_override=override) == json.loads(JSON)
    assert server.requests[-1].json["modelOverride"]["modelName"] == "small"
