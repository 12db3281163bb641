"""What both transports must agree on: when a body stays open, its size limit, and their errors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from nexus._core.credentials import redact, redact_urls
from nexus._core.steps import Read, Send
from nexus.errors import NexusConnectionError, NexusError, NexusTimeoutError

MAX_BODY_SIZE: Final = 128 * 2**20
READ_SIZE: Final = 2**16

_MAX_CAUSE = 500


def stays_open(request: Send, status: int, headers: Mapping[str, str]) -> bool:
    """Whether this answer is the stream that was asked for, and not a document to read whole."""
    if not request.stream or status // 100 != 2:
        return False
    kind = headers.get("content-type", "").lower()
    return "html" not in kind and "json" not in kind


class BodyBuffer:
    """Collects a body as it is decompressed, and refuses it once it passes the limit."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self._size = 0

    def add(self, piece: bytes) -> None:
        self._size += len(piece)
        if self._size > MAX_BODY_SIZE:
            self._pieces.clear()
            raise NexusError(
                f"The answer is larger than the limit of {MAX_BODY_SIZE >> 20} MiB; "
                "ask for less at a time."
            )
        self._pieces.append(piece)

    def whole(self) -> bytes:
        return b"".join(self._pieces)


def timed_out(step: Send | Read) -> NexusTimeoutError:
    """The error for a step that ran out of time."""
    if isinstance(step, Read):
        message = f"The stream was silent for {step.timeout:g} s."
    else:
        message = (
            f"{step.method} {step.path} timed out after {step.timeout:g} s. "
            "The server may still complete it."
        )
    return NexusTimeoutError(message, timeout=step.timeout)


def broken(step: Send | Read, cause: BaseException) -> NexusConnectionError:
    """The error for a step that the HTTP library failed at. It takes only the cause's words."""
    words = redact_urls(f"{type(cause).__name__}: {cause}")
    if isinstance(step, Read):
        return NexusConnectionError(f"The stream broke off ({words[:_MAX_CAUSE]})")
    words = redact(words, step.headers)
    return NexusConnectionError(f"{step.method} {step.path} failed ({words[:_MAX_CAUSE]})")


def detached(error: NexusError) -> NexusError:
    """`error` without the HTTP library's exception and frames, which hold the request's headers."""
    error.__context__ = error.__traceback__ = None
    return error
