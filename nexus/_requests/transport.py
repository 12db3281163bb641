"""HTTP through requests. Each step is one attempt.

A network failure is returned as a `NexusError`, and never raised. So whatever is raised came from
the user's code, even if it is a `NexusError` from a call inside a hook.
"""

from __future__ import annotations

import http.client
import importlib.util
import io
import ssl
import time
import weakref
from typing import Any

import requests
import urllib3
from requests.structures import CaseInsensitiveDict

from nexus._core.flow.steps import Read, Response, Send
from nexus._core.http import body, failures
from nexus._core.http.config import Config
from nexus._core.process import PerProcess
from nexus._requests.adapter import NetworkAdapter, PooledAdapter
from nexus._requests.caller_session import (
    StaleConnections,
    add_session_defaults,
    may_have_cut_headers,
    session_settings,
)
from nexus._requests.connections import are_intercepted
from nexus._requests.network import Network
from nexus._requests.reader import BodyReader, current_deadline, keep_body_unread, unread_response
from nexus.errors import NexusError

# The exceptions of requests are `OSError`s.
_SEND_FAILURES = (*failures.COMMON, http.client.HTTPException, urllib3.exceptions.HTTPError)
_READ_FAILURES = (*_SEND_FAILURES, ValueError)  # for a response that another thread has closed
# urllib3's `SSLError` and `ProxyError` are not among these, as it also raises them after sending.
_CONNECT_FAILURES = (urllib3.exceptions.NewConnectionError, ssl.SSLCertVerificationError)


class Transport:
    """A pool of connections to one origin, for any number of threads."""

    def __init__(self, config: Config, session: object) -> None:
        if session is not None and not isinstance(session, requests.Session):
            raise TypeError(f"session must be a requests.Session, not {type(session).__name__}")
        self._caller_session = session
        if session is None:
            has_socks = importlib.util.find_spec("socks") is not None
            network = self._network = Network(config.base_url, allows_socks=has_socks)
            self._settings = _own_settings(self._network)
            idle_limit = 2 * config.max_connections  # for quick calls and for slow ones
            self._new_session = lambda: PooledAdapter(network, idle_limit).new_session()
            self._own = PerProcess(self._new_session)
        else:
            # Once, here: `Session.request` would scan the environment on each call.
            self._settings = session_settings(session, config.base_url)
            self._stale = StaleConnections()

    def send(self, step: Send) -> Response | NexusError:
        deadline = time.monotonic() + step.timeout
        outer = current_deadline.set(deadline)  # a hook may make a call inside this one
        try:
            return self._receive(step, self._open(step))
        except _SEND_FAILURES as error:
            failure = error
        finally:
            current_deadline.reset(outer)
        # By the clock too, because requests reports some timeouts as lost connections.
        is_late = time.monotonic() >= deadline or isinstance(failure, requests.ReadTimeout)
        return failures.error_for(step, failure, is_late=is_late, unsent=_CONNECT_FAILURES)

    def read(self, step: Read) -> bytes | NexusError:
        assert isinstance(step.body, BodyReader)
        try:
            return step.body.read(step.timeout)
        except _READ_FAILURES as error:
            failure = error
        is_late = isinstance(failure, TimeoutError | urllib3.exceptions.ReadTimeoutError)
        return failures.error_for(step, failure, is_late=is_late)

    def close(self) -> None:
        if self._caller_session is None:
            closing, self._own = self._own, PerProcess(self._new_session)
            closing.get().close()

    def _session_for(self, step: Send) -> tuple[requests.Session, dict[str, Any]]:
        """The session to send `step` through, and its proxy and certificate settings."""
        if (session := self._caller_session) is not None:
            return session, session_settings(session, step.url) if step.external else self._settings
        network = self._network.to(step.url) if step.external else self._network
        if are_intercepted():
            return NetworkAdapter(network).new_session(), _own_settings(network)
        if step.external:
            return PooledAdapter(network, idle_limit=0).new_session(), _own_settings(network)
        return self._own.get(), self._settings

    def _open(self, step: Send) -> urllib3.HTTPResponse:
        request = requests.PreparedRequest()
        request.method, request.url, request.body = step.method, step.url, step.body
        request.headers = CaseInsensitiveDict(step.headers)
        request.prepare_content_length(request.body)
        session, settings = self._session_for(step)
        if self._caller_session is not None:
            if not step.external:
                add_session_defaults(request, session)
            self._stale.close()
        request.hooks["response"].append(keep_body_unread)
        response = session.send(
            request, stream=True, timeout=step.timeout, allow_redirects=False, **settings
        )
        raw = unread_response(response)
        if self._caller_session is not None:
            self._stale.note(raw)
        return raw

    def _receive(self, step: Send, raw: urllib3.HTTPResponse) -> Response:
        reader = BodyReader(raw)
        if body.stays_open(step, raw.status, raw.headers):
            # For a stream that is dropped without `close`. At exit it would wait for its reader.
            weakref.finalize(reader, raw.close).atexit = False
            return Response(raw.status, raw.headers, open_body=reader)
        try:
            if raw.status < 200:  # back in the pool, its real response would go to the next request
                raise http.client.HTTPException(f"got {raw.status}, which is not a final response")
            buffer = io.BytesIO()
            while piece := reader.read():
                body.collect(buffer, piece)
            content = buffer.getvalue()
            if not content and self._caller_session and may_have_cut_headers(raw):
                raise http.client.HTTPException("the connection closed before any body")
            return Response(raw.status, raw.headers, content)
        finally:
            reader.close()


def _own_settings(network: Network) -> dict[str, Any]:
    return {"proxies": {"all": network.proxy} if network.proxy else {}}
