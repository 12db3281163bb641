"""Turns a response into its payload, or into the error that it stands for."""

from __future__ import annotations

import codecs
import email.utils
import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from nexus import errors
from nexus._core.flow.steps import Response, Send
from nexus._core.http.credentials import redact
from nexus._core.serde.jsontext import loads
from nexus._headers import Headers

_ERROR_CLASSES = {
    400: errors.NexusValidationError,
    401: errors.NexusAuthenticationError,
    403: errors.NexusPermissionError,
    404: errors.NexusNotFoundError,
    409: errors.NexusConflictError,
    422: errors.NexusValidationError,
    429: errors.NexusRateLimitError,
    **dict.fromkeys(range(500, 600), errors.NexusServerError),
}
_SECONDS = r"\d{1,300}(\.\d+)?"
_EXCERPT = 200


def unwrap(request: Send, response: Response) -> tuple[Any, Any]:
    """The payload of a 2xx response with a body, and its envelope's `meta`."""
    try:
        document = loads(response.body.removeprefix(codecs.BOM_UTF8).decode())
    except (ValueError, RecursionError) as error:
        problem = "is nested too deeply" if isinstance(error, RecursionError) else "is not JSON"
    else:
        if isinstance(document, dict):
            if document.get("success") is False:
                raise api_error(request, response)
            if document.get("success") is True and "data" in document:
                return document["data"], document.get("meta")
        return document, None
    raise parse_error(request, response, problem)


def parse_error(request: Send, response: Response, problem: str) -> errors.NexusApiError:
    """The error for a 2xx response that is not what the route gives, such as a login page."""
    excerpt = _excerpt(_text(request, response))
    message = f"The response to {request.method} {request.path} {problem}{excerpt}"
    return errors.NexusApiError(
        message,
        code="PARSE_ERROR",
        status=response.status,
        attempts=response.attempts,
        headers=safe_headers(request, response),
    )


def api_error(request: Send, response: Response) -> errors.NexusApiError:
    """The error for a failed response, whatever its body holds."""
    text = _text(request, response)
    code, message, details = _explanation(request, text)
    if not message:
        redirect = ", a redirect, which is never followed" if response.status // 100 == 3 else ""
        message = f"{request.method} {request.path} got {response.status}{redirect}{_excerpt(text)}"
    return _ERROR_CLASSES.get(response.status, errors.NexusApiError)(
        message,
        code=code if code and isinstance(code, str) else f"HTTP_{response.status}",
        status=response.status,
        details=details,
        attempts=response.attempts,
        retry_after=_retry_after(response.headers.get("retry-after", "").strip()),
        headers=safe_headers(request, response),
    )


def _explanation(request: Send, text: str) -> tuple[object, str, object]:
    """The code, message and details of an error body, in either of the server's two shapes."""
    try:
        # Serialized again, because an escape such as `\/` would hide an echoed credential.
        body = json.loads(redact(json.dumps(json.loads(text)), request.headers))
    except (ValueError, RecursionError):
        body = None
    match body:
        case {"error": dict(fields)}:
            code = fields.get("code")
        case dict(fields):
            code = fields.get("error") or fields.get("code")
        case _:
            return None, "", None
    message = fields.get("message")
    entries = message if isinstance(message, list) else [message]
    return code, "; ".join(e for e in entries if isinstance(e, str)), fields.get("details")


def _retry_after(value: str) -> float | None:
    if re.fullmatch(_SECONDS, value, re.ASCII):
        return float(value)
    try:
        moment = email.utils.parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return seconds if seconds > 0 else None


def _text(request: Send, response: Response) -> str:
    return redact(response.body.decode("utf-8-sig", "replace"), request.headers)


def safe_headers(request: Send, response: Response) -> Mapping[str, str]:
    """The headers as plain data, without any credential that the server echoed in them."""
    return Headers(
        (name, redact(value, request.headers)) for name, value in response.headers.items()
    )


def _excerpt(text: str) -> str:
    return f": {text[:_EXCERPT]!r}" if text else ""
