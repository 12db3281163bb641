"""Reads the CLI's stderr: keeps its end for errors, and passes every line to the user's callback.

The pipe is always drained, so lines wait in memory while the callback is behind. No line may be
dropped, so when too many are waiting, the state machine ends the CLI with an error instead.
"""

from __future__ import annotations

import logging
import sys
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from nexus.cortex._checks import is_async
from nexus.cortex._config.config import CliConfig
from nexus.cortex._effects import (
    BackgroundJob,
    CallOutcome,
    CallUserCode,
    Routine,
    TimeLimit,
    WaitUntil,
)
from nexus.cortex._protocol.framing import LineSplitter

_logger = logging.getLogger("nexus.cortex")

_BACKLOG_LIMIT = 256 << 20
_TAIL_SHOWN = 4096
_TAIL_KEPT = 1 << 16  # We keep more than we show, to recognise a secret that begins earlier.
_LONG_LINE = 1 << 18
_STALL_TIMEOUT = 2.0


class StderrReader:
    """`start_job` schedules the job that calls the callback. At most one runs at a time."""

    def __init__(self, config: CliConfig, start_job: Callable[[BackgroundJob], None]) -> None:
        self.is_delivering = False
        self._callback: Any = config.on_stderr
        self._masker, self._start_job = config.masker, start_job
        # A longer line is split. Only the callback needs long lines in one piece.
        self._longest_line = max(
            _LONG_LINE, 0 if self._callback is None else config.max_buffer_size
        )
        self._splitter, self._tail = LineSplitter(), b""
        # Each item is several lines, because a short line costs far more as an object of its own.
        self._undelivered: deque[bytes] = deque()
        # There are two totals so that each has one writer, and needs no lock.
        self._bytes_queued = self._bytes_taken = 0
        self._line_count = self._calls = self._warned_at = 0
        self._stalled_at: int | None = None

    @property
    def tail(self) -> str:
        """The end of stderr, with secrets masked."""
        text = self._tail.decode(errors="replace")
        return self._masker.mask(text, start=max(0, len(text) - _TAIL_SHOWN)).strip()

    @property
    def overflow(self) -> str | None:
        """Why the CLI must be ended, if the callback is too far behind."""
        if self._bytes_queued - self._bytes_taken <= _BACKLOG_LIMIT:
            return None
        return f"The stderr callback is more than {_BACKLOG_LIMIT >> 20} MiB behind the CLI."

    def feed(self, data: bytes) -> list[bytes]:
        """Take the next bytes, or none at the end, and return the lines that they complete."""
        self._tail = (self._tail + data)[-_TAIL_KEPT:]
        lines = self._splitter.feed(data)
        if self._splitter.pending > self._longest_line:
            lines += self._splitter.feed(b"")
        if lines and self._callback is not None:
            batch = b"\n".join(lines)
            self._bytes_queued += sys.getsizeof(batch)
            self._line_count += len(lines)
            self._undelivered.append(batch)
            if not self.is_delivering:
                self.is_delivering = True
                self._start_job(BackgroundJob(self._deliver(), survives_close=True))
        return lines

    def wait_for_callback(self, limit: TimeLimit) -> Routine[None]:
        """Wait until the callback has every line, for as long as it makes progress.

        A callback that stalls may be waiting for our caller, so it continues in the background.
        """
        while self.is_delivering and self._calls != self._stalled_at and limit.remaining:
            calls = self._calls
            yield WaitUntil(lambda: not self.is_delivering, min(_STALL_TIMEOUT, limit.remaining))
            self._stalled_at = calls
        if self._line_count > max(self._calls, self._warned_at):
            self._warned_at = self._line_count
            _logger.warning(
                "The stderr callback has %d more line(s) to read. It continues in the background, "
                "but will miss them if the program or its event loop ends first.",
                self._line_count - self._calls,
            )

    def _deliver(self) -> Routine[None]:
        # One effect delivers many lines, because one effect per line could not keep up.
        deliver = self._await_callback if is_async(self._callback) else self._call_callback
        while self._undelivered:
            outcome: CallOutcome = yield CallUserCode(deliver, ())
            if outcome.error is not None:  # The event loop is shutting down.
                break
        self.is_delivering = False

    # The methods below run outside the pump's lock. They are the queue's only consumer.

    def _lines(self) -> Iterator[str]:
        while self._undelivered:
            batch = self._undelivered.popleft()
            self._bytes_taken += sys.getsizeof(batch)
            for line in batch.split(b"\n"):
                self._calls += 1
                yield line.decode(errors="replace")

    def _call_callback(self) -> None:
        for line in self._lines():
            try:
                self._callback(line)
            except BaseException as error:  # Even `sys.exit()` must not lose the other lines.
                self._masker.log_error("The stderr callback raised.", error)

    async def _await_callback(self) -> None:
        for line in self._lines():
            try:
                await self._callback(line)
            except Exception as error:
                self._masker.log_error("The stderr callback raised.", error)
