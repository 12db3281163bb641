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
    """Bytes of a known length. Each iteration gives all of them, in pieces."""

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.size = size

    def __iter__(self) -> Iterator[bytes]:
        raise NotImplementedError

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


class BytesContent(Content):
    """Content that is already in memory."""

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(name, len(data))
        self._data = data

    def __iter__(self) -> Iterator[bytes]:
        return (self._data[at : at + PIECE_SIZE] for at in range(0, self.size, PIECE_SIZE))


class PathContent(Content):
    """A file on disk. It is open only while it is sent, so waiting uploads hold no descriptor."""

    def __init__(self, name: str, path: str | os.PathLike[str], status: os.stat_result) -> None:
        super().__init__(name, status.st_size)
        self._path = os.path.abspath(path)
        self._version = _version(status)

    def __iter__(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            if _version(os.fstat(file.fileno())) != self._version:
                raise self._changed()
            yield from self._pieces(file)


class FileContent(Content):
    """An open file that can seek. It stays open."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        file.seek(0, os.SEEK_END)
        super().__init__(name, file.tell())
        file.seek(0)
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        return self._pieces(self._file)


def spooled(name: str, source: IO[bytes]) -> Content:
    """The content of a pipe or a socket, which can be read only once, from a temporary copy."""
    copy = tempfile.SpooledTemporaryFile(PIECE_SIZE)  # noqa: SIM115
    try:
        shutil.copyfileobj(source, copy)
    except BaseException:
        copy.close()
        raise
    content = FileContent(name, copy)
    weakref.finalize(content, copy.close)
    return content


def _version(status: os.stat_result) -> object:
    return status.st_ino, status.st_size, status.st_mtime_ns
