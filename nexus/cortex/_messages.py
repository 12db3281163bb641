"""The messages that the CLI sends, as typed objects.

An attribute holds its value exactly as it was sent, or `None` if it was absent. `UnknownMessage`
and `UnknownBlock` are left out of the static unions, because a member with `type: str` would stop
type checkers from narrowing on `message.type == "result"`.

Stored pickles name this module, so it must not move. A new attribute needs a default.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar, cast

from attrs import field, fields, frozen

from nexus.cortex._errors import CortexError
from nexus.cortex._secrets import MaskedRepr, SecretMasker

if TYPE_CHECKING:
    import typing_extensions  # `typing.TypeVar` takes a default only from Python 3.13 on.

    OutputT = typing_extensions.TypeVar("OutputT", default=Any, covariant=True)
else:
    OutputT = TypeVar("OutputT", covariant=True)


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class _FromFrame(MaskedRepr):
    _frame: dict[str, Any] = field(repr=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of the JSON as the CLI sent it, unknown fields included."""
        return cast("dict[str, Any]", json.loads(json.dumps(self._frame)))

    def __getstate__(self) -> dict[str, Any]:
        # A pickle carries only those secrets that the frame contains anyway.
        state = {each.name: getattr(self, each.name) for each in fields(type(self))}
        return state | {"_masker": self._masker.found_in(json.dumps(self._frame))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An older pickle lacks the newer attributes, but its frame has their values.
        values = flatten(state["_frame"]) | state
        values["_masker"] = SecretMasker(state.get("_masker", ()))
        for each in fields(type(self)):
            object.__setattr__(self, each.name, values.get(each.name))


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class TextBlock(_FromFrame):
    """Text for the reader."""

    type: Literal["text"] = field(default="text", repr=False)
    text: str


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class ThinkingBlock(_FromFrame):
    """The model's reasoning."""

    type: Literal["thinking"] = field(default="thinking", repr=False)
    thinking: str
    signature: str | None = field(default=None, repr=False)


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class ToolUseBlock(_FromFrame):
    """A call of a tool."""

    type: Literal["tool_use"] = field(default="tool_use", repr=False)
    id: str
    name: str
    input: dict[str, Any]


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class ToolResultBlock(_FromFrame):
    """What the call with the id `tool_use_id` returned."""

    type: Literal["tool_result"] = field(default="tool_result", repr=False)
    tool_use_id: str
    content: str | list[dict[str, Any]] | None
    is_error: bool | None


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class UnknownBlock(_FromFrame):
    """A kind of block that this SDK does not know; `to_dict()` has its fields."""

    type: str


ContentBlock: TypeAlias = TextBlock | ThinkingBlock | ToolUseBlock | ToolResultBlock


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class _Message(_FromFrame):
    session_id: str | None = field(default=None, repr=False)
    parent_tool_use_id: str | None = field(default=None, repr=False)
    uuid: str | None = field(default=None, repr=False)


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class _RoleMessage(_Message):
    @property
    def message(self) -> dict[str, Any]:
        """The frame's own `message`, with `role` and `content` as the CLI sent them."""
        return cast("dict[str, Any]", self._frame.get("message"))


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class AssistantMessage(_RoleMessage):
    """Text, reasoning or tool calls from the agent. `error` is set if the model call failed."""

    type: Literal["assistant"] = field(default="assistant", repr=False)
    content: list[ContentBlock]
    model: str | None
    usage: dict[str, Any] | None
    message_id: str | None = field(default=None, repr=False)
    error: str | None = None

    @property
    def text(self) -> str:
        """The text blocks, joined. It is empty if the message has only reasoning or tool calls."""
        blocks = self.content or ()
        return "".join(block.text or "" for block in blocks if isinstance(block, TextBlock))


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class UserMessage(_RoleMessage):
    """A prompt as the CLI received it, or the results of tools."""

    type: Literal["user"] = field(default="user", repr=False)
    content: list[ContentBlock] | str
    model: str | None
    usage: dict[str, Any] | None
    tool_use_result: Any = None


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class SystemMessage(_Message):
    """A notice about the session. Its `subtype` decides which attributes are set.

    - `init`: `model`, `tools`, `cwd`, `mcp_servers`, `permission_mode`, `agents`, `skills`,
      `plugins` and `slash_commands`.
    - `task_started`, `task_progress` and `task_notification`: `task_id`, `tool_use_id`,
      `description`, `task_type`, `usage`, `last_tool_name`, `status`, `summary` and `output_file`.
    - `system_message`: `content`.
    """

    type: Literal["system"] = field(default="system", repr=False)
    subtype: str
    model: str | None
    tools: list[str] | None
    cwd: str | None
    task_id: str | None
    content: str | None
    mcp_servers: list[dict[str, Any]] | None = None
    permission_mode: str | None = None
    agents: list[Any] | None = None
    skills: list[Any] | None = None
    plugins: list[Any] | None = None
    slash_commands: list[Any] | None = None
    tool_use_id: str | None = None
    description: str | None = None
    task_type: str | None = None
    usage: dict[str, Any] | None = None
    last_tool_name: str | None = None
    status: str | None = None
    summary: str | None = None
    output_file: str | None = None


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class ResultMessage(_Message, Generic[OutputT]):
    """The end of a turn: `result` is its answer, or `is_error` is true and `errors` say why."""

    type: Literal["result"] = field(default="result", repr=False)
    subtype: Literal[
        "success",
        "error",
        "error_during_execution",
        "error_max_turns",
        "error_max_budget_usd",
        "error_max_structured_output_retries",
    ]
    is_error: bool
    result: str | None
    errors: list[str] | None
    num_turns: int | None
    duration_ms: float | None
    usage: dict[str, Any] | None
    total_cost_usd: float | None
    permission_denials: list[dict[str, Any]] | None
    structured_output: Any
    stop_reason: str | None = None
    duration_api_ms: float | None = None
    # Returns the validated answer and `None`, or `None` and the reason why it is invalid.
    _validate: Callable[[], tuple[Any, str | None]] | None = field(
        default=None, repr=False, eq=False
    )

    @property
    def output(self) -> OutputT:
        """The answer, validated as `output_type`. Without that option it is `structured_output`.

        Raises:
            CortexError: JSON was asked for, but the turn failed or its answer does not fit.
        """
        if self._validate is None:
            return cast(OutputT, self.structured_output)
        value, problem = (None, describe_failure(self)) if self.is_error else self._validate()
        if problem is not None:
            raise CortexError(problem, result=self)
        return cast(OutputT, value)

    def __getstate__(self) -> dict[str, Any]:
        # Store the outcome of the validation, because `output_type` itself may not be picklable.
        outcome = self._validate and ((None, None) if self.is_error else self._validate())
        return super().__getstate__() | {"_validate": outcome}

    def __setstate__(self, state: dict[str, Any]) -> None:
        outcome = state.get("_validate")
        super().__setstate__(state | {"_validate": outcome and (lambda: outcome)})


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class StreamEvent(_Message):
    """A piece of unfinished text or reasoning, sent with `include_partial_messages=True`."""

    type: Literal["stream_event"] = field(default="stream_event", repr=False)
    event: dict[str, Any]


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class StderrEvent(_Message):
    """A line of the CLI's stderr."""

    type: Literal["stderr"] = field(default="stderr", repr=False)
    data: str


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class ParseErrorEvent(_Message):
    """A line of the CLI's output that is not a JSON object. The session continues."""

    type: Literal["parse_error"] = field(default="parse_error", repr=False)
    raw: str
    error: str


@frozen(kw_only=True, repr=False, getstate_setstate=False)
class UnknownMessage(_Message):
    """A kind of message that this SDK does not know; `to_dict()` has its fields."""

    type: str


Message: TypeAlias = (
    AssistantMessage
    | UserMessage
    | SystemMessage
    | ResultMessage
    | StreamEvent
    | StderrEvent
    | ParseErrorEvent
)


def flatten(frame: dict[str, Any]) -> dict[str, Any]:
    """`frame` with each value at the top level, under the name of its attribute."""
    match frame.get("type"):
        case "assistant" | "user" if isinstance(inner := frame.get("message"), dict):
            nested = {key: inner[key] for key in ("content", "model", "usage") if key in inner}
            return {**frame, **nested, "message_id": inner.get("id")}
        case "system" if "permissionMode" in frame:
            return frame | {"permission_mode": frame["permissionMode"]}
        case "system_message":
            return frame | {"type": "system", "subtype": "system_message"}
        case "result" if frame.get("is_error") is None:
            return frame | {"is_error": str(frame.get("subtype")).startswith("error")}
    return frame


def describe_failure(result: ResultMessage) -> str:
    """Why a turn failed, for the text of an error."""
    reasons = result.errors or result.result or "The CLI gave no reason."
    masked = map(result._masker.mask, reasons if isinstance(reasons, list) else [reasons])
    # When the call to the model fails, the subtype can still be "success".
    kind = "" if result.subtype in (None, "success") else f" ({result.subtype})"
    return f"The turn failed{kind}: {'; '.join(masked)}"
