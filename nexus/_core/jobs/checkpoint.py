"""The checkpoint of `chat.ask_many`: a write-ahead log, in JSON Lines.

The first line names the format and its version. Each later line is the whole state of one question,
and replaces the earlier lines about it. A question is logged with its chat before it is sent, so a
later run knows every chat that may hold an answer.
"""

from __future__ import annotations

import codecs
import contextlib
import json
import os
import sys
import threading
from collections.abc import Container
from pathlib import Path
from typing import IO, Any, Final, NamedTuple

from nexus.errors import NexusError

_FORMAT: Final = "nexus.ask_many"
_VERSION: Final = 1
_HEADER: Final = json.dumps({"format": _FORMAT, "version": _VERSION}).encode()
_LONGEST_HEADER: Final = 1000


class Key(NamedTuple):
    """Identifies a question. `repeat` counts how often the same text came before it."""

    deployment_id: str
    question: str
    repeat: int


class Entry(NamedTuple):
    """How far a question has got.

    Attributes:
        state: `sent` until its outcome is known, then `answered` or `failed`.
        at: When it reached that state, in Unix time.
        message: The JSON of the answer, once there is one.
    """

    state: str
    chat_id: str
    at: float
    seconds: float | None = None
    message: dict[str, Any] | None = None


class Checkpoint:
    """An open checkpoint, locked until it is closed or its process ends. Any thread may write."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).expanduser()
        self._file = self._path.open("a+b")
        self._writing = threading.Lock()
        try:
            _set_lock(self._file, locked=True)
        except OSError as error:
            self._file.close()
            if not isinstance(error, BlockingIOError | PermissionError):
                raise
            raise NexusError(f"The checkpoint {self._path} is in use by another run.") from None

    def load(self, wanted: Container[Key]) -> dict[Key, Entry]:
        """The state of each question in `wanted`. Call this once, before any `write`."""
        file, entries = self._file, {}
        file.seek(0)
        if not self._read_header():
            file.truncate(0)
            self._append(_HEADER + b"\n", durable=True)
            return {}
        torn: tuple[int, int] | None = None  # a line's number, and where it starts
        for number, line in enumerate(file, start=2):
            if line.isspace():
                continue
            if torn is not None:
                raise ValueError(f"Line {torn[0]} of the checkpoint {self._path} is damaged.")
            if (parsed := _parse(line)) is None:
                torn = number, file.tell() - len(line)
            elif parsed[0] in wanted:
                entries[parsed[0]] = parsed[1]
        if torn is not None:
            file.truncate(torn[1])
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            self._append(b"\n", durable=False)
        return entries

    def write(self, key: Key, entry: Entry) -> None:
        """Only `sent` has to survive a power cut: what follows it can be collected again."""
        line = json.dumps({**key._asdict(), **entry._asdict()}).encode() + b"\n"
        self._append(line, durable=entry.state == "sent")

    def close(self) -> None:
        with self._writing, self._file:
            _set_lock(self._file, locked=False)  # closing would leave it to a forked child

    def _read_header(self) -> bool:
        """Whether the file has a whole header. Raise if it has anything but a part of one."""
        line = self._file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8).strip()
        header = None
        with contextlib.suppress(ValueError, RecursionError):
            header = json.loads(line)
        if isinstance(header, dict) and header.get("format") == _FORMAT:
            if header.get("version") == _VERSION:
                return True
            raise ValueError(
                f"The checkpoint {self._path} has version {header.get('version')!r}, "
                f"and this release reads version {_VERSION}. Upgrade agent-nexus-sdk."
            )
        if _HEADER.startswith(line) and all(rest.isspace() for rest in self._file):
            return False
        raise ValueError(f"{self._path} is not a checkpoint of ask_many. Name a new file.")

    def _append(self, data: bytes, *, durable: bool) -> None:
        with self._writing:
            self._file.write(data)
            self._file.flush()
        if durable:
            os.fsync(self._file.fileno())


def _parse(line: bytes) -> tuple[Key, Entry] | None:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match fields:
        case {
            "deployment_id": str(),
            "question": str(),
            "repeat": int(),
            "state": "sent" | "answered" | "failed" as state,
            "chat_id": str(),
            "at": int() | float(),
            "seconds": int() | float() | None,
            "message": dict() | None as message,
        } if message or state != "answered":
            key = Key(*(fields[name] for name in Key._fields))
            return key, Entry(*(fields[name] for name in Entry._fields))
    return None


def _set_lock(file: IO[bytes], *, locked: bool) -> None:
    if sys.platform == "win32":
        import msvcrt

        file.seek(0)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK if locked else msvcrt.LK_UNLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN)
