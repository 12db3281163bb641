"""`client.skills.run_task`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar, overload
from uuid import UUID

from nexus._core.jobs import task
from nexus._core.model import Model
from nexus.params import AiTaskModelOverrideParam
from nexus_async._resource import AsyncResource

if TYPE_CHECKING:
    from typing_extensions import TypeForm

T = TypeVar("T")


class AsyncTaskRunner(AsyncResource):
    """The hand-written part of `client.skills`."""

    @overload
    async def run_task(
        self,
        task_id: str | UUID,
        input: object,
        *,
        output_type: None = None,
        model_override: AiTaskModelOverrideParam | Model | None = None,
    ) -> Any: ...

    @overload
    async def run_task(
        self,
        task_id: str | UUID,
        input: object,
        *,
        output_type: type[T],
        model_override: AiTaskModelOverrideParam | Model | None = None,
    ) -> T: ...

    @overload
    async def run_task(
        self,
        task_id: str | UUID,
        input: object,
        *,
        output_type: TypeForm[T],  # a union, say; older type checkers know only `type`
        model_override: AiTaskModelOverrideParam | Model | None = None,
    ) -> T: ...

    async def run_task(
        self,
        task_id: str | UUID,
        input: object,
        *,
        output_type: Any = None,
        model_override: AiTaskModelOverrideParam | Model | None = None,
    ) -> Any:
        """Run an AI task, and return its output.

        It calls a model, which costs money, also after a timeout. Raises `NexusJobError` if the
        output does not fit `output_type`. That error's `last` is the response.

        Args:
            task_id: The task's id, as `skills.list_tasks` or `skills.create_task` returns it.
            input: Text, or a dict, pydantic model or dataclass that fits the task's input schema.
            output_type: Any type that pydantic can validate. Text that does not fit it as it is
                gets parsed as JSON. The model is not told of it. Needs the `pydantic` extra.
            model_override: Another model for this call only, as for `execute_task`.
        """
        fields = {"input": input, "model_override": model_override}
        return await self._driver.run(task.run(self._driver.config, task_id, fields, output_type))
