"""Reads the JSON body of a POST in little more memory than the body itself takes.

`useChat` posts the whole chat with every file, and the routes need only the last message. Plain
`json.loads` would copy the body twice, at four bytes a character if it has a single emoji. So the
body is parsed as an outline, in which each long or non-ASCII string is replaced by its position.
Only the strings that are needed are then decoded.
"""

from __future__ import annotations

import codecs
import json
import math
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any, Final

from nexus._core.flow.steps import Flow
from nexus.web._http import Refusal, WebRequest
from nexus.web._steps import Invoke

MAX_VALUES: Final = 1_000_000
"""Each JSON value takes some 50 bytes once it is parsed, however short it is."""

SMALL_BODY: Final = 2**16
"""A body up to this size is read and parsed so quickly that an event loop may do it."""

_NOT_JSON: Final = "The body is not JSON."

# The closing quote is optional, so that an unclosed string is scanned once and not once a quote.
_STRING_OR_PADDING: Final = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[ \t\r\n]{64,}', re.DOTALL)
_PLAIN_STRING: Final = re.compile(rb'"[\w .-]{0,40}"')
# Up to 256 KiB of a string, cut outside any JSON escape, percent escape or UTF-8 character.
_PIECE: Final = re.compile(
    rb"(?:[^\\%]{1,1024}[\x80-\xbf]{0,3}|\\ud[89ab]..\\u....|\\u....|\\.|%[\da-f]{0,2}){1,256}",
    re.DOTALL | re.IGNORECASE,
)


def read_body(request: WebRequest, max_body: int) -> Flow[bytes]:
    """The request's body. It waits in a file until it is known to be within the limit."""
    try:
        declared = int(request.header("Content-Length") or 0)
    except ValueError:
        raise Refusal(400, "The Content-Length is not a number.") from None
    if declared > max_body:
        raise _too_large(max_body)

    with tempfile.SpooledTemporaryFile(2**20) as spool:

        def write(piece: bytes) -> None:
            if spool.tell() + len(piece) > max_body:
                raise _too_large(max_body)
            spool.write(piece)

        yield Invoke(partial(request.copy_body, write))
        size = spool.tell()
        spool.seek(0)
        body: bytes = spool.read() if size <= SMALL_BODY else (yield Invoke(spool.read))
        return body


class Outline:
    """A JSON document whose strings are decoded on demand.

    In `value`, a short plain string such as a key or a `type` stands for itself. Any other string
    must be read with `text` or `pieces`.
    """

    def __init__(self, body: bytes) -> None:
        self._body = body
        outline, strings = _STRING_OR_PADDING.subn(self._shortened, body, count=2 * MAX_VALUES)
        if strings == 2 * MAX_VALUES or sum(map(outline.count, b"[{,")) > MAX_VALUES:
            raise too_many_values()
        outline = outline.removeprefix(codecs.BOM_UTF8)
        if not outline.isascii():  # which JSON allows only within strings
            raise Refusal(400, _NOT_JSON)
        self.value = _loads(outline)

    def size(self, string: str) -> int:
        """How many bytes a string takes in the body."""
        return len(self._raw(string))

    def text(self, string: str) -> str:
        """A whole string. Check its `size` first."""
        return "".join(self.pieces(string))

    def pieces(self, string: str) -> Iterator[str]:
        """A string in pieces of bounded size. No percent escape is split between two."""
        for piece in _PIECE.finditer(self._raw(string)):
            yield _loads(b'"%b"' % piece[0])

    def _shortened(self, match: re.Match[bytes]) -> bytes:
        if _PLAIN_STRING.fullmatch(self._body, *match.span()):
            return match[0]
        return b'"@%d:%d"' % match.span() if self._body.startswith(b'"', match.start()) else b" "

    def _raw(self, string: str) -> memoryview:
        if not string.startswith("@"):
            return memoryview(string.encode())
        start, end = map(int, string[1:].split(":"))
        return memoryview(self._body)[start + 1 : end - 1]


def too_many_values() -> Refusal:
    return Refusal(413, f"This chat is over the limit of {MAX_VALUES:,} JSON values.")


def _loads(data: bytes) -> Any:
    try:
        return json.loads(data.decode(errors="surrogatepass"))
    except ValueError:
        raise Refusal(400, _NOT_JSON) from None
    except RecursionError:
        raise Refusal(400, "The body is nested too deeply.") from None


def _too_large(max_body: int) -> Refusal:
    megabytes = max_body * 3 / 4 / 1e6  # base64 makes a file a third larger
    if megabytes < 0.1:
        return Refusal(413, f"This chat and its files are over the limit of {max_body:,} bytes.")
    largest = math.floor(megabytes) if megabytes >= 10 else math.floor(megabytes * 10) / 10
    return Refusal(413, f"This is too large to send. Files can be up to {largest:g} MB in all.")
