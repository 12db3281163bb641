"""What an adapter hands to the relay, and what it gets back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, Protocol

import attrs

from nexus._stream import EventStream

NOT_CACHED: Final = {"Cache-Control": "no-store"}


class Session(Protocol):
    """The framework's session. It may be a cookie that the visitor can read."""

    def get(self, key: str, /) -> Any: ...

    def __setitem__(self, key: str, value: Any, /) -> None: ...


@attrs.frozen
class Visit:
    """One request from a browser.

    Attributes:
        host: The host, with any port, that the browser addressed.
        header: Gives a request header, if it was sent.
        read: Gives the body, but no more than so many bytes of it.
        user: Gives what the app's `user` function says of this request.
    """

    host: str
    header: Callable[[str], str | None]
    read: Callable[[int], bytes]
    user: Callable[[], object]
    session: Session


@attrs.frozen
class Reply:
    """A response. A streamed body holds a connection, so the adapter sees that it is closed."""

    status: int
    headers: Mapping[str, str]
    body: bytes | EventStream[bytes] = b""


class Refusal(Exception):
    """Ends a request. `ai` shows the text to the visitor, so it is short and plain."""

    def __init__(self, status: int, text: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(text)
        plain = {"Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff"}
        self.reply = Reply(
            status, {**plain, **NOT_CACHED, **(headers or {})}, text.encode(errors="replace")
        )
