"""The results of `chat.ask_many`, as a sequence and as a table."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from nexus._core.chat.message import ChatMessage, ToolPart
from nexus._core.flow.steps import Flow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.model import Model, model, wire
from nexus.errors import NexusError

if TYPE_CHECKING:
    from pandas import DataFrame

D = TypeVar("D")

_COST_LOOKUPS_AT_ONCE = 8
_LARGEST_PAGE = 100


@model
class Answer(Model):
    """What came of one question."""

    question: str | None
    """`None` if the question was missing, or was not text."""

    text: str | None = None
    """The answer's text, or `None` if the question failed."""

    message: ChatMessage | None = None
    """The whole answer, with its tool calls. After a failure, any part of it that arrived."""

    chat_id: str | None = wire("chatId", default=None)
    """The question's own chat, if one was opened."""

    seconds: float | None = None
    """From sending the question to the end of its answer. `None` if it failed or was collected."""

    error: str | None = None
    """Why the question failed, if it did."""


class AnswerList(Sequence[Answer], Generic[D]):
    """What the two clients' `Answers` share.

    Attributes:
        reused: How many answers an earlier run with the same checkpoint had paid for.
    """

    def __init__(self, driver: D, answers: list[Answer], reused: int, index: Any) -> None:
        self._driver: D | None = driver
        # These go into pickles, so their names must not change.
        self._answers = answers
        self._index = index  # that of the questions, if they were a Series
        self.reused = reused

    @property
    def failed(self) -> list[Answer]:
        """The answers that have an `error`."""
        return [answer for answer in self._answers if answer.error is not None]

    @overload
    def __getitem__(self, position: int) -> Answer: ...

    @overload
    def __getitem__(self, position: slice) -> list[Answer]: ...

    def __getitem__(self, position: int | slice) -> Answer | list[Answer]:
        return self._answers[position]

    def __len__(self) -> int:
        return len(self._answers)

    def __repr__(self) -> str:
        failed = len(self.failed)
        counts = f"{len(self) - failed} answered, {self.reused} reused, {failed} failed"
        return f"<{type(self).__name__}: {counts}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_driver": None}  # a client holds the key

    def _warn_of_failures(self) -> None:
        """Call this directly from a public method: the warning names that method's caller."""
        if failed := self.failed:
            count = f"{len(failed)} of {len(self)} questions failed"
            warnings.warn(f"{count}: see .failed. The first: {failed[0].error}", stacklevel=3)

    def _table(self) -> DataFrame:
        from nexus._notebook.frames import frame_of_columns

        kinds = {"question": str, "text": str, "chat_id": str, "seconds": float, "error": str}
        columns = {name: ([getattr(a, name) for a in self], kind) for name, kind in kinds.items()}
        tool_calls = [_tool_names(answer.message) for answer in self]
        return frame_of_columns({**columns, "tool_calls": (tool_calls, list)}, self._index)

    def _connected(self) -> D:
        if self._driver is None:
            raise NexusError("Answers that were stored or copied hold no client to look up costs.")
        return self._driver


def look_up_costs(
    config: Config, answers: Sequence[Answer]
) -> tuple[list[float], list[Flow[None]]]:
    """A list with a NaN for each answer, and the flows that put the known costs into it."""
    costs = [math.nan] * len(answers)
    chats = iter([(row, answer.chat_id) for row, answer in enumerate(answers) if answer.chat_id])

    def work() -> Flow[None]:
        for row, chat_id in chats:
            costs[row] = yield from _cost(config, chat_id)

    return costs, [work() for _ in range(_COST_LOOKUPS_AT_ONCE)]


def _tool_names(message: ChatMessage | None) -> list[str]:
    parts = [] if message is None else message.parts
    return [part.tool_name for part in parts if isinstance(part, ToolPart)]


def _cost(config: Config, chat_id: str) -> Flow[float]:
    """The cost of a chat of one turn, or NaN unless each of its traces has a final one."""
    query = {"conversationId": chat_id, "limit": _LARGEST_PAGE}
    traces: object = yield from fetch(config, Call("GET", "/tracing/traces", query=query))
    if not isinstance(traces, list) or len(traces) == _LARGEST_PAGE:
        return math.nan
    costs: list[Any] = [
        None if trace.get("status") == "IN_PROGRESS" else trace.get("totalCostUsd")
        for trace in traces
        if isinstance(trace, dict) and trace.get("conversationId") == chat_id
    ]
    return math.fsum(costs) if costs and {*map(type, costs)} <= {int, float} else math.nan
