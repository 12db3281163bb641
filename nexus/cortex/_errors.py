"""The errors of this package. Stored pickles name this module, so it must not move."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nexus.errors import NexusError, NexusTimeoutError

if TYPE_CHECKING:
    from nexus.cortex._messages import ResultMessage


class CortexError(NexusError):
    """An option is unusable, or the CLI is missing, has died, or refused a request.

    `run` and `ask` also raise it when their turn fails or its answer does not fit the type.
    `query` and `stream` do not: they yield a `result` message whose `is_error` is true.

    Attributes:
        message: What went wrong, without the stderr that the error's text adds.
        exit_code: The CLI's exit code if it has ended, or minus the number of the fatal signal.
        stderr: The last 4 KiB that the CLI wrote to stderr, with secrets masked.
        result: The result of the turn that failed, timed out or gave an invalid answer, if any.
    """

    result: ResultMessage | None = None  # Older pickles lack this attribute.

    def __init__(
        self,
        message: str,
        *,
        exit_code: int | None = None,
        stderr: str = "",
        result: ResultMessage | None = None,
    ) -> None:
        # Not `super()`: in `CortexTimeoutError` that would be `NexusTimeoutError`.
        NexusError.__init__(self, f"{message}\nThe CLI's stderr:\n{stderr}" if stderr else message)
        self.message = message
        self.exit_code = exit_code
        self.stderr = stderr
        self.result = result


class CortexTimeoutError(CortexError, NexusTimeoutError):
    """`run` or `ask` reached its `timeout`. The agent may have done a part of the work."""

    def __init__(self, message: str, *, timeout: float, **details: Any) -> None:
        super().__init__(message, **details)
        self.timeout = timeout
        self.last = None
