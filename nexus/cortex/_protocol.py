"""The conversation with one CLI, as a state machine with no I/O, clock, thread or task.

A pump feeds it the CLI's output, writes what appears in `outgoing`, runs each flow that appears in
`jobs` on a thread or task of its own, and lets one party in at a time.

- Receiving never waits, and never runs the user's code. So output is always drained.
- `outgoing` holds whole frames, so they cannot interleave.
- `state` only moves forward, and each wait ends at `ENDED` or has a timeout.
- A failure is raised once the process has ended, so that it carries the exit code and all stderr.
"""

from __future__ import annotations

import enum
import itertools
import json
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from nexus.cortex._answers import Question
from nexus.cortex._callbacks import Signal
from nexus.cortex._checks import is_async
from nexus.cortex._errors import CortexError, log
from nexus.cortex._framing import Backlog, Inbox, Lines, encode, encode_prompt
from nexus.cortex._messages import Message, read_message
from nexus.cortex._plan import Plan
from nexus.cortex._steps import Flow, Invoke, Launch, Outcome, Wait, wait_until

_STDERR_TAIL = 4096
_LONGEST_STDERR_LINE = 1 << 18  # a longer one is handed over in pieces


class State(enum.IntEnum):
    NEW = enum.auto()
    STARTING = enum.auto()  # the process runs, and the handshake is under way
    READY = enum.auto()
    STOPPING = enum.auto()  # nothing more is queued, and stdin closes behind what was
    ENDED = enum.auto()  # the process group is gone, and its output has been read


