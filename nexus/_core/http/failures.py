"""The errors that both transports raise in place of their HTTP library's exceptions."""

from __future__ import annotations

import zlib
from urllib.parse import urlsplit

from nexus._core.flow.steps import Read, Send
from nexus._core.http.credentials import redact, redact_urls
from nexus.errors import NexusConnectionError, NexusError, NexusTimeoutError

_MAX_CAUSE = 500


def timeout_error(step: Send | Read) -> NexusTimeoutError:
    """The error for a step that ran out of time."""
    if isinstance(step, Read):
        message = f"The stream was silent for {step.timeout:g} s."
    else:
        message = (
            f"{step.method} {step.path} timed out after {step.timeout:g} s. "
            "The server may still complete it."
        )
    return NexusTimeoutError(message, timeout=step.timeout)


def connection_error(step: Send | Read, cause: BaseException) -> NexusConnectionError:
    """The error for a step that the HTTP library failed at. It takes only the cause's words."""
    kind = "unreadable compression" if isinstance(cause, zlib.error) else type(cause).__name__
    words = redact_urls(f"{kind}: {cause}")
    if isinstance(step, Read):
        return NexusConnectionError(f"The stream broke off ({words[:_MAX_CAUSE]})")
    words = redact(words, step.headers)
    url = urlsplit(step.url)
    if url.query:  # the user's data, and these words are logged
        words = words.replace(f"?{url.query}", "")
    return NexusConnectionError(
        f"{step.method} {step.path} to {url.netloc} failed ({words[:_MAX_CAUSE]})"
    )


def detached(error: NexusError) -> NexusError:
    """`error` without the HTTP library's exception and frames, which hold the request's headers."""
    error.__context__ = error.__traceback__ = None
    return error
