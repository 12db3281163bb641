"""Turns whatever the user passed as a file into content that can be read again for each attempt.

The size is sent first, as `Content-Length`. If the file changes after that, reading raises, and the
request is cut off. The server then never takes a damaged file for a whole one.
"""

from __future__ import annotations

import contextlib
import errno
import inspect
import io
import os
import shutil
import stat
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from nexus._core.http.call import Upload
from nexus._core.serde.values import plain_text, type_name

# A web framework's object for an uploaded file, and its attribute that holds the file itself.
_FRAMEWORK_FILES = {
    "django.core.files.base.File": "file",
    "starlette.datastructures.UploadFile": "file",
    "werkzeug.datastructures.file_storage.FileStorage": "stream",
}
_SYSTEM_FILE_SIZE = 4096  # a file in /proc or /sys reports 0 or this, whatever it holds
_LONGEST_SHOWN = 100
_PIECE_SIZE = 2**18


class Content:
    """An open file that can seek. Each iteration gives all of it, in pieces, and leaves it open."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        file.seek(0, os.SEEK_END)
        self.name, self.size, self._file = name, file.tell(), file
        file.seek(0)

    def __iter__(self) -> Iterator[bytes]:
        return self._pieces(self._file)

    def _pieces(self, file: IO[bytes]) -> Iterator[bytes]:
        file.seek(0)
        position = 0
        while position < self.size:
            piece = file.read(min(_PIECE_SIZE, self.size - position))
            position += len(piece)
            # The position is wrong if other code, such as a second upload, reads this file too.
            if not piece or file.tell() != position:
                raise self._changed()
            yield piece

    def _changed(self) -> ValueError:
        return ValueError(
            f"The file {self.name!r} was changed, or read by other code, during its upload."
        )


class PathContent(Content):
    """A file on disk. It is open only while it is sent, so waiting uploads hold no descriptor."""

    def __init__(self, name: str, path: str | os.PathLike[str], status: os.stat_result) -> None:
        self.name, self.size = name, status.st_size
        self._path = os.path.abspath(path)
        self._version = _version(status)

    def __iter__(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            if _version(os.fstat(file.fileno())) != self._version:
                raise self._changed()
            yield from self._pieces(file)


def _spooled(name: str, source: IO[bytes]) -> Content:
    """The content of a pipe or a socket, which can be read only once, from a temporary copy."""
    with contextlib.ExitStack() as stack:
        copy = stack.enter_context(tempfile.SpooledTemporaryFile(_PIECE_SIZE))
        shutil.copyfileobj(source, copy)
        content = Content(name, copy)
        weakref.finalize(content, stack.pop_all().close)
    return content


def _version(status: os.stat_result) -> object:
    return status.st_ino, status.st_size, status.st_mtime_ns


def content_of(upload: Upload) -> Content:
    """The name and content of `upload`. This touches the disk, so an event loop must offload it."""
    given_name, file = upload.name, upload.file
    if isinstance(file, tuple):
        if len(file) != 2:
            raise TypeError("A named file is a (name, content) pair; its name gives its type")
        given_name, file = given_name or file[0], file[1]
        if isinstance(file, str):
            raise TypeError(
                f"The content of {given_name!r} is a str, which could be text or a path; "
                "pass bytes or a Path"
            )
    classes = (f"{cls.__module__}.{cls.__qualname__}" for cls in type(file).__mro__)
    attribute = next(filter(None, map(_FRAMEWORK_FILES.get, classes)), None)
    if attribute and getattr(file, "filename", None) == "" and not given_name:
        raise ValueError("The upload has no file: the form was sent with none chosen")
    name = _checked_name(given_name or _own_name(file) or upload.fallback_name)
    if isinstance(file, str | os.PathLike):
        return _from_path(name, file)
    if isinstance(file, bytes | bytearray | memoryview):
        return Content(name, io.BytesIO(file))
    # A framework's upload is always meant whole, even if a validator has read a part of it.
    return _from_open_file(name, getattr(file, attribute) if attribute else file, bool(attribute))


def _own_name(file: object) -> str | None:
    # On a file uploaded to Flask, `name` is the form's field and `filename` the file's name.
    path = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    if not isinstance(file, io.IOBase):  # on a gzip file, reading `filename` gives a warning
        path = getattr(file, "filename", path)
    return Path(os.fsdecode(path)).name if isinstance(path, str | bytes | os.PathLike) else None


def _checked_name(name: object) -> str:
    if not name:
        raise ValueError("The server reads this file by its name's extension: pass file_name=")
    if not isinstance(name := plain_text(name), str):
        raise TypeError(f"A file's name must be a str, not {type_name(name)}")
    try:
        name.encode()
    except UnicodeEncodeError:
        raise ValueError(
            f"The file name {name!r} is not valid Unicode; rename the file, or pass another name"
        ) from None
    return name


def _from_path(name: str, path: str | os.PathLike[str]) -> Content:
    try:
        file = open(path, "rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        is_text = isinstance(path, str) and "\n" in path.strip()
        if isinstance(error, OSError) and error.errno != errno.ENAMETOOLONG and not is_text:
            raise  # it names the file and the cause
        raise FileNotFoundError(
            f"There is no file {os.fsdecode(path)[:_LONGEST_SHOWN]!r}. A str is read as a path; "
            "to upload text, pass text.encode()"
        ) from None
    with file:
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode) and status.st_size > _SYSTEM_FILE_SIZE:
            return PathContent(name, path, status)
        return _spooled(name, file)


def _from_open_file(name: str, file: Any, may_rewind: bool) -> Content:
    _check_readable(name, file)
    if not getattr(file, "seekable", bool)():
        return _spooled(name, file)
    if not may_rewind and (position := file.tell()):
        raise ValueError(
            f"The file {name!r} is at byte {position:,}, so its start would be missing. "
            "Call seek(0) first, or pass file.read() to send only the rest"
        )
    return Content(name, file)


def _check_readable(name: str, file: Any) -> None:
    if not hasattr(file, "read"):
        kind = type_name(file)
        raise TypeError(f"The file {name!r} must be a path, bytes or a binary file, not {kind}")
    if inspect.iscoroutinefunction(file.read):
        raise TypeError(f"The file {name!r} is an async file; pass its path or `await file.read()`")
    if getattr(file, "closed", False) is True:
        raise ValueError(f"The file {name!r} is closed; upload it before its `with` block ends")
    try:
        nothing = file.read(0)
    except OSError as error:
        if not isinstance(error, io.UnsupportedOperation) and error.errno != errno.EBADF:
            raise
        raise ValueError(f"The file {name!r} is not open for reading; open it with 'rb'") from None
    if isinstance(file, io.StringIO):
        raise TypeError(f"The file {name!r} holds text, not bytes; pass its text with .encode()")
    if isinstance(nothing, str):
        raise TypeError(f"The file {name!r} is open in text mode; open it with 'rb'")
