"""Builds a message from frames as the `ai` package does, but never fails on an odd frame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from nexus._core.chat.message import ChatMessage, MessagePart, TextPart, ToolPart
from nexus._core.serde.decode import decoder
from nexus.models import ChatStreamChunk

_Json: TypeAlias = dict[str, Any]

_TOOL_STATES = {
    "tool-input-start": "input-streaming",
    "tool-input-available": "input-available",
    "tool-input-error": "output-error",
    "tool-approval-request": "approval-requested",
    "tool-approval-response": "approval-responded",
    "tool-output-available": "output-available",
    "tool-output-error": "output-error",
    "tool-output-denied": "output-denied",
}
_TOOL_FIELDS = (
    *("toolCallId", "toolName", "input", "output", "errorText"),
    *("title", "preliminary", "providerExecuted", "toolMetadata"),
)
_REQUEST_FIELDS = ("isAutomatic", "signature")


class MessageBuilder:
    """Keeps what the message needs of each frame. Text is kept in pieces and joined once."""

    def __init__(self) -> None:
        self._id: Any = None
        self._metadata: Any = None
        self._finish_reason: Any = None
        self._parts: list[_Json] = []
        # Parts that a later frame may change. Ids become text, as a malformed one may not hash.
        self._blocks: dict[tuple[str, str], _Json] = {}
        self._tools: dict[str, _Json] = {}
        self._tools_of_step: set[str] = set()
        self._approvals: dict[str, _Json] = {}
        self._data: dict[tuple[str, str], _Json] = {}

    def add(self, frame: _Json) -> None:
        match kind := frame.get("type"):
            case "text-delta":
                self._extend("text", frame)
            case "reasoning-delta":
                self._extend("reasoning", frame)
            case "text-start" | "reasoning-start":
                self._open(kind.removesuffix("-start"), frame)
            case "text-end" | "reasoning-end":
                key = kind.removesuffix("-end"), str(frame.get("id"))
                if block := self._blocks.pop(key, None):
                    block.update(_pick(frame, "providerMetadata"), state="done")
            case "start" | "finish" | "message-metadata":
                self._id = frame.get("messageId", self._id)
                self._finish_reason = frame.get("finishReason", self._finish_reason)
                self._metadata = _merged(self._metadata, frame.get("messageMetadata"))
            case "start-step":
                self._tools_of_step.clear()
            case "source-url" | "source-document" | "file" | "reasoning-file" | "custom":
                self._parts.append(frame)
            case str() if kind in _TOOL_STATES:
                self._advance_tool(kind, frame)
            case str() if kind.startswith("data-") and not frame.get("transient"):
                self._put_data(kind, frame)

    def build(self) -> ChatMessage:
        return ChatMessage(
            id=self._id,
            parts=[_typed(part) for part in self._parts],
            metadata=self._metadata,
            finish_reason=self._finish_reason,
        )

    def _open(self, kind: str, frame: _Json) -> _Json:
        block = {"type": kind, "text": [], "state": "streaming", **_pick(frame, "providerMetadata")}
        self._blocks[kind, str(frame.get("id"))] = block
        self._parts.append(block)
        return block

    def _extend(self, kind: str, frame: _Json) -> None:
        block = self._blocks.get((kind, str(frame.get("id")))) or self._open(kind, frame)
        if isinstance(delta := frame.get("delta"), str):
            block["text"].append(delta)
        if "providerMetadata" in frame:
            block["providerMetadata"] = frame["providerMetadata"]

    def _advance_tool(self, kind: str, frame: _Json) -> None:
        approval_id = str(frame.get("approvalId"))
        if kind == "tool-approval-response":  # names its request, not its call
            part = self._approvals.get(approval_id)
            if part is None:
                return
        else:
            part = self._tool_part(frame)
        part.pop("preliminary", None)
        part.update(_pick(frame, *_TOOL_FIELDS), state=_TOOL_STATES[kind])
        if "providerMetadata" in frame:
            side = "result" if part["state"].startswith("output") else "call"
            part[f"{side}ProviderMetadata"] = frame["providerMetadata"]
        if kind == "tool-approval-request":
            reason = {"requestReason": frame["reason"]} if "reason" in frame else {}
            part["approval"] = {"id": approval_id, **reason, **_pick(frame, *_REQUEST_FIELDS)}
            self._approvals[approval_id] = part
        elif kind == "tool-approval-response":
            part["approval"] = {**part["approval"], **_pick(frame, "approved", "reason")}

    def _tool_part(self, frame: _Json) -> _Json:
        call_id, name = str(frame.get("toolCallId")), frame.get("toolName")
        # Some models number the calls of each step afresh, so an id can come again.
        is_input = frame["type"].startswith("tool-input")
        if call_id not in (self._tools_of_step if is_input else self._tools):
            self._tools_of_step.add(call_id)
            # After a resume in mid-call the name may never come.
            is_dynamic = frame.get("dynamic") or name is None
            self._tools[call_id] = {"type": "dynamic-tool" if is_dynamic else f"tool-{name}"}
            self._parts.append(self._tools[call_id])
        return self._tools[call_id]

    def _put_data(self, kind: str, frame: _Json) -> None:
        key = kind, str(frame.get("id"))
        if frame.get("id") is not None and key in self._data:
            self._data[key]["data"] = frame.get("data")
        else:
            self._data[key] = dict(frame)  # a copy: the chunk that was yielded must not change
            self._parts.append(self._data[key])


def well_formed(text: str) -> str:
    """`text` with each pair of surrogates joined, and each half without a partner as U+FFFD.

    The server's strings are UTF-16, where an emoji is such a pair, and a delta can end between the
    two. Python keeps each half as a code point of its own, which cannot be printed or encoded.
    """
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _typed(part: _Json) -> MessagePart:
    kind: Any = ChatStreamChunk
    if part["type"] in ("text", "reasoning"):
        part["text"][:] = [text := "".join(part["text"])]  # so that the pieces are not kept as well
        kind, part = TextPart, {**part, "text": well_formed(text)}
    elif part["type"].startswith(("tool-", "dynamic-tool")):
        kind = ToolPart
    typed: MessagePart = decoder(kind)(part)
    return typed


def _pick(frame: Mapping[str, Any], *keys: str) -> _Json:
    return {key: frame[key] for key in keys if key in frame}


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}
    return old if new is None else new
