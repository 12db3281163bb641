"""Forms with files. Each file is read once, so a retry can send all of it, even from a pipe."""

from __future__ import annotations

import mimetypes
import os
import re
from collections.abc import Mapping
from pathlib import Path

from nexus._core.http.call import FileInput, Upload
from nexus._core.http.urls import field_text
from nexus._core.serde.jsontext import dumps
from nexus._core.unset import UNSET

_ENDS_A_NAME = re.compile(r'["\x00-\x1f\x7f]')


def encode_form(form: Mapping[str, object]) -> tuple[str, bytes]:
    """The content type and the body of a multipart request."""
    boundary = os.urandom(16).hex()
    pieces: list[bytes] = []
    for name, value in form.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not UNSET and item is not None:
                head, content = _part(name, item)
                pieces += f"--{boundary}\r\n{head}\r\n\r\n".encode(), content, b"\r\n"
    pieces.append(f"--{boundary}--\r\n".encode())
    return f"multipart/form-data; boundary={boundary}", b"".join(pieces)


def read_upload(upload: Upload) -> tuple[str, bytes]:
    """The name and the content of a file. An open file stays open."""
    name, file = upload.name, upload.file
    if isinstance(file, tuple):
        if len(file) != 2:
            raise TypeError("A named file is a (name, content) pair; its name gives its type")
        pair_name, file = file
        name = name or pair_name
        if isinstance(file, str):
            raise TypeError(
                f"The content of {name!r} is a str, which could be text or a path; "
                "pass bytes or a Path"
            )
    name = name or _own_name(file) or upload.fallback_name
    if not name:
        raise ValueError("The server reads this file by its name's extension: pass file_name=")
    if not isinstance(name, str):
        raise TypeError(f"A file's name must be a str, not {type(name).__name__}")
    return name, _content(file)


def _part(field: str, value: object) -> tuple[str, bytes]:
    head = f'Content-Disposition: form-data; name="{field}"'
    if not isinstance(value, Upload):
        text = dumps(value) if isinstance(value, Mapping) else field_text(field, value)
        return head, text.encode()
    name, content = read_upload(value)
    # Percent escapes as browsers write them; the backslash could otherwise escape the last quote.
    quoted = _ENDS_A_NAME.sub(lambda match: f"%{ord(match[0]):02X}", name.replace("\\", "\\\\"))
    kind = mimetypes.guess_type(f"file{Path(name).suffix}")[0] or "application/octet-stream"
    return f'{head}; filename="{quoted}"\r\nContent-Type: {kind}', content


def _own_name(file: object) -> str | None:
    # On a file uploaded to Flask, `name` is the form's field and `filename` the file's name.
    for path in file, getattr(file, "filename", None), getattr(file, "name", None):
        if isinstance(path, str | os.PathLike):
            return Path(path).name
    return None


def _content(file: FileInput) -> bytes:
    if isinstance(file, str | os.PathLike):
        return Path(file).read_bytes()
    if isinstance(file, bytes | bytearray | memoryview):
        return bytes(file)
    if not hasattr(file, "read"):
        raise TypeError(f"A file must be a path, bytes or a binary file, not {type(file).__name__}")
    content = file.read()
    if not isinstance(content, bytes):
        raise TypeError("The file is open in text mode; open it with 'rb'")
    if not content and file.seekable() and file.tell():
        raise ValueError("The file is at its end, so nothing would be sent; call seek(0) first")
    return content
