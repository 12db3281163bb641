"""Sends a request through a session that the caller owns, and leaves that session unchanged."""

from __future__ import annotations

import aiohttp
from multidict import CIMultiDict

from nexus._core.flow.steps import Send
from nexus._core.http.credentials import CREDENTIAL_HEADERS
from nexus._core.http.failures import UserCodeError
from nexus_async._aiohttp.sessions import drop_stale_sockets

_FRAMING = ("host", "content-length")


class Middlewares:
    """Puts the session's middlewares between two of ours, for one request."""

    def __init__(self, step: Send, idle_limit: float) -> None:
        self._step = step
        self._idle_limit = idle_limit
        self._network_failure: BaseException | None = None
        self._response: aiohttp.ClientResponse | None = None

    def around(self, session: aiohttp.ClientSession) -> tuple[aiohttp.ClientMiddlewareType, ...]:
        # A request's middlewares replace the session's, which have no public name.
        theirs = () if self._step.external else session._middlewares  # they may add a credential
        return self._outer, *theirs, self._inner

    async def _outer(
        self, request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Mark an exception from the caller's middlewares, before aiohttp takes it for its own."""
        try:
            return await handler(request)
        except BaseException as error:
            cut_body = None if self._response is None else self._response.content.exception()
            if self._response is not None:
                self._response.close()
            if not isinstance(error, Exception):  # a cancellation, or the deadline
                raise
            if error is not self._network_failure and error is not cut_body:
                raise UserCodeError(error) from None
            if isinstance(error, aiohttp.ClientConnectorError | UnicodeEncodeError):
                raise
            # On seeing some of its own exceptions, aiohttp would send the request again.
            raise aiohttp.ClientConnectionError(str(error)) from error

    async def _inner(
        self, request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Send none of the session's Nexus credentials, and leave no cookie in it."""
        if self._step.external:
            framing = {name: request.headers[name] for name in _FRAMING if name in request.headers}
            request.headers.clear()
            request.headers.update(framing | self._step.headers)
        for name in CREDENTIAL_HEADERS:
            request.headers.popall(name, None)
            if name in self._step.headers:
                request.headers[name] = self._step.headers[name]
        if request.proxy is not None and request.proxy.scheme not in ("http", "https"):
            raise ValueError("The session's proxy must be an http:// or https:// URL, not SOCKS.")
        if request.proxy_headers:  # aiohttp copies the session's headers here, for the proxy
            request.proxy_headers = CIMultiDict(
                field
                for field in request.proxy_headers.items()
                if field[0].lower() not in CREDENTIAL_HEADERS
            )
        drop_stale_sockets(request.session, request.connection_key, self._idle_limit)
        try:
            self._response = await handler(request)
        except Exception as error:
            self._network_failure = error
            raise
        self._response._raw_cookie_headers = None  # private: what aiohttp stores cookies from
        return self._response
