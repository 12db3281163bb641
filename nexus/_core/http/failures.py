"""Tells a network failure from an exception in the user's code, and words the error for it.

Both transports use this. The HTTP libraries catch every `OSError`, whoever raised it, and wrap it
in their own exceptions. One from the user's code must come out again as it was, and never be
retried.
"""

from __future__ import annotations

import itertools
import sys
import traceback
import zlib
from collections.abc import Iterator
from urllib.parse import urlsplit

from nexus._core.flow.steps import Read, Send
from nexus._core.http.credentials import redact, redact_urls
from nexus.errors import NexusConnectionError, NexusTimeoutError

_MAX_CAUSE = 500
_LONGEST_CHAIN = 20


class UserCodeError(Exception):
    """Carries an exception from the user's hook or file through an HTTP library."""

    def __init__(self, error: Exception) -> None:
        super().__init__(type(error).__name__)
        self.error = error


def raise_if_from_user(error: BaseException) -> None:
    """If the user's code caused `error`, raise its own exception. Call this outside `except`."""
    chain = list(causes(error))
    for cause in chain:
        if isinstance(cause, UserCodeError):
            raise cause.error
    # Innermost first, because urllib3 gives its wrapper the traceback of what it wraps.
    for cause in reversed(chain):
        if _came_from_a_signal_handler(cause):
            raise cause


def causes(error: BaseException) -> Iterator[BaseException]:
    """`error` and the exceptions that it wraps. Call this outside `except`.

    It stops at the exception that the user was already handling when the call began.
    """
    cause: BaseException | None = error
    for _ in range(_LONGEST_CHAIN):
        if cause is None or cause is sys.exception():
            return
        yield cause
        cause = cause.__cause__ or cause.__context__


def _came_from_a_signal_handler(error: BaseException) -> bool:
    """A signal handler can be told by its arguments: one is the frame that it interrupted."""
    return any(
        argument is caller
        for (caller, _), (callee, _) in itertools.pairwise(traceback.walk_tb(error.__traceback__))
        for value in callee.f_locals.values()
        for argument in (value if type(value) is tuple else [value])
    )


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


def connection_error(
    step: Send | Read, cause: BaseException, *, request_sent: bool = True
) -> NexusConnectionError:
    """The error for a step that failed. It takes only the text of `cause`.

    The exception itself is dropped, because it and its frames hold the request's headers.
    """
    text = redact_urls(_describe(cause))
    if isinstance(step, Read):
        return NexusConnectionError(f"The stream broke off ({text[:_MAX_CAUSE]})")
    text = redact(text, step.headers)
    url = urlsplit(step.url)
    if url.query:  # it is the user's data, and this text is logged
        text = text.replace(f"?{url.query}", "")
    error = NexusConnectionError(
        f"{step.method} {step.path} to {url.netloc} failed ({text[:_MAX_CAUSE]})"
    )
    error.request_sent = request_sent
    return error


def _describe(cause: BaseException) -> str:
    if isinstance(cause, UnicodeEncodeError):  # its own text shows a part of the password
        return "the session's proxy password, or a header, has a character outside Latin-1"
    kind = "unreadable compression" if isinstance(cause, zlib.error) else type(cause).__name__
    return f"{kind}: {cause}"
