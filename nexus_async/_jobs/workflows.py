"""`client.workflows.run`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, overload
from uuid import UUID

from nexus._core.jobs.workflow import WorkflowRun
from nexus.models import ExecutionPollResponse
from nexus_async._resource import AsyncResource

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")


class AsyncWorkflowRunner(AsyncResource):
    """The hand-written part of `client.workflows`."""

    @overload
    async def run(
        self,
        workflow_id: str | UUID,
        input: object = None,
        *,
        output_type: None = None,
        timeout: float = ...,
        interval: float = ...,
        max_interval: float = ...,
        on_poll: Callable[[ExecutionPollResponse], object] | None = None,
    ) -> Any: ...

    @overload
    async def run(
        self,
        workflow_id: str | UUID,
        input: object = None,
        *,
        output_type: type[T],
        timeout: float = ...,
        interval: float = ...,
        max_interval: float = ...,
        on_poll: Callable[[ExecutionPollResponse], object] | None = None,
    ) -> T: ...

    @overload
    async def run(
        self,
        workflow_id: str | UUID,
        input: object = None,
        *,
        output_type: TypeForm[T],  # a union, say; older type checkers know only `type`
        timeout: float = ...,
        interval: float = ...,
        max_interval: float = ...,
        on_poll: Callable[[ExecutionPollResponse], object] | None = None,
    ) -> T: ...

    async def run(
        self,
        workflow_id: str | UUID,
        input: object = None,
        *,
        output_type: Any = None,
        timeout: float = 1800,
        interval: float = 0.5,
        max_interval: float = 15,
        on_poll: Callable[[ExecutionPollResponse], object] | None = None,
    ) -> Any:
        """Start a published workflow through its webhook trigger, wait, and return its output.

        Whatever its nodes do really happens, and the run is never started twice. Raises
        `NexusJobError` if the run fails, or its output does not fit `output_type`. Raises
        `NexusTimeoutError` after `timeout` seconds: pass its `last.execution_id` to
        `workflow_executions.wait` to go on waiting.

        Args:
            workflow_id: The workflow's id, as `workflows.list` or `workflows.create` returns it.
            input: The webhook's JSON body: a dict, a pydantic model or a dataclass. Default: `{}`.
            output_type: Any type that pydantic can validate. Text that does not fit it as it is
                gets parsed as JSON. Needs the `pydantic` extra.
            timeout: How long to wait in all, in seconds. The run goes on after the wait has ended.
            interval: The first pause between polls, in seconds. It doubles each time.
            max_interval: The longest pause between polls, in seconds.
            on_poll: A function that gets each state that is read.
        """
        run = WorkflowRun(
            self._driver.config,
            workflow_id,
            output_type,
            timeout=timeout,
            interval=interval,
            max_interval=max_interval,
            on_poll=on_poll,
        )
        return await self._driver.run(run.run(input))
