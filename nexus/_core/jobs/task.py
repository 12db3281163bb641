"""Runs an AI task, and reads its output."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from nexus._core.flow.steps import Flow
from nexus._core.http.call import LONG_RUNNING_TIMEOUT, Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.output import OutputError, OutputType
from nexus._core.serde.encode import encode
from nexus.errors import NexusJobError
from nexus.models import ExecuteTaskResponse
from nexus.params import ExecuteTaskBodyParam


def run(
    config: Config, task_id: str | UUID, fields: Mapping[str, object], output_type: object
) -> Flow[Any]:
    """The task's output, as `output_type` if there is one."""
    wanted = None if output_type is None else OutputType(output_type)
    call: Call[object] = Call(
        "POST",
        "/skills/tasks/{taskId}/execute",
        path={"task_id": task_id},
        body=encode(ExecuteTaskBodyParam, fields),
        result=ExecuteTaskResponse,
        timeout=LONG_RUNNING_TIMEOUT,
    )
    response = yield from fetch(config, call)
    if not isinstance(response, ExecuteTaskResponse):
        raise NexusJobError(f"The response of task {task_id} has no output.", last=response)
    try:
        return response.output if wanted is None else wanted.read(response.output)
    except OutputError as error:
        message = f"The output of task {task_id} does not fit output_type: {error}"
        raise NexusJobError(message, last=response) from None
