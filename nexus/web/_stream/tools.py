"""Keeps what tools were given and what they returned from the visitor's browser.

The store and the broadcast have it all, and it is hidden on the way out. So the option
`tool_details` also holds for chats that were stored before it was set.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from nexus.web._stream.events import DONE, Chunk, chunks_in, event

# What names a call, and what `ai` needs to tell its state. Any other field is blanked or dropped.
_KEPT: Final = ("type", "toolCallId", "toolName", "dynamic", "state", "approvalId", "approved")
_BLANKS: Final = {"input": None, "output": None, "errorText": "The tool failed."}


class ToolFilter:
    """Hides the details of tools in one response."""

    def __init__(self, is_public: Callable[[object], bool]) -> None:
        """`is_public` takes the name of a tool."""
        self._is_public = is_public
        self._names: dict[str, object] = {}  # by the id of a call or of an approval

    def message(self, content: Chunk) -> Chunk:
        """A message of the history."""
        return {**content, "parts": [self._part(part) for part in content["parts"]]}

    def events(self, data: bytes) -> bytes:
        """The next whole events of a stream."""
        if b'"tool-' not in data:
            return data
        shown = filter(None, map(self._chunk, chunks_in(data.removesuffix(DONE))))
        return b"".join(map(event, shown)) + (DONE if data.endswith(DONE) else b"")

    def _part(self, part: Chunk) -> Chunk:
        is_tool = part["type"].startswith(("tool-", "dynamic-tool"))
        if not is_tool or self._is_public(part.get("toolName")):
            return part
        if approval := part.get("approval"):
            state = {key: approval[key] for key in ("id", "approved") if key in approval}
            return {**_blanked(part), "approval": state}
        return _blanked(part)

    def _chunk(self, chunk: Chunk) -> Chunk | None:
        if not chunk["type"].startswith("tool-"):
            return chunk
        ids = [f"{key} {chunk[key]}" for key in ("toolCallId", "approvalId") if key in chunk]
        name = chunk.get("toolName", self._names.get(ids[0]))  # only a call's first chunks have it
        self._names.update(dict.fromkeys(ids, name))
        if self._is_public(name):
            return chunk
        return None if chunk["type"] == "tool-input-delta" else _blanked(chunk)


def _blanked(fields: Chunk) -> Chunk:
    return {
        key: _BLANKS.get(key, value)
        for key, value in fields.items()
        if key in _KEPT or key in _BLANKS
    }
