"""HTTP through requests. One step is one try, and no exception of the library gets out."""

from __future__ import annotations

import contextlib
import http.client
import io
import os
import time
import zlib
from typing import Any

import requests
import urllib3
from requests.structures import CaseInsensitiveDict

from nexus._core.flow.steps import Read, Response, Send
from nexus._core.http import body, failures
from nexus._core.http.credentials import CREDENTIAL_HEADERS
from nexus._requests.deadline import DeadlineAdapter, bound, time_left
from nexus._requests.environment import Network
from nexus._requests.reader import Connection, stdlib_response

# The errors of requests are `OSError`s; `ValueError` is for a read on a closed response.
_FAILURES = (
    OSError,
    ValueError,
    http.client.HTTPException,
    urllib3.exceptions.HTTPError,
    zlib.error,
)


class Transport:
    """A pool of connections to one origin, for any number of threads."""

    def __init__(self, base_url: str, session: requests.Session | None) -> None:
        self._lent = session
        if session is None:
            network = Network.from_environment(base_url)
            proxies = {"all": network.proxy} if network.proxy else {}
            self._settings: dict[str, Any] = {"proxies": proxies, "verify": network.ca_bundle}
            self._own = os.getpid(), _new_session()
        elif isinstance(session, requests.Session):
            # Once, here: `Session.request` would scan the environment on each call.
            merged = session.merge_environment_settings(base_url, {}, None, session.verify, None)
            self._settings = {key: value for key, value in merged.items() if key != "stream"}
        else:
            raise TypeError(f"session must be a requests.Session, not {type(session).__name__}")

    def send(self, step: Send) -> Response:
        deadline = time.monotonic() + step.timeout

        def until_deadline() -> float:
            if (seconds := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            return seconds

        time_left.set(until_deadline)
        try:
            raw = self._open(step)
            connection = Connection(raw)
            if body.stays_open(step, raw.status, raw.headers):
                return Response(raw.status, raw.headers, connection=connection)
            with contextlib.closing(connection):
                if raw.status < 200:  # left in the pool, it would answer the next request
                    raise http.client.HTTPException(f"got {raw.status}, which is no final answer")
                buffer = body.BodyBuffer()
                while piece := connection.read():
                    buffer.add(piece)
                if not (whole := buffer.whole()) and self._lent and _may_be_half_a_head(raw):
                    raise http.client.HTTPException("the connection closed before any body")
                return Response(raw.status, raw.headers, whole)
        except _FAILURES as error:
            # By the clock too, since requests reports some timeouts as lost connections.
            if time.monotonic() >= deadline or isinstance(error, requests.ReadTimeout):
                raise failures.timeout_error(step) from None
            raise failures.connection_error(step, _reason(error)) from None

    def read(self, step: Read) -> bytes:
        assert isinstance(step.connection, Connection)
        time_left.set(lambda: step.timeout)
        try:
            return step.connection.read()
        except (TimeoutError, urllib3.exceptions.ReadTimeoutError):
            raise failures.timeout_error(step) from None
        except _FAILURES as error:
            raise failures.connection_error(step, error) from None

    def close(self) -> None:
        if self._lent is None:
            self._own[1].close()

    def _open(self, step: Send) -> urllib3.HTTPResponse:
        request = requests.PreparedRequest()
        request.method, request.url, request.body = step.method, step.url, step.body
        request.headers = CaseInsensitiveDict(step.headers)
        if self._lent is None:
            if self._own[0] != os.getpid():  # after a fork, the pooled sockets are the parent's
                self._own = os.getpid(), _new_session()
            session = self._own[1]
        else:
            session = self._lent
            _add_defaults(request, session)
        request.prepare_content_length(step.body)
        request.hooks["response"].append(_defuse)
        try:
            response = session.send(
                request, stream=True, timeout=step.timeout, allow_redirects=False, **self._settings
            )
        except requests.HTTPError as error:  # from a hook of the caller's: `raise_for_status`
            if error.response is None:
                raise
            response = error.response
        return _unread(response)


def _reason(error: Exception) -> Exception:
    """`error` without its wrapping of "Max retries exceeded", which is untrue of a single try."""
    match error.args:
        case [urllib3.exceptions.MaxRetryError(reason=Exception() as reason)]:
            return reason
    return error


def _new_session() -> requests.Session:
    session, adapter = requests.Session(), DeadlineAdapter()
    session.trust_env = False
    session.mount("http://", adapter)
    session.mount("https://", adapter)
    return session


def _add_defaults(request: requests.PreparedRequest, session: requests.Session) -> None:
    """Give `request` the headers, cookies, auth and hooks of the caller's session."""
    ours = request.headers
    theirs = {name: value for name, value in session.headers.items() if value is not None}
    request.prepare_headers(theirs)
    request.headers.update(ours)
    request.prepare_cookies(session.cookies)
    request.hooks["response"].append(_defuse)  # also before their hooks, which may read or raise
    request.prepare_auth(session.auth)
    request.prepare_hooks(session.hooks)
    for name in CREDENTIAL_HEADERS:
        request.headers.pop(name, None)
        if name in ours:
            request.headers[name] = ours[name]


def _defuse(response: requests.Response, **_: object) -> None:
    """Keep `Session.send` from storing cookies, and from reading a redirect's body unbounded."""
    response.headers.pop("location", None)
    if (original := stdlib_response(response.raw)) is not None:
        del original.msg["set-cookie"]
        bound(original)


def _unread(response: requests.Response) -> urllib3.HTTPResponse:
    """The answer with all of its body to come, though a hook or a cache may have read that."""
    raw: urllib3.HTTPResponse = response.raw
    if response._content is False:
        return raw
    headers = urllib3.HTTPHeaderDict(raw.headers)
    headers.discard("content-encoding")
    headers.discard("transfer-encoding")
    headers["content-length"] = str(len(response.content))
    body = io.BytesIO(response.content)
    return urllib3.HTTPResponse(body, headers, raw.status, preload_content=False)


def _may_be_half_a_head(raw: urllib3.HTTPResponse) -> bool:
    """Whether the head lacks what a whole one would have: a way to tell where its body ends.

    The caller's connections, unlike ours, do not say whether a head was read to its end.
    """
    says_close = raw.version < 11 or "close" in raw.headers.get("connection", "").lower()
    return raw.length_remaining is None and not raw.chunked and not says_close
