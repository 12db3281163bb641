"""The request that an adapter passes to the routes, and the response that it gets back."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from typing import Any, Final

import attrs

from nexus._core.serde.jsontext import dumps
from nexus.web._stream.broadcast import Stream

# The URL parameters for ids. Their names must differ from those in an app's prefix.
CHAT_PARAMETER: Final = "nexus_chat"
MESSAGE_PARAMETER: Final = "nexus_message"

_NOT_CACHED: Final = {"Cache-Control": "no-store"}

# No header is copied from Nexus, because a WSGI server refuses hop-by-hop headers. The last three
# keep caches, proxies and compressing middleware from holding the answer back.
_STREAM_HEADERS: Final = {
    "Content-Type": "text/event-stream",
    "x-vercel-ai-ui-message-stream": "v1",
    "Cache-Control": "no-cache, no-transform",
    "X-Accel-Buffering": "no",
    "Content-Encoding": "identity",
}


@attrs.frozen(repr=False)
class WebRequest:
    """One request from a browser, in the same form for every framework.

    Attributes:
        native: The framework's own request, which the app's functions get.
        host: The host, with any port, that the browser addressed.
        path: The path that the browser addressed.
        is_secure: Whether the framework knows that the request came over HTTPS.
        parameters: The URL's parameters: those of the app's prefix, and our own.
        header: Returns a header, if it was sent. `cookie` and `query` are alike.
        session: Returns an entry of the session, if the framework has sessions.
        copy_body: Passes the body, piece by piece, to the function that it is given.
        with_body: Returns the framework's request with this body, as if nobody had read it yet.
    """

    native: Any
    host: str
    path: str
    is_secure: bool
    parameters: Mapping[str, object]
    header: Callable[[str], str | None]
    cookie: Callable[[str], str | None]
    query: Callable[[str], str | None]
    session: Callable[[str], Any] | None
    copy_body: Callable[[Callable[[bytes], None]], object]
    with_body: Callable[[bytes], object]

    @property
    def prefix_parameters(self) -> dict[str, object]:
        ours = CHAT_PARAMETER, MESSAGE_PARAMETER
        return {name: value for name, value in self.parameters.items() if name not in ours}


@attrs.frozen
class WebResponse:
    """A response, with either its whole body or a turn to stream."""

    status: int
    headers: Mapping[str, str]
    body: bytes | Stream = b""


NO_CONTENT: Final = WebResponse(204, _NOT_CACHED)


def json_response(value: object) -> WebResponse:
    headers = {"Content-Type": "application/json", **_NOT_CACHED}
    return WebResponse(200, headers, dumps(value).encode())


def revalidated(response: WebResponse, request: WebRequest) -> WebResponse:
    """`response` with an `ETag`, or a 304 if the browser has the same body already."""
    assert isinstance(response.body, bytes)
    tag = f'"{hashlib.sha256(response.body).hexdigest()[:32]}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache"}
    # A list of tags, each of which a compressing proxy may have marked as weak.
    if tag in (request.header("If-None-Match") or ""):
        return WebResponse(304, headers)
    return attrs.evolve(response, headers={**response.headers, **headers})


def stream_response(body: bytes | Stream, chat_id: str | None) -> WebResponse:
    named = {"X-Nexus-Chat-Id": chat_id} if chat_id else {}
    return WebResponse(200, {**_STREAM_HEADERS, **named}, body)


def refusal_response(refusal: Refusal) -> WebResponse:
    plain = {"Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff"}
    headers = {**plain, **_NOT_CACHED, **refusal.headers}
    return WebResponse(refusal.status, headers, refusal.text.encode(errors="replace"))


class Refusal(Exception):
    """Raise this in `user` or `before_turn` to refuse a request. No turn starts.

    Args:
        status: The HTTP status, from 400 to 599.
        text: One plain sentence. `useChat` shows it to the visitor as `error.message`.
        headers: More response headers, such as `Retry-After`.
    """

    def __init__(self, status: int, text: str, headers: Mapping[str, str] | None = None) -> None:
        if not isinstance(status, int) or not 400 <= status <= 599:
            raise ValueError(f"A refusal's status must be from 400 to 599, not {status!r}")
        super().__init__(status, text)
        self.status = int(status)
        self.text = str(text)  # Django's lazy translations are not strings until now
        self.headers = {name: str(value) for name, value in (headers or {}).items()}

    def __str__(self) -> str:
        return self.text
