"""Multipart forms, which stream from their files in flat memory."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping

from nexus._core.http.call import Upload
from nexus._core.http.failures import UserCodeError
from nexus._core.http.uploads.files import Content, content_of
from nexus._core.http.uploads.media_types import media_type
from nexus._core.http.urls import field_text
from nexus._core.record import record
from nexus._core.serde.jsontext import dumps
from nexus._core.serde.values import unpacked
from nexus._core.unset import UNSET

_SMALL_FORM = 2**16  # bytes; a form up to this size is sent in one write
_ENDS_A_NAME = re.compile(r'["\x00-\x1f\x7f]')


def encode_form(form: Mapping[str, object]) -> tuple[dict[str, str], bytes | Iterable[bytes]]:
    """The headers and the body of a multipart request."""
    boundary = os.urandom(16).hex()
    segments: list[bytes | Content] = []
    for field, value in form.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not UNSET and item is not None:
                headers, content = _part(field, item)
                segments += f"--{boundary}\r\n{headers}\r\n\r\n".encode(), content, b"\r\n"
    segments.append(f"--{boundary}--\r\n".encode())
    body = _FormBody(segments)
    size = sum(len(each) if isinstance(each, bytes) else each.size for each in segments)
    fields = {"content-type": f"multipart/form-data; boundary={boundary}"}
    if size <= _SMALL_FORM:
        return fields, b"".join(body.pieces())
    return {**fields, "content-length": str(size)}, body


@record
class _FormBody:
    segments: list[bytes | Content]

    def __iter__(self) -> Iterator[bytes]:
        """The pieces, for an HTTP library, which would take a disk's `OSError` for the network."""
        try:
            yield from self.pieces()
        except Exception as error:
            raise UserCodeError(error) from None

    def pieces(self) -> Iterator[bytes]:
        for segment in self.segments:
            yield from [segment] if isinstance(segment, bytes) else segment


def _part(field: str, value: object) -> tuple[str, bytes | Content]:
    disposition = f'Content-Disposition: form-data; name="{field}"'
    if isinstance(value, Upload):
        value = content_of(value)
    if not isinstance(value, Content):
        value = unpacked(field, value)
        text = dumps(value) if isinstance(value, Mapping) else field_text(field, value)
        return disposition, text.encode()
    # Percent escapes, as browsers write them. A backslash could otherwise escape the last quote.
    name = _ENDS_A_NAME.sub(lambda match: f"%{ord(match[0]):02X}", value.name.replace("\\", "\\\\"))
    return f'{disposition}; filename="{name}"\r\nContent-Type: {media_type(value.name)}', value
