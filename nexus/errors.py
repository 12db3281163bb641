"""The error tree, shared by both clients.

An error holds plain data only: no request, no response, no credential. So it is safe to log, and
it survives `pickle` and `copy`, as a task queue needs.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nexus._headers import Headers

__all__ = [
    "NexusApiError",
    "NexusAuthenticationError",
    "NexusConflictError",
    "NexusConnectionError",
    "NexusError",
    "NexusJobError",
    "NexusNotFoundError",
    "NexusPermissionError",
    "NexusRateLimitError",
    "NexusServerError",
    "NexusTimeoutError",
    "NexusValidationError",
]

_MAX_TEXT = 2_000


class NexusError(Exception):
    """The base of every error that this SDK raises."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The default calls `cls(*args)`, which fails for a subclass with required keywords.
        return type(self).__new__, (type(self), *self.args), self.__dict__


class NexusApiError(NexusError):
    """The server responded with a failure.

    Attributes:
        code: The server's error code, else `HTTP_<status>`.
        message: The server's explanation, whole.
        status: The HTTP status.
        details: Whatever else the server said, as it was sent.
        attempts: How many requests were made, retries included.
        retry_after: The seconds that the server asked to wait, if it did.
        headers: The response's headers; look-ups ignore case.
    """

    def __init__(
        self,
        message: str,
        *,
        code: str,
        status: int,
        details: Any = None,
        attempts: int = 1,
        retry_after: float | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        # JSON can spell half a surrogate pair, which no log file could take.
        text = f"{status} {code}: {message}"[: _MAX_TEXT + 1].encode(errors="replace").decode()
        super().__init__(text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 1] + "…")
        self.code = code
        self.message = message
        self.status = status
        self.details = details
        self.attempts = attempts
        self.retry_after = retry_after
        self.headers: Mapping[str, str] = Headers((headers or {}).items())


class NexusAuthenticationError(NexusApiError):
    """401: the key or chat token is wrong, expired or revoked."""


class NexusPermissionError(NexusApiError):
    """403: the credential is valid but may not do this."""


class NexusNotFoundError(NexusApiError):
    """404: no such thing, at least not for this credential."""


class NexusValidationError(NexusApiError):
    """400 or 422: the server refused the arguments."""


class NexusConflictError(NexusApiError):
    """409: the request clashes with the current state."""


class NexusRateLimitError(NexusApiError):
    """429: still limited once the retries, or the time allowed for them, ran out."""


class NexusServerError(NexusApiError):
    """5xx: the server or a gateway failed. A write may still have happened."""


class NexusJobError(NexusError):
    """A chat turn or an awaited job ended in failure.

    Attributes:
        last: The job's last state, or the part of the answer that arrived.
    """

    def __init__(self, message: str, *, last: Any) -> None:
        super().__init__(message)
        self.last = last


class NexusConnectionError(NexusError):
    """No complete response arrived. The server may still have acted on the request.

    Attributes:
        attempts: How many requests were made, retries included.
        request_sent: `False` if the last attempt made no connection, so that it had no effect.
    """

    attempts: int = 1
    request_sent: bool = True


class NexusTimeoutError(NexusConnectionError):
    """This client stopped waiting. Before repeating a write, check whether it happened.

    Attributes:
        timeout: The deadline that elapsed, in seconds.
        last: The last state that a waiter saw, else `None`.
    """

    def __init__(self, message: str, *, timeout: float, last: Any = None) -> None:
        super().__init__(message)
        self.timeout = timeout
        self.last = last
