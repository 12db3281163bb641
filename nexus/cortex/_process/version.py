"""Refuses a CLI that is too old for the options in use.

An old CLI ignores a guard that it does not know, so the tool would run unguarded. Asking for the
version costs a process, so we ask only when a feature needs it. A version that we cannot read is
accepted, and so is `0.x`, which marks a development build.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable
from typing import IO

from nexus.cortex._config.config import CliConfig
from nexus.cortex._effects import TimeLimit
from nexus.cortex._errors import CortexError
from nexus.cortex._process.child import CliProcess

_MINIMUM = {
    "can_use_tool": (1, 0, 35),
    "disallowed_tools": (1, 0, 35),
    "hooks": (1, 0, 77),
    "in-process tools": (1, 0, 77),
    "only_explicit_plugins": (1, 1, 87),
    "only_explicit_skills": (1, 1, 87),
}
_NUMBER = r"Cortex Code v(\d{1,9})\.(\d{1,9})\.(\d{1,9})"
_TIMEOUT = 5.0
_LONGEST_OUTPUT = 1 << 16


class VersionCheck:
    """Runs `cortex --version` once. No method waits for it, so any caller can poll it."""

    def __init__(self, config: CliConfig) -> None:
        self._config = config
        self._running: tuple[CliProcess, IO[bytes], TimeLimit] | None = None
        self._is_done = False
        self._version: tuple[int, ...] | None = None

    def poll(self) -> bool:
        """Start the command if necessary, and return whether it is done."""
        if self._is_done:
            return True
        process, output, limit = self._running = self._running or self._start()
        is_too_long = os.fstat(output.fileno()).st_size > _LONGEST_OUTPUT
        if process.exit_code is not None or is_too_long or not limit.remaining:
            process.kill()
            output.seek(0)
            self._version = _parse(output.read(_LONGEST_OUTPUT).decode(errors="replace"))
            self.cancel()
        return self._is_done

    def cancel(self) -> None:
        """End the command if it is still running."""
        running, self._running, self._is_done = self._running, None, True
        if running is not None:
            process, output, _ = running
            process.kill()
            output.close()

    def complaint(self, features: Iterable[str]) -> str | None:
        """Why the CLI cannot be used with `features`, if it cannot."""
        feature = max(features, key=_MINIMUM.__getitem__)
        if self._version is None or self._version[0] == 0 or self._version >= _MINIMUM[feature]:
            return None
        found, needed = (".".join(map(str, each)) for each in (self._version, _MINIMUM[feature]))
        return (
            f"The Cortex Code CLI is version {found}, which is too old for {feature}. "
            f"Update it to {needed} or newer."
        )

    def _start(self) -> tuple[CliProcess, IO[bytes], TimeLimit]:
        # Unlike a pipe, a file needs no reader, and a child that keeps it open cannot block us.
        try:
            output = tempfile.TemporaryFile()  # noqa: SIM115  # `cancel` closes it.
        except OSError as error:
            raise CortexError(f"Could not ask the CLI for its version: {error}") from None
        try:
            process = CliProcess(self._config, ["--version"], self.cancel, output=output)
        except BaseException:
            output.close()
            raise
        return process, output, TimeLimit(_TIMEOUT)


def _parse(output: str) -> tuple[int, ...] | None:
    # Prefer a line of its own, because a notice about an update may name another version.
    found = re.search(rf"^{_NUMBER}\S*\s*?$", output, re.MULTILINE) or re.search(_NUMBER, output)
    return tuple(map(int, found.groups())) if found else None
