"""What an endpoint method asks for, before any client's configuration is applied."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import IO, Any, Final, Generic, Protocol, TypeAlias, TypeVar

from nexus._core.flow.steps import Flow
from nexus._core.record import record
from nexus._core.unset import UNSET, Unset

T = TypeVar("T")

DEFAULT_REQUEST_TIMEOUT: Final = 30.0
"""The deadline of an ordinary call, in seconds."""

LONG_RUNNING_TIMEOUT: Final = 600.0
"""The deadline of a call that runs a model, waits on a third party, uploads or exports."""


class UploadedFile(Protocol):
    """A file that a web framework received: Django's, Werkzeug's or Starlette's object for it."""

    @property
    def read(self) -> Callable[..., object]: ...


FileInput: TypeAlias = str | os.PathLike[str] | bytes | IO[bytes] | UploadedFile
"""A file to upload: its path, its content, an open binary file, or a web framework's upload."""


@record
class Upload:
    """A file part of a form. It is named `name`, else after its path, else `fallback_name`.

    With no `fallback_name`, a file that has no name is refused.
    """

    file: FileInput | tuple[str, FileInput]
    name: str | Unset | None = None
    fallback_name: str | None = "file"


class TokenSource(Protocol):
    """Holds a chat token."""

    def perform(self, flow: Callable[[Any, Call[Any]], Flow[T]], call: Call[Any]) -> Flow[T]:
        """Run `flow` on `call`, with the token."""


@record
class Call(Generic[T]):
    """One call of one route, which returns a `T`.

    Attributes:
        method: The HTTP verb.
        route: The path below the API's prefix, with a `{placeholder}` for each path parameter.
        path: Each path parameter by its Python name, in the route's order.
        query: Query values by wire name. `UNSET` and `None` are left out; a list repeats its key.
        body: The JSON body with wire names, or `UNSET` for none.
        form: Multipart values by wire name. `UNSET` and `None` are left out, a list of uploads
            repeats its name, and a mapping is sent as JSON text.
        token: The chat token that is sent in place of the API key.
        token_source: What supplies that token when the call is made, and renews it if need be.
        headers: Headers of this call alone.
        result: The type to decode the payload as. `None` discards the payload.
        text: Whether the response is a text document, with no envelope.
        timeout: The operation's own deadline, in seconds.
        repeatable: Whether it is safe to send again when the server may already have acted on it.
            `None` leaves that to the verb: GET and PUT are repeatable.
    """

    method: str
    route: str
    path: Mapping[str, object] | None = None
    query: Mapping[str, object] | None = None
    body: object = UNSET
    form: Mapping[str, object] | None = None
    token: str | Unset = UNSET
    headers: Mapping[str, str] | None = None
    result: Any = Any
    text: bool = False
    timeout: float = DEFAULT_REQUEST_TIMEOUT
    repeatable: bool | None = None
    token_source: TokenSource | None = None

    def replace(self, **changes: Any) -> Call[T]:
        """A copy with other values for some fields."""
        return Call(**vars(self) | changes)


def uploads_of(files: Iterable[FileInput | tuple[str, FileInput]]) -> list[Upload]:
    """The parts for several files. A single file is refused, as it would be iterated over."""
    if isinstance(files, Mapping):  # its keys would be read as paths
        raise TypeError("files takes (name, content) pairs, not a dict: pass its .items().")
    is_pair = isinstance(files, tuple) and len(files) == 2 and isinstance(files[1], bytes)
    if is_pair or isinstance(files, str | bytes | os.PathLike) or hasattr(files, "read"):
        raise TypeError("files takes a list of files: put it in [ ].")
    return [Upload(file) for file in files]