class Protocol:
    """A session. `new_signal` makes the kind of event that the pump's callbacks can wait for."""

    def __init__(self, plan: Plan, new_signal: Callable[[], Signal]) -> None:
        self.plan = plan
        self.state = State.NEW
        self.pid: int | None = None
        self.closed = False  # by its owner, who then wants no more messages
        self.outgoing: deque[bytes] = deque()
        self.jobs: deque[Flow[None]] = deque()

        self._new_signal = new_signal
        self._dropped = self._aborted = False
        self._initialization: dict[str, Any] | None = None
        self._cause: str | None = None
        self._exit_code: int | None = None
        self._last_errors: object = None  # of the last message, if that was a failed result
        self._ids = (f"r{number}" for number in itertools.count(1))
        self._replies: dict[str, list[dict[str, Any]]] = {}
        self._questions: dict[str, Signal] = {}
        self._inbox = Inbox()
        self._open_pipes = 2
        self._stdout: Lines | None = Lines()  # None after a line that was too long
        self._stderr, self._stderr_tail = Lines(), b""
        self._unreported, self._reporting = Backlog(), False

    # What the pump reports.

    def launched(self, pid: int) -> None:
        self.pid, self.state = pid, State.STARTING
        self.jobs.append(self._handshake())

    def receive_stdout(self, data: bytes) -> None:
        """Take the next bytes of stdout; none at its end."""
        if self._stdout is not None:
            limit = self.plan.max_buffer_size
            lines = self._stdout.feed(data)
            fitting = list(itertools.takewhile(lambda line: len(line) <= limit, lines))
            for line in fitting:
                self._receive_line(line)
            if len(fitting) < len(lines) or self._stdout.pending > limit:
                self._stdout = None
                self.stop(f"The CLI wrote a line longer than max_buffer_size ({limit:,} bytes).")
        if not data:
            self._open_pipes -= 1
            self.stop()

    def receive_stderr(self, data: bytes) -> None:
        """Take the next bytes of stderr; none at its end."""
        self._stderr_tail = (self._stderr_tail + data)[-2 * _STDERR_TAIL :]
        lines = self._stderr.feed(data)
        if self._stderr.pending > _LONGEST_STDERR_LINE:
            lines += self._stderr.feed(b"")
        for line in filter(None, lines):
            self._inbox.put_stderr(line)
            if self.plan.on_stderr is not None:
                self._unreported.put(line)
        if self._unreported.lines and not self._reporting:
            self._reporting = True
            self.jobs.append(self._report_stderr())
        if not data:
            self._open_pipes -= 1

    def tick(self) -> None:
        """Notice what cannot announce itself: a dropped owner, or the user's `abort_event`."""
        if self._dropped:
            self.begin_close()
        elif self.plan.abort_event is not None and self._is_interruptible():
            was_set, self._aborted = self._aborted, self.plan.abort_event.is_set()
            if self._aborted and not was_set:
                self._ask({"subtype": "interrupt"})

    def drop(self) -> None:
        """The owner is garbage. A finalizer may run anywhere, even in here, so only note it."""
        self._dropped = True

    def stop(self, cause: str | None = None) -> None:
        """Have the process ended. Without a `cause`, it is going of its own accord."""
        self._cause = self._cause or cause
        self.state = State.ENDED if self.state is State.NEW else max(self.state, State.STOPPING)
        while self._questions:
            self._questions.popitem()[1].set()

    def begin_close(self) -> None:
        self.closed = True
        self.stop("This Cortex Code session is closed." if self.state < State.STOPPING else None)

    def end(self, exit_code: int | None) -> None:
        # A process outside the group may hold the pipes open, and their last lines unfinished.
        self.receive_stdout(b"")
        self.receive_stderr(b"")
        self._exit_code, self.state = exit_code, State.ENDED

    def is_stopping(self) -> bool:
        return self.state >= State.STOPPING

    def has_ended(self) -> bool:
        return self.state is State.ENDED

    def is_drained(self) -> bool:
        """Whether all that the CLI wrote has reached whoever waits for it, a last reply too."""
        return not (self._open_pipes or self._reporting or any(self._replies.values()))

    # What the owner asks for.

    def start(self) -> Flow[dict[str, Any]]:
        """Start the CLI if need be, and return its answer to the handshake."""
        if self.state is State.NEW:
            yield Launch()
        yield from wait_until(lambda: self._initialization is not None or self._is_over())
        if self.closed or self._initialization is None:
            raise self._error()
        return self._initialization

    def open(self) -> Flow[dict[str, Any]]:
        """The same, for a caller who needs the CLI to be still there."""
        answer = yield from self.start()
        if self.is_stopping():
            yield from wait_until(self._is_over)
            raise self._error()
        return answer

    def request(self, subtype: str, **fields: object) -> Flow[dict[str, Any]]:
        yield from self.open()
        return (yield from self._exchange({"subtype": subtype, **fields}))

    def interrupt(self) -> Flow[dict[str, Any]]:
        return self.request("interrupt")

    def send(self, prompt: object) -> Flow[None]:
        frame = encode_prompt(prompt)
        yield from self.open()
        self.tick()  # an abort from before this prompt must not hit it
        self._write(frame)

    def refuse_if_closed(self) -> None:
        if self.closed:
            raise self._error()

    def next_message(self, in_transit: list[Message] | None = None) -> Flow[Message | None]:
        """The next message; `None` once the owner has closed."""
        yield from wait_until(lambda: self._inbox or self._is_over())
        if self.closed:
            return None
        if not self._inbox:
            raise self._error()
        return self._inbox.take(in_transit)

    def put_back(self, in_transit: list[Message]) -> None:
        """Keep for the next reader a message that did not reach the one who took it."""
        self._inbox.put_back(in_transit)

    def forked_id(self) -> Flow[str]:
        """Start, learn the session's id, and close."""
        yield from self.start()
        ids: list[str] = []

        def is_known() -> bool:
            while self._inbox:
                message = self._inbox.take()
                if message.type == "system" and message.subtype == "init" and message.session_id:
                    ids.append(message.session_id)
            return bool(ids) or self.has_ended()

        if not (yield Wait(is_known, self.plan.control_timeout)):
            self.stop(f"The CLI did not name the new session {self._in_time()}.")
        yield from self.close()
        if not ids:
            raise self._error()
        return ids[0]

    def close(self) -> Flow[None]:
        self.begin_close()
        yield from wait_until(self.has_ended)

    def abandon(self, *, by_keyboard: bool) -> Flow[None]:
        """A call was cut short, by Ctrl-C or by the cancellation of its task."""
        if self._initialization is None:
            yield from self.close()
        elif by_keyboard:
            # The terminal's SIGINT does not reach the CLI's own process group.
            self._ask({"subtype": "interrupt"})

    # The rest is private to the protocol.

    def _is_over(self) -> bool:
        return self.closed or self.has_ended()

    def _is_interruptible(self) -> bool:
        return self.state is State.READY

    def _in_time(self) -> str:
        return f"within control_timeout ({self.plan.control_timeout:g} s)"

    def _death(self) -> str:
        when = "before it was ready" if self._initialization is None else "unexpectedly"
        death = f"The CLI ended {when}, with exit code {self._exit_code}."
        if self._last_errors:  # the caller of a failed start has no other way to read them
            return f"{death} It reported: {self.plan.servers.redact(self._last_errors)}"
        return death

    def _error(self, cause: str | None = None) -> CortexError:
        cause = cause or self._cause or self._death()
        # Redacted before it is cut, so that the cut leaves no half of a secret.
        stderr = self.plan.servers.redact(self._stderr_tail.decode(errors="replace"))
        return CortexError(cause, exit_code=self._exit_code, stderr=stderr[-_STDERR_TAIL:].strip())

    def _write(self, frame: bytes) -> None:
        if not self.is_stopping():
            self.outgoing.append(frame)

    def _ask(self, request: dict[str, Any]) -> str:
        request_id = next(self._ids)
        frame = {"type": "control_request", "request_id": request_id, "request": request}
        self._write(encode(frame, f"The {request['subtype']} request"))
        return request_id

    def _exchange(self, request: dict[str, Any]) -> Flow[dict[str, Any]]:
        request_id, subtype = self._ask(request), request["subtype"]
        replies = self._replies[request_id] = []
        try:
            yield Wait(lambda: replies or self._is_over(), self.plan.control_timeout)
        finally:
            del self._replies[request_id]
        if not replies:
            late = f"The CLI did not answer {subtype} {self._in_time()}."
            raise self._error(None if self._is_over() else late)
        if replies[0].get("subtype") != "success":
            why = self.plan.servers.redact(replies[0].get("error"))
            raise self._error(f"The CLI refused {subtype}: {why}")
        response = replies[0].get("response")
        return response if isinstance(response, dict) else {}

    def _handshake(self) -> Flow[None]:
        try:
            answer = yield from self._exchange({"subtype": "initialize", **self.plan.initialize})
            if servers := self.plan.external_servers:
                added = yield from self._exchange(
                    {"subtype": "mcp_set_servers", "servers": servers}
                )
                if errors := added.get("errors"):
                    log.warning("MCP servers failed to start: %s", self.plan.servers.redact(errors))
        except CortexError as error:
            self.stop(error.message)
        else:
            self._initialization, self.state = answer, max(self.state, State.READY)

    def _receive_line(self, line: bytes) -> None:
        if not line or line.isspace():
            return
        try:
            frame = json.loads(line.decode())
            if not isinstance(frame, dict):
                raise ValueError("Expected a JSON object")
        except (ValueError, RecursionError) as error:
            raw = line.decode(errors="replace")
            frame = {"type": "parse_error", "raw": raw, "error": str(error)}
        match frame:
            case {"type": "control_response", "response": {"request_id": request_id} as reply}:
                self._replies.get(str(request_id), []).append(reply)
            case {"type": "control_request", "request_id": str() | int() as request_id}:
                if not self.is_stopping():
                    signal = self._questions[str(request_id)] = self._new_signal()
                    self.jobs.append(self._answer(request_id, frame.get("request"), signal))
            case {"type": "control_cancel_request", "request_id": request_id}:
                if str(request_id) in self._questions:
                    self._questions.pop(str(request_id)).set()
            case _:
                message = read_message(frame, structured=self.plan.structured)
                self._last_errors = message.errors if message.type == "result" else None
                self._inbox.put(message)

    def _answer(self, request_id: object, request: object, signal: Signal) -> Flow[None]:
        frame = yield from Question(self.plan, request_id, request, signal).answer()
        if self._questions.get(str(request_id)) is signal:
            del self._questions[str(request_id)]
            self._write(frame)

    def _report_stderr(self) -> Flow[None]:
        """Give lines to the `stderr` callback, in order. A slow one holds nothing else up."""
        report = _report_awaiting if is_async(self.plan.on_stderr) else _report
        while count := len(self._unreported.lines):
            # All at once: a step for every few lines could not keep up with the pipe.
            lines = [self._unreported.take() for _ in range(count)]
            outcome: Outcome = yield Invoke(report, (self.plan.on_stderr, lines))
            if outcome.error is not None:  # this job was cancelled
                break
        self._reporting = False


def _report(callback: Callable[[str], object], lines: list[str]) -> None:
    for line in lines:
        try:
            callback(line)
        except Exception:
            log.exception("The stderr callback raised.")


async def _report_awaiting(callback: Callable[[str], Awaitable[object]], lines: list[str]) -> None:
    for line in lines:
        try:
            await callback(line)
        except Exception:
            log.exception("The stderr callback raised.")
