"""Builds the request for a `Call`. A request carries exactly one credential."""

from __future__ import annotations

from functools import partial
from typing import Any

from nexus._core.flow.steps import Flow, Offload, Send
from nexus._core.http.call import DEFAULT_REQUEST_TIMEOUT, LONG_RUNNING_TIMEOUT, Call
from nexus._core.http.config import Config
from nexus._core.http.credentials import API_KEY_HEADER, TOKEN_HEADER, header_value
from nexus._core.http.urls import API_PREFIX, fill_route, query_string
from nexus._core.serde.jsontext import dumps
from nexus._core.unset import UNSET
from nexus.errors import NexusError

# DELETE is left out: the second one is a 404 that hides a success, or it deletes another item.
_REPEATABLE_VERBS = frozenset({"GET", "HEAD", "OPTIONS", "PUT"})


def prepare(config: Config, call: Call[Any], *, stream: bool = False) -> Flow[Send]:
    """Build the request. All bad input is refused here, before anything is sent."""
    path = fill_route(call.route, call.path) if call.path else call.route
    accept = "text/event-stream" if stream else "*/*" if call.text else "application/json"
    own_timeout = call.timeout if call.form is None else max(call.timeout, LONG_RUNNING_TIMEOUT)
    # Error trackers record local variables, so the headers live only in `request`: it has no repr.
    request = Send(
        method=call.method,
        route=call.route,
        path=path,
        url=config.base_url + API_PREFIX + path + (query_string(call.query) if call.query else ""),
        headers={**config.headers, "accept": accept, **(call.headers or {})},
        body=None,
        timeout=config.timeout or own_timeout,
        stream=stream,
        repeatable=call.method in _REPEATABLE_VERBS if call.repeatable is None else call.repeatable,
        long_running=own_timeout > DEFAULT_REQUEST_TIMEOUT,
    )
    if call.token is not UNSET:
        request.headers[TOKEN_HEADER] = header_value("token", call.token)
    elif config.api_key is not None:
        request.headers[API_KEY_HEADER] = config.api_key
    else:
        raise NexusError(
            f"{call.method} {path} needs the API key, and a chat client holds none. "
            "Make this call with a full client, on your server."
        )

    if call.form is not None:
        from nexus._core.http.uploads.multipart import encode_form  # most programs never upload

        form_headers, request.body = yield Offload(partial(encode_form, call.form))
        request.headers |= form_headers
    elif call.body is not UNSET:
        request.headers["content-type"] = "application/json"
        request.body = dumps(call.body).encode()
    return request
