"""Sends a request through a session that the caller owns, and leaves that session unchanged."""

from __future__ import annotations

import math
import queue
import time
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import requests
import urllib3

from nexus._core.http.credentials import CREDENTIAL_HEADERS
from nexus._core.http.failures import UserCodeError
from nexus._requests.network import safe_idle_time
from nexus._requests.reader import keep_body_unread


class StaleConnections:
    """Closes the session's idle connections before the server does, as our own pool would."""

    def __init__(self) -> None:
        self._idle: queue.Queue[Any] | None = None
        self._retires_at: weakref.WeakKeyDictionary[Any, float] = weakref.WeakKeyDictionary()

    def note(self, raw: urllib3.HTTPResponse) -> None:
        """Record how long the connection of this unread response may be idle afterwards."""
        if (header := raw.headers.get("keep-alive")) is None or raw.connection is None:
            return
        # `_pool` is private in urllib3. Only the pool can tell which connections nobody is using.
        if isinstance(idle := getattr(raw._pool, "pool", None), queue.Queue):
            self._idle = idle
            self._retires_at[raw.connection] = time.monotonic() + safe_idle_time(header)

    def close(self) -> None:
        """Close those that are due. They stay in the pool, and connect again when next used."""
        if (idle := self._idle) is None:
            return
        with idle.mutex:
            for connection in filter(None, idle.queue):
                if self._retires_at.get(connection, math.inf) <= time.monotonic():
                    del self._retires_at[connection]
                    connection.close()


def session_settings(session: requests.Session, url: str) -> dict[str, Any]:
    """The proxy and certificate settings that `Session.request` would use for `url`."""
    merged = session.merge_environment_settings(url, {}, None, session.verify, None)
    return {key: value for key, value in merged.items() if key != "stream"}


def add_session_defaults(request: requests.PreparedRequest, session: requests.Session) -> None:
    """Give `request` the session's headers, cookies, auth and hooks, but no Nexus credential."""
    ours = request.headers
    theirs = {name: value for name, value in session.headers.items() if value is not None}
    request.prepare_headers(theirs)
    request.headers.update(ours)
    request.prepare_cookies(session.cookies)
    try:
        request.prepare_auth(session.auth)
    except Exception as error:
        raise UserCodeError(error) from None
    request.prepare_hooks(session.hooks)
    hooks = [partial(_run_hook, hook) for hook in request.hooks["response"]]
    request.hooks["response"] = [keep_body_unread, *hooks]  # ours first, as theirs may read
    for name in CREDENTIAL_HEADERS:
        request.headers.pop(name, None)
        if name in ours:
            request.headers[name] = ours[name]


def _run_hook(hook: Callable[..., Any], response: requests.Response, **options: Any) -> Any:
    try:
        return hook(response, **options)
    except Exception as error:
        if isinstance(error, requests.HTTPError) and error.response is response:
            return None  # from `raise_for_status`: the caller gets our error for that status
        is_cut_body = isinstance(error, requests.RequestException) and response.raw.closed
        if is_cut_body and response._content is False:  # it failed while the hook was reading it
            raise
        response.close()
        raise UserCodeError(error) from None


def may_have_cut_headers(raw: Any) -> bool:
    """Whether the headers lack what whole ones would have: a way to tell where the body ends.

    The caller's connections, unlike ours, do not say whether the headers were read to their end.
    """
    says_close = raw.version < 11 or "close" in raw.headers.get("connection", "").lower()
    return raw.length_remaining is None and not raw.chunked and not says_close
