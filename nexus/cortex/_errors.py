"""The one error of this package, and the one logger."""

from __future__ import annotations

import logging

from nexus.errors import NexusError

log = logging.getLogger("nexus.cortex")


class CortexError(NexusError):
    """An option is unusable, or the CLI is missing, has died, or refused a request.

    A turn that fails is no error: it ends with a `result` message whose `is_error` is true.

    Attributes:
        message: What went wrong, without the stderr that the error's text adds.
        exit_code: The CLI's exit code if it has ended; minus the signal's number if one ended it.
        stderr: The last 4 KiB that the CLI wrote to stderr.
    """

    def __init__(self, message: str, *, exit_code: int | None = None, stderr: str = "") -> None:
        super().__init__(f"{message}\nThe CLI's stderr:\n{stderr}" if stderr else message)
        self.message = message
        self.exit_code = exit_code
        self.stderr = stderr
