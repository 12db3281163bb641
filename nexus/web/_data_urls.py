"""Decodes the `data:` URL in which a browser sends a file, piece by piece."""

from __future__ import annotations

import binascii
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Final
from urllib.parse import unquote_to_bytes

from nexus.web._http import Refusal
from nexus.web._outline import MAX_VALUES, too_many_values

# By the standard, the first comma ends the header. But browsers leave the commas of a recording's
# type unescaped, as in `video/webm;codecs=vp8,opus;base64,`. So that form is tried first.
_HEADER: Final = re.compile(
    r"data:(?P<type>[^;,]*+)(?:(?>; ?codecs=[^;]*|;[^;,]*)*?(?P<base64>; ?base64)|[^,]*+),",
    re.IGNORECASE,
)


def decode_data_url(pieces: Iterator[str]) -> tuple[str, bytes]:
    """The media type and the content. Any other kind of URL is refused, and never fetched."""
    first = next(pieces, "")
    if (header := _HEADER.match(first)) is None:
        raise Refusal(400, "A file must be sent as a data: URL.")
    data = _unquoted(itertools.chain([first[header.end() :]], pieces))
    content = io.BytesIO()
    try:
        content.writelines(_from_base64(data) if header["base64"] else data)
    except ValueError:
        raise Refusal(400, "A file's data: URL is malformed.") from None
    return header["type"], content.getvalue()


def _unquoted(pieces: Iterable[str]) -> Iterator[bytes]:
    escapes = 0
    for piece in pieces:
        escapes += piece.count("%")
        if escapes > MAX_VALUES:  # each one is decoded in Python, which takes time
            raise too_many_values()
        yield unquote_to_bytes(piece)


def _from_base64(pieces: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for piece in pieces:
        data = rest + piece
        whole = len(data) // 4 * 4
        rest = data[whole:]
        yield binascii.a2b_base64(data[:whole], strict_mode=True)
    yield binascii.a2b_base64(rest, strict_mode=True)
