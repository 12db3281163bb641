"""Errors that say which file or step they are about. Every one is a `NexusError`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from nexus.errors import NexusError


class GitOpsError(NexusError):
    """The folder cannot be used as it is, or its prompt could not be judged.

    The message names the cause, and the file if one is at fault.
    """


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn an operating system's error about `path` into a `GitOpsError`."""
    try:
        yield
    except OSError as error:
        raise GitOpsError(f"Cannot read {path}: {error.strerror or error}.") from error


@contextlib.contextmanager
def trying_to(action: str) -> Iterator[None]:
    """Put `action` in the message of a client's error, which keeps its class and attributes."""
    try:
        yield
    except NexusError as error:
        error.args = (f"Could not {action}: {error}",)
        raise
