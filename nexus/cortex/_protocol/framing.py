"""The wire format: UTF-8 JSON, one object on each line. Such an object is called a frame."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from nexus.cortex._checks import to_json
from nexus.cortex._errors import CortexError


def encode(frame: Mapping[str, Any], what: str) -> bytes:
    """One whole frame, ready to write. `what` names it in an error."""
    return to_json(what, frame).encode() + b"\n"


def encode_prompt(prompt: object) -> bytes:
    """A user frame. Its type is forced, so that a prompt can never be a control request."""
    if isinstance(prompt, str):
        prompt = {"message": {"role": "user", "content": [{"type": "text", "text": prompt}]}}
    if not isinstance(prompt, Mapping) or "message" not in prompt:
        raise CortexError(
            'A prompt is a string or a dict like {"message": {"role": "user", "content": [...]}}; '
            f"this {type(prompt).__name__} is neither."
        )
    frame = {"session_id": "default", "parent_tool_use_id": None, **prompt, "type": "user"}
    return encode(frame, "The prompt")


def decode(line: bytes) -> dict[str, Any]:
    """The frame on a line, or a `parse_error` frame if there is none."""
    try:
        frame = json.loads(line.decode())
        if not isinstance(frame, dict):
            raise ValueError("Expected a JSON object")
    except (ValueError, RecursionError) as error:
        return {"type": "parse_error", "raw": line.decode(errors="replace"), "error": str(error)}
    return frame


class LineSplitter:
    """Cuts a byte stream into lines, without their LF or CRLF.

    Each byte is searched once and copied a fixed number of times, however the stream is split.
    """

    def __init__(self) -> None:
        self._partial = bytearray()

    @property
    def pending(self) -> int:
        """The length of the unfinished line, without a final CR that may be part of a CRLF."""
        return len(self._partial) - self._partial.endswith(b"\r")

    def feed(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes. Empty `data` completes an unfinished line."""
        if not data and self._partial:
            data = b"\n"
        *lines, rest = data.split(b"\n")
        if lines:
            lines[0] = b"".join((self._partial, lines[0]))
            self._partial.clear()
        self._partial += rest
        return [line.removesuffix(b"\r") for line in lines]
