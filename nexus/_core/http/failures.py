"""Tells a network failure from an exception in the user's code, and words the error for it.

Both transports use this. The HTTP libraries catch every `OSError`, whoever raised it, and wrap it
in their own exceptions. One from the user's code must come out again as it was, and never be
retried.
"""

from __future__ import annotations

import itertools
import re
import sys
import traceback
import zlib
from collections.abc import Iterator
from typing import Final
from urllib.parse import urlsplit

from nexus._core.flow.steps import Read, Send
from nexus._core.http.body import BodyTooLargeError
from nexus._core.http.credentials import redact
from nexus.errors import NexusConnectionError, NexusError, NexusTimeoutError

_MAX_CAUSE = 500
_LONGEST_CHAIN = 20
_URL_PASSWORD = r"(?<=://)[^/@\s]{1,500}@"


class UserCodeError(Exception):
    """Carries an exception from the user's hook or file through an HTTP library."""

    def __init__(self, error: Exception) -> None:
        super().__init__(type(error).__name__)
        self.error = error


COMMON: Final = (OSError, UnicodeEncodeError, zlib.error, BodyTooLargeError, UserCodeError)
"""What either transport catches, beside the exceptions of its own library."""


def error_for(
    step: Send | Read,
    failure: BaseException,
    *,
    is_late: bool,
    unsent: tuple[type[Exception], ...] = (),
) -> NexusError:
    """The error for a step that failed. Call this outside `except`.

    If the user's code caused `failure`, its own exception is raised. A cause of a class in `unsent`
    shows that the request never left.
    """
    chain = list(_causes(failure))
    for cause in chain:
        if isinstance(cause, UserCodeError):
            raise cause.error
    # Innermost first, because urllib3 gives its wrapper the traceback of what it wraps.
    for cause in reversed(chain):
        if _came_from_a_signal_handler(cause):
            raise cause
    if isinstance(failure, BodyTooLargeError):
        return NexusError(str(failure))
    if is_late:
        return _timeout_error(step)
    error = NexusConnectionError(_connection_message(step, failure))
    error.request_sent = not any(isinstance(cause, unsent) for cause in chain)
    return error


def _causes(error: BaseException) -> Iterator[BaseException]:
    """`error` and what it wraps, up to any exception that the user was already handling."""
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


def _timeout_error(step: Send | Read) -> NexusTimeoutError:
    message = f"The stream was silent for {step.timeout:g} s."
    if isinstance(step, Send):
        message = f"{step.method} {step.path} timed out after {step.timeout:g} s. "
        message += "The server may still complete it."
    return NexusTimeoutError(message, timeout=step.timeout)


def _connection_message(step: Send | Read, cause: BaseException) -> str:
    """Only the text of `cause` is kept, because it and its frames hold the request's headers."""
    # requests wraps it in an error whose "Max retries exceeded" is untrue of a single attempt.
    if cause.args and isinstance(reason := getattr(cause.args[0], "reason", None), Exception):
        cause = reason
    kind = "unreadable compression" if isinstance(cause, zlib.error) else type(cause).__name__
    text = re.sub(_URL_PASSWORD, "", f"{kind}: {cause}")  # a proxy's URL can have one
    if isinstance(cause, UnicodeEncodeError):  # its own text shows a part of the password
        text = "the session's proxy password, or a header, has a character outside Latin-1"
    if isinstance(step, Read):
        return f"The stream broke off ({text[:_MAX_CAUSE]})"
    text, url = redact(text, step.headers), urlsplit(step.url)
    if url.query:  # it is the user's data, and this text is logged
        text = text.replace(f"?{url.query}", "")
    return f"{step.method} {step.path} to {url.netloc} failed ({text[:_MAX_CAUSE]})"
