"""The warning for a route that the server marks with `Deprecation` (RFC 9745) or `Sunset`."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from nexus._core.flow.steps import Response, Send
from nexus._core.http.credentials import redact
from nexus._core.http.traffic import Traffic
from nexus._core.log import logger

_LINK = r'(?i)<([^>]*)>[^<]*\brel="?[^";,]*\b(?:deprecation|sunset|successor-version)\b'


def warn_once(traffic: Traffic, request: Send, response: Response) -> None:
    """Log that the route is deprecated, unless this client has done so."""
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
