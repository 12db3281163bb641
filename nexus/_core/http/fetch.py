"""One call from start to end: the request, the chain, the envelope, the contract, the models."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from nexus._core.flow.callbacks import notify
from nexus._core.flow.steps import Flow, Response, Send
from nexus._core.http.call import Call
from nexus._core.http.chain import exchange
from nexus._core.http.config import Config
from nexus._core.http.observers import traced
from nexus._core.http.request import prepare
from nexus._core.http.response import parse_error, unwrap
from nexus._core.http.urls import normalize_path
from nexus._core.serde.decode import decoder
from nexus._core.unset import UNSET
from nexus.errors import NexusError

T = TypeVar("T")

_VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


def fetch(config: Config, call: Call[T]) -> Flow[T]:
    """Make a call, and return its typed result."""
    payload, _ = yield from fetch_json(config, call)
    result: T = decode(call.result, payload)
    return result


def fetch_json(config: Config, call: Call[Any]) -> Flow[tuple[Any, Any]]:
    """Make a call, and return its payload and its envelope's `meta`, as they were sent."""
    if call.token_source is not None:
        return (yield from call.token_source.perform(fetch_json, call.replace(token_source=None)))
    request = yield from prepare(config, call)
    return (yield from traced(config, request, _get_payload(config, call, request)))


def open_stream(config: Config, call: Call[Any]) -> Flow[Response]:
    """Make a call that streams, and return its response with the body unread."""
    request = yield from prepare(config, call, stream=True)
    return (yield from traced(config, request, _get_stream(config, call, request)))


def decode(result: Any, payload: object) -> Any:
    """`payload` as the type `result`. If that is `None`, the payload is discarded."""
    try:
        return None if result is None else decoder(result)(payload)
    except RecursionError:
        raise NexusError("The response is nested too deeply to be read.") from None


def untyped_call(
    method: str, path: str, query: Mapping[str, object] | None, body: object
) -> Call[Any]:
    """The call for a route that the caller spells out."""
    verb = method.strip().upper()
    if verb not in _VERBS:
        raise ValueError(f"method must be one of {', '.join(_VERBS)}, not {method!r}")
    if query is not None and not isinstance(query, Mapping):
        raise TypeError(f"query must be a dict, not {type(query).__name__}")
    return Call(verb, normalize_path(path), query=query, body=UNSET if body is None else body)


def _get_payload(config: Config, call: Call[Any], request: Send) -> Flow[tuple[Any, Any]]:
    response = yield from exchange(config, request)
    if call.text:
        _check_contract(config, call, request, reason="the response is a text document")
        return response.body.decode("utf-8-sig", "replace"), None
    if not response.body or response.body.isspace():
        reason = f"the response ({response.status}) has no body"
        _check_contract(config, call, request, reason=reason)
        return None, None
    payload, meta = unwrap(request, response)
    _check_contract(config, call, request, payload=payload)
    return payload, meta


def _get_stream(config: Config, call: Call[Any], request: Send) -> Flow[Response]:
    response = yield from exchange(config, request)
    if response.open_body is None:
        if response.body.lstrip().startswith(b"{"):
            unwrap(request, response)  # raises with the server's own code, if there is one
        raise parse_error(request, response, "is not an event stream")
    _check_contract(config, call, request, reason="the response is a stream")
    return response


def _check_contract(
    config: Config, call: Call[Any], request: Send, *, payload: object = None, reason: str = ""
) -> None:
    """Tell `on_response_contract` how the payload compares, or the `reason` why it cannot."""
    if config.on_response_contract is None:
        return
    from nexus.contract._check import check, unchecked  # only a client that reports pays for it

    about = config.response_contract, call.method, request.path
    route = call.route if call.path else None  # an id can look like another route's segment
    if reason:
        notify(config.on_response_contract, unchecked(*about, reason, route=route))
    else:
        notify(config.on_response_contract, check(*about, payload, route=route))
