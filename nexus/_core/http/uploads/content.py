"""The content of a file to upload, in a form that can be read again for each attempt.

The size is sent first, as `Content-Length`. If the file changes after that, reading raises, and the
request is cut off. The server then never takes a damaged file for a whole one.
"""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from typing import IO, Final

PIECE_SIZE: Final = 2**18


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
            piece = file.read(min(PIECE_SIZE, self.size - position))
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


def spooled(name: str, source: IO[bytes]) -> Content:
    """The content of a pipe or a socket, which can be read only once, from a temporary copy."""
    copy = tempfile.SpooledTemporaryFile(PIECE_SIZE)  # noqa: SIM115
    try:
        shutil.copyfileobj(source, copy)
    except BaseException:
        copy.close()
        raise
    content = Content(name, copy)
    weakref.finalize(content, copy.close)
    return content


def _version(status: os.stat_result) -> object:
    return status.st_ino, status.st_size, status.st_mtime_ns
