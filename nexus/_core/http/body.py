"""How both transports read a response body: when it is a stream, its compression and its limit."""

from __future__ import annotations

import io
import zlib
from collections.abc import Mapping
from typing import Final

from nexus._core.flow.steps import Send

MAX_BODY_SIZE: Final = 128 * 2**20
READ_SIZE: Final = 2**16

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
# Only gzip is asked for. What zlib cannot read fails there, and so never passes for the body.
_COMPRESSIONS = frozenset({"gzip", "x-gzip", "deflate", "br", "zstd", "compress"})


def stays_open(request: Send, status: int, headers: Mapping[str, str]) -> bool:
    """Whether this response is the stream that was asked for, and not a document to read whole."""
    if not request.stream or status // 100 != 2:
        return False
    kind = headers.get("content-type", "").lower()
    return "html" not in kind and "json" not in kind


class Inflater:
    """Undoes a body's compression, a bounded piece at a time. Its failures are `zlib.error`s.

    This is not left to the HTTP libraries, since both take gzip that stops short for a whole body.
    """

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(_GZIP_OR_ZLIB)
        self._input = b""
        self._begun = self._ended = False

    @classmethod
    def for_response(cls, headers: Mapping[str, str]) -> Inflater | None:
        """An inflater, if the response with these headers needs one."""
        return cls() if headers.get("content-encoding", "").lower() in _COMPRESSIONS else None

    def add(self, data: bytes) -> None:
        """Take in the next bytes from the wire, or `b""` at their end."""
        if not data and self._begun and not self._zlib.eof:
            raise zlib.error("the compressed body stops short")
        self._input, self._begun, self._ended = data, True, not data

    def take(self) -> bytes | None:
        """The next piece of the body, `b""` at its end, or `None` until more is added."""
        while not self._ended:
            if self._zlib.eof and self._input:  # one gzip file may follow another
                self._zlib = zlib.decompressobj(_GZIP_OR_ZLIB)
            piece = self._zlib.decompress(self._input, READ_SIZE)
            self._input = self._zlib.unused_data or self._zlib.unconsumed_tail
            if piece or not self._input:
                return piece or None
        return b""


class BodyTooLargeError(Exception):
    """A response body has passed `MAX_BODY_SIZE`."""


def collect(buffer: io.BytesIO, piece: bytes) -> None:
    """Add a decompressed piece to a body, and refuse the body once it passes the limit."""
    if buffer.tell() + len(piece) > MAX_BODY_SIZE:
        buffer.close()
        raise BodyTooLargeError(
            f"The response is larger than the limit of {MAX_BODY_SIZE >> 20} MiB; "
            "ask for less at a time."
        )
    buffer.write(piece)
