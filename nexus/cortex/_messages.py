"""The messages that the CLI sends, as typed objects.

Reading a frame never fails and never coerces: a value is handed over as sent, and an absent one is
`None`. Kinds that are newer than this SDK stand outside the static unions, since one member with
`type: str` would stop `message.type == "result"` from narrowing.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias, cast

from attrs import field, fields, frozen


@frozen(kw_only=True)
class _Framed:
    _frame: dict[str, Any] = field(repr=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of the JSON as the CLI sent it, unknown fields included."""
        return cast("dict[str, Any]", json.loads(json.dumps(self._frame)))


@frozen(kw_only=True)
class TextBlock(_Framed):
    """Text for the reader."""

    type: Literal["text"] = field(default="text", repr=False)
    text: str


@frozen(kw_only=True)
class ThinkingBlock(_Framed):
    """The model's reasoning."""

    type: Literal["thinking"] = field(default="thinking", repr=False)
    thinking: str


@frozen(kw_only=True)
class ToolUseBlock(_Framed):
    """A call of a tool."""

    type: Literal["tool_use"] = field(default="tool_use", repr=False)
    id: str
    name: str
    input: dict[str, Any]


@frozen(kw_only=True)
class ToolResultBlock(_Framed):
    """What the call with the id `tool_use_id` returned."""

    type: Literal["tool_result"] = field(default="tool_result", repr=False)
    tool_use_id: str
    content: str | list[dict[str, Any]] | None
    is_error: bool | None


@frozen(kw_only=True)
class UnknownBlock(_Framed):
    """A kind of block that this SDK does not know; `to_dict()` has its fields."""

    type: str


ContentBlock: TypeAlias = TextBlock | ThinkingBlock | ToolUseBlock | ToolResultBlock


@frozen(kw_only=True)
class _Message(_Framed):
    session_id: str | None = field(default=None, repr=False)
    parent_tool_use_id: str | None = field(default=None, repr=False)


@frozen(kw_only=True)
class AssistantMessage(_Message):
    """The agent speaks, thinks or calls tools."""

    type: Literal["assistant"] = field(default="assistant", repr=False)
    content: list[ContentBlock]
    model: str | None
    usage: dict[str, Any] | None


@frozen(kw_only=True)
class UserMessage(_Message):
    """A prompt as the CLI took it, or the results of tools."""

    type: Literal["user"] = field(default="user", repr=False)
    content: list[ContentBlock] | str
    model: str | None
    usage: dict[str, Any] | None


@frozen(kw_only=True)
class SystemMessage(_Message):
    """News of the session.

    By `subtype`: `init` has `model`, `tools` and `cwd`; `task_started`, `task_progress` and
    `task_notification` have `task_id`; `system_message` has `content`.
    """

    type: Literal["system"] = field(default="system", repr=False)
    subtype: str
    model: str | None
    tools: list[str] | None
    cwd: str | None
    task_id: str | None
    content: str | None


@frozen(kw_only=True)
class ResultMessage(_Message):
    """The end of a turn: `result` is its answer, or `is_error` is true and `errors` say why."""

    type: Literal["result"] = field(default="result", repr=False)
    subtype: Literal["success", "error_during_execution", "error_max_turns", "error_max_budget_usd"]
    is_error: bool
    result: str | None
    errors: list[str] | None
    num_turns: int | None
    duration_ms: float | None
    usage: dict[str, Any] | None
    total_cost_usd: float | None
    permission_denials: list[dict[str, Any]] | None
    structured_output: Any


@frozen(kw_only=True)
class StreamEvent(_Message):
    """A piece of text or thinking in the making, sent with `include_partial_messages=True`."""

    type: Literal["stream_event"] = field(default="stream_event", repr=False)
    event: dict[str, Any]


@frozen(kw_only=True)
class StderrEvent(_Message):
    """A line of the CLI's stderr."""

    type: Literal["stderr"] = field(default="stderr", repr=False)
    data: str


@frozen(kw_only=True)
class ParseErrorEvent(_Message):
    """A line of the CLI's output that is no JSON object. The session goes on."""

    type: Literal["parse_error"] = field(default="parse_error", repr=False)
    raw: str
    error: str


@frozen(kw_only=True)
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


def _by_type(union: Any) -> dict[str, Any]:
    return {fields(kind).type.default: kind for kind in union.__args__}


_BLOCKS = _by_type(ContentBlock)
_MESSAGES = _by_type(Message)


def read_message(frame: dict[str, Any], *, structured: bool = False) -> Message:
    """The message in `frame`. `structured` says that a JSON schema was given for the answer."""
    values = frame
    match frame.get("type"):
        case "assistant" | "user":
            inner = frame.get("message")
            if isinstance(inner, dict):
                values = frame | {k: inner[k] for k in ("content", "model", "usage") if k in inner}
            if isinstance(content := values.get("content"), list):
                values = values | {"content": [_read_block(block) for block in content]}
        case "system_message":
            values = frame | {"type": "system", "subtype": "system_message"}
        case "result" if structured and frame.get("structured_output") is None:
            if not frame.get("is_error"):
                with contextlib.suppress(KeyError, TypeError, ValueError, RecursionError):
                    values = frame | {"structured_output": json.loads(frame["result"])}
    return cast(Message, _build(_MESSAGES, UnknownMessage, values, frame))


def _read_block(block: object) -> object:
    return _build(_BLOCKS, UnknownBlock, block, block) if isinstance(block, dict) else block


def _build(
    kinds: Mapping[str, Any], unknown: Any, values: dict[str, Any], frame: dict[str, Any]
) -> object:
    tag = values.get("type")
    kind = kinds.get(tag, unknown) if isinstance(tag, str) else unknown
    return kind(frame=frame, **{each.name: values.get(each.name) for each in fields(kind)[1:]})
