"""Reads a `multipart/form-data` body as browsers write one.

aiohttp's reader is not used because it loses the part when a file's name has two semicolons, and
changes a name that starts with a slash.
"""

from __future__ import annotations

import re
from email import message_from_string
from email.message import Message
from email.utils import collapse_rfc2231_value
from urllib.parse import unquote

from nexus.testing._server.messages import ReceivedFile

_ESCAPED = re.compile("%22|%0D|%0A")  # how the HTML standard writes a quote and a line break


def read_form(content_type: str, body: bytes) -> tuple[dict[str, str], list[ReceivedFile]]:
    """The text parts and the files. Raises `ValueError` for a malformed body."""
    boundary = message_from_string(f"Content-Type: {content_type}").get_boundary()
    if not boundary:
        raise ValueError("its content type names no boundary")
    pieces = (b"\r\n" + body).split(f"\r\n--{boundary}".encode())
    if len(pieces) < 2 or not pieces[-1].startswith(b"--"):
        raise ValueError("it has no closing boundary")

    texts: dict[str, str] = {}
    files: list[ReceivedFile] = []
    for piece in pieces[1:-1]:
        header_block, _, content = piece.partition(b"\r\n\r\n")
        headers = message_from_string(header_block.decode().lstrip())
        field, file_name = _parameter(headers, "name"), _parameter(headers, "filename")
        if field is None:
            raise ValueError("a part has no name")
        if file_name is None:
            texts[field] = content.decode()
        else:
            media_type = headers.get("Content-Type", "application/octet-stream")
            files.append(ReceivedFile(field, file_name, media_type, content))
    return texts, files


def _parameter(headers: Message, name: str) -> str | None:
    value = headers.get_param(name, header="Content-Disposition")
    if isinstance(value, tuple):
        return collapse_rfc2231_value(value)
    return value and _ESCAPED.sub(lambda escape: unquote(escape[0]), value)
