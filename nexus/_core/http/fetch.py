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
from nexus._core.http.retry import RetryBudget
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
    payload, meta, reason = None, None, ""
    with traced(config, request):
        response = yield from exchange(config, request)
        if call.text:
            payload = response.body.decode("utf-8-sig", "replace")
            reason = "the response is a text document"
        elif not response.body or response.body.isspace():
            reason = f"the response ({response.status}) has no body"
        else:
            payload, meta = unwrap(request, response)
        _check_contract(config, call, request, payload, reason)
    return payload, meta


def open_stream(
    config: Config, call: Call[Any], budget: RetryBudget | None = None
) -> Flow[Response]:
    """Make a call that streams, and return its response with the body unread."""
    request = yield from prepare(config, call, stream=True)
    with traced(config, request):
        response = yield from exchange(config, request, budget)
        if response.open_body is None:
            if response.body.lstrip().startswith(b"{"):
                unwrap(request, response)  # raises with the server's own code, if there is one
            raise parse_error(request, response, "is not an event stream")
        if budget is None:  # a resume request has one, and is a part of an earlier call
            _check_contract(config, call, request, None, "the response is a stream")
    return response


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


def _check_contract(
    config: Config, call: Call[Any], request: Send, payload: object, reason: str
) -> None:
    """Tell `on_response_contract` how the payload compares, or the `reason` why it cannot."""
    if config.on_response_contract is not None:
        from nexus.contract._check import check  # only a client that reports pays for it

        route = call.route if call.path else None  # an id can look like another route's segment
        report = check(config.response_contract, call.method, request.path, payload, route, reason)
        notify(config.on_response_contract, report)
