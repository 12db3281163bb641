"""From a `Call` to the request that goes out, which carries exactly one credential."""

from __future__ import annotations

from functools import partial
from typing import Any

from nexus._core.flow.steps import Flow, Offload, Send
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.credentials import API_KEY_HEADER, TOKEN_HEADER, header_value
from nexus._core.http.multipart import encode_form
from nexus._core.http.urls import API_PREFIX, fill_route, query_string
from nexus._core.serde.jsontext import dumps
from nexus._core.unset import UNSET
from nexus.errors import NexusError


def prepare(config: Config, call: Call[Any], *, stream: bool = False) -> Flow[Send]:
    """Build the request. All bad input is refused here, before anything is sent."""
    path = fill_route(call.route, call.path) if call.path else call.route
    url = config.base_url + API_PREFIX + path + (query_string(call.query) if call.query else "")

    accept = "text/event-stream" if stream else "*/*" if call.text else "application/json"
    headers = {**config.headers, "accept": accept, **(call.headers or {})}
    request = Send(call.method, path, url, headers, None, config.timeout or call.timeout, stream)
    del headers  # error trackers record local variables, and a `Send` shows nothing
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
        encoded = yield Offload(partial(encode_form, call.form))
        request.headers["content-type"], request.body = encoded
    elif call.body is not UNSET:
        request.headers["content-type"] = "application/json"
        request.body = dumps(call.body).encode()
    return request
