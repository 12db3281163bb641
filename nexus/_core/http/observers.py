"""Reports each attempt to the log, to `on_response` and to the current span."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from nexus._core.flow.callbacks import notify
from nexus._core.flow.steps import Flow, Response, Send
from nexus._core.http.config import Config
from nexus._core.http.deprecation import warn_once
from nexus._core.http.response import safe_headers
from nexus._core.log import logger

T = TypeVar("T")


class ResponseInfo(NamedTuple):
    """What `on_response` is told about one HTTP response. It holds no credential, query or body.

    Attributes:
        method: The HTTP verb.
        route: The path with its placeholders, such as `/agents/{agentId}`: a label for metrics.
        path: The path below the API's prefix, such as `/agents/a1`.
        status: The HTTP status.
        headers: The response's headers. Look-ups ignore case.
        attempt: The number of this attempt at the call, from 1.
        elapsed: The seconds from sending to the last byte or, for a stream, to the headers.
    """

    method: str
    route: str
    path: str
    status: int
    headers: Mapping[str, str]
    attempt: int
    elapsed: float


def traced(config: Config, request: Send, flow: Flow[T]) -> Flow[T]:
    """`flow` inside the span of its call. OpenTelemetry is imported only if there is a tracer."""
    if config.tracer is None:
        return flow
    from nexus._core.http.tracing import in_call_span

    return in_call_span(config.tracer, request, flow)


def report_response(config: Config, request: Send, response: Response, elapsed: float) -> None:
    logger.debug("%s %s: %s in %.3f s", request.method, request.path, response.status, elapsed)
    if ("deprecation" in response.headers or "sunset" in response.headers) and not request.external:
        warn_once(config.traffic.get(), request, response)
    if config.tracer is not None:
        from nexus._core.http.tracing import note_response

        note_response(response)
    if config.on_response is not None:
        info = ResponseInfo(
            method=request.method,
            route=request.route,
            path=request.path,
            status=response.status,
            headers=safe_headers(request, response),
            attempt=response.attempts,
            elapsed=elapsed,
        )
        notify(config.on_response, info)
