"""The message that a turn adds up to. Its JSON is that of a `UIMessage` in Vercel's `ai`."""

from __future__ import annotations

from typing import Any, ClassVar, Literal, TypeAlias

from nexus._core.model import Model, model, wire
from nexus.models import (
    ChatStreamFinishReason,
    CustomChunk,
    DataChunk,
    FileChunk,
    ReasoningFileChunk,
    SourceDocumentChunk,
    SourceUrlChunk,
)


@model
class TextPart(Model):
    """A block of the answer, or of the reasoning before it. A stop can leave it `streaming`."""

    type: Literal["text", "reasoning"]
    text: str
    state: Literal["streaming", "done"]
    provider_metadata: dict[str, Any] | None = wire("providerMetadata", default=None)


@model
class ToolPart(Model):
    """A tool call, as far as it got. Its `type` is `tool-<name>` or `dynamic-tool`."""

    type: Literal["tool-*", "dynamic-tool"]
    tool_call_id: str = wire("toolCallId")
    tool_name: str = wire("toolName")
    state: Literal[
        "input-streaming",
        "input-available",
        "approval-requested",
        "approval-responded",
        "output-available",
        "output-error",
        "output-denied",
    ]
    input: Any = None
    output: Any = None
    error_text: str | None = wire("errorText", default=None)
    approval: dict[str, Any] | None = None
    title: str | None = None
    preliminary: bool | None = None


MessagePart: TypeAlias = (
    TextPart
    | ToolPart
    | SourceUrlChunk
    | SourceDocumentChunk
    | FileChunk
    | ReasoningFileChunk
    | CustomChunk
    | DataChunk
)
"""One part of a message. A source, a file or a piece of data is the chunk that brought it."""


@model
class ChatMessage(Model):
    """The agent's whole answer to one turn."""

    _PROPERTY_COLUMNS: ClassVar = {"text": str}  # for a DataFrame

    id: str | None = None
    role: Literal["assistant"] = "assistant"
    parts: list[MessagePart]
    metadata: Any = None
    finish_reason: ChatStreamFinishReason | None = wire("finishReason", default=None)

    @property
    def text(self) -> str:
        """The answer's text, without the reasoning."""
        parts = self.parts if isinstance(self.parts, list) else []  # stored JSON may lack them
        texts = [part.text for part in parts if isinstance(part, TextPart) and part.type == "text"]
        return "".join(text for text in texts if isinstance(text, str))
