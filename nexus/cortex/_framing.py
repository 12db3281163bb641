"""Bytes to lines, frames to bytes, and the queues in which they wait.

Every byte is searched once and copied a fixed number of times, however the output is split.
"""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Mapping
from typing import Any, TypeAlias

from nexus.cortex._errors import CortexError
from nexus.cortex._messages import Message, read_message

Prompt: TypeAlias = str | Mapping[str, Any]

_STDERR_BACKLOG = 1 << 20
_LINE_OVERHEAD = 64  # or a flood of one-letter lines would take fifty times the limit


def to_json(value: object, what: str) -> str:
    """`value` on one line, in ASCII."""
    try:
        return json.dumps(value, separators=(",", ":"), allow_nan=False, default=_as_dict)
    except (TypeError, ValueError, RecursionError) as error:
        raise CortexError(f"{what} cannot be sent as JSON: {error}") from None


def _as_dict(value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"it holds a value of type {type(value).__name__}")
    return dict(value)


def encode(frame: Mapping[str, Any], what: str) -> bytes:
    """One whole frame, ready to write."""
    return to_json(frame, what).encode() + b"\n"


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


class Lines:
    """Cuts a byte stream into lines, without their LF or CRLF."""

    def __init__(self) -> None:
        self._partial = bytearray()

    @property
    def pending(self) -> int:
        """The length of the unfinished line, less a CR that may belong to its end."""
        return len(self._partial) - self._partial.endswith(b"\r")

    def feed(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes. Empty `data` ends the stream, and with it a line."""
        *lines, rest = (data or b"\n").split(b"\n")
        if lines:
            lines[0] = b"".join((self._partial, lines[0]))
            self._partial.clear()
        self._partial += rest
        return [line.removesuffix(b"\r") for line in lines]


class Backlog:
    """Numbered lines of stderr, of which the oldest are dropped beyond 1 MiB."""

    def __init__(self) -> None:
        self.lines: deque[tuple[int, bytes]] = deque()
        self._size = 0

    def put(self, line: bytes, number: int = 0) -> None:
        self.lines.append((number, line))
        self._size += len(line) + _LINE_OVERHEAD
        while self._size > _STDERR_BACKLOG:
            self.take()

    def take(self) -> str:
        _, line = self.lines[0]
        self._size -= len(line) + _LINE_OVERHEAD
        del self.lines[0]  # with no call between the two, at which Ctrl-C could set them at odds
        return line.decode(errors="replace")


class Inbox:
    """What waits for the reader, in order of arrival. Only stderr is ever dropped."""

    def __init__(self) -> None:
        self._messages: deque[Message] = deque()
        self._stderr = Backlog()  # a line's number is the count of messages before it
        self._count = 0  # of the messages so far

    def __bool__(self) -> bool:
        return bool(self._messages or self._stderr.lines)

    def put(self, message: Message) -> None:
        self._messages.append(message)
        self._count += 1

    def put_stderr(self, line: bytes) -> None:
        self._stderr.put(line, self._count)

    def take(self, in_transit: list[Message] | None = None) -> Message:
        """The next message. It also goes into `in_transit`, from which `put_back` can save it."""
        taken = self._count - len(self._messages)
        if self._stderr.lines and self._stderr.lines[0][0] <= taken:
            self._messages.appendleft(read_message({"type": "stderr", "data": self._stderr.take()}))
        # Python runs signal handlers only at calls and loops, so Ctrl-C cannot split this move.
        message = self._messages[0]
        if in_transit is not None:
            in_transit[:] = [message]
        del self._messages[0]
        return message

    def put_back(self, messages: list[Message]) -> None:
        self._messages.extendleft(messages)
