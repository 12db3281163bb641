"""Reports each attempt to the log, to `on_response` and to the current span."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from typing import NamedTuple

from nexus._core.flow.callbacks import notify
from nexus._core.flow.steps import Response, Send
from nexus._core.http.config import Config
from nexus._core.http.credentials import redact
from nexus._core.http.response import safe_headers
from nexus._core.http.traffic import Traffic
from nexus._core.log import logger

_NO_SPAN = nullcontext()
_LINK = r'(?i)<([^>]*)>[^<]*\brel="?[^";,]*\b(?:deprecation|sunset|successor-version)\b'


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


def traced(config: Config, request: Send) -> AbstractContextManager[None]:
    """The span of a call. OpenTelemetry is imported only if there is a tracer."""
    if config.tracer is None:
        return _NO_SPAN
    from nexus._core.http.tracing import call_span

    return call_span(config.tracer, request)


def report_response(config: Config, request: Send, response: Response, elapsed: float) -> None:
    logger.debug("%s %s: %s in %.3f s", request.method, request.path, response.status, elapsed)
    if ("deprecation" in response.headers or "sunset" in response.headers) and not request.external:
        _warn_of_deprecation(config.traffic.get(), request, response)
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


def _warn_of_deprecation(traffic: Traffic, request: Send, response: Response) -> None:
    """Log a `Deprecation` (RFC 9745) or `Sunset` header, once for each route and client."""
    # The route of `client.request` has its ids filled in. They have digits, unlike a route's words.
    route = re.sub(r"(?<=/)(?!v\d+\b)[^/]*\d[^/]*", "{id}", request.route)
    route, ticket = f"{request.method} {route}", object()
    since, sunset = (response.headers.get(name, "").strip() for name in ("deprecation", "sunset"))
    if since.lower() == "false" and not sunset:
        return
    if traffic.deprecated_routes.setdefault(route, ticket) is not ticket:  # atomic, unlike `in`
        return

    if re.fullmatch(r"@\d{1,11}", since, re.ASCII):
        since = datetime.fromtimestamp(int(since[1:]), UTC).date().isoformat()
    text = f"{route} is deprecated" + (f" as of {since}." if re.search(r"\d{4}", since) else ".")
    if sunset:
        text += f" It may stop working on {sunset}."
    links = (value for name, value in response.headers.items() if name.lower() == "link")
    if urls := re.findall(_LINK, ", ".join(links)[:4096]):
        text += f" See {' and '.join(dict.fromkeys(urls))}"
    logger.warning("%s", redact(" ".join(text.split()), request.headers))
