"""The state machine that holds the conversation with one CLI, for both clients.

The machine never blocks, and it has no pipes, threads or tasks. A *pump* provides those, with
threads in `nexus.cortex` and on the event loop in `nexus_async.cortex`. The pump passes the CLI's
output to `receive_stdout` and `receive_stderr`, writes the frames that appear in `outgoing`, runs
the routines that appear in `jobs`, and runs the routine behind each of the user's calls. It lets
only one of them into the machine at a time, so the machine needs no lock.

Invariants:
- Receiving never waits and never runs the user's code, so the CLI's output is always drained.
- `outgoing` holds whole frames, so frames cannot interleave.
- `state` only moves forward, and every wait either has a timeout or ends at `ENDED`.
- A fatal error is raised only after the process has ended, so that it has the exit code and all of
  stderr. Until then `stop` just records the cause.

This module has what every conversation needs. `session.py` and `query.py` add the ways to prompt.
"""

from __future__ import annotations

import enum
import functools
import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

from nexus.cortex._callbacks import Signal
from nexus.cortex._config.config import CliConfig
from nexus.cortex._effects import (
    NO_LIMIT,
    BackgroundJob,
    Launch,
    Routine,
    TimeLimit,
    WaitUntil,
    wait_until,
)
from nexus.cortex._errors import CortexError
from nexus.cortex._messages import ResultMessage
from nexus.cortex._process.child import POLL_INTERVAL
from nexus.cortex._process.version import VersionCheck
from nexus.cortex._protocol.framing import LineSplitter, decode, encode
from nexus.cortex._protocol.inbox import CliTurn, Inbox
from nexus.cortex._protocol.mcp_report import missing_servers
from nexus.cortex._protocol.parsing import parse_message
from nexus.cortex._protocol.responder import CliRequest
from nexus.cortex._protocol.stderr import StderrReader


class CliState(enum.IntEnum):
    NEW = enum.auto()
    STARTING = enum.auto()  # The process is running, and the handshake is under way.
    READY = enum.auto()
    STOPPING = enum.auto()  # No more frames are accepted. Stdin closes after the queued ones.
    ENDED = enum.auto()  # The process group is gone, and its output has been read.


class StateMachine:
    """One conversation. `new_signal` makes the kind of event that callbacks can wait for."""

    def __init__(self, config: CliConfig, new_signal: Callable[[], Signal]) -> None:
        self.config = config
        self.state = CliState.NEW
        self.pid: int | None = None
        self.closed = False  # The user has closed it, and wants no more messages.
        self.outgoing: deque[bytes] = deque()
        self.jobs: deque[BackgroundJob] = deque()
        self.inbox = Inbox(functools.partial(parse_message, config=config))
        self.stderr = StderrReader(config, self.jobs.append)
        self.initialization: dict[str, Any] | None = None  # The response to the handshake.
        self.exit_code: int | None = None

        self._new_signal = new_signal
        self._version = VersionCheck(config)
        self._is_garbage = self._abort_was_set = False
        self._cause: str | None = None
        self._last_errors: object = None  # These are set if the last message was a failed result.
        self._request_ids = (f"r{number}" for number in itertools.count(1))
        self._responses: dict[str, list[dict[str, Any]]] = {}  # By the id of our request.
        self._aborted_turns: dict[str, CliTurn] = {}  # By the id of our `interrupt` request.
        self._interrupted_turn: CliTurn | None = None
        self._cli_requests: dict[str, Signal] = {}  # The CLI still waits for these.
        self._open_pipes = 2
        self._stdout, self._ignores_stdout = LineSplitter(), False

    # The pump calls these methods.

    def launched(self, pid: int) -> None:
        self.pid, self.state = pid, CliState.STARTING
        self.jobs.append(BackgroundJob(self._handshake()))

    def receive_stdout(self, data: bytes) -> None:
        """Take the next bytes of stdout. Empty `data` means that the pipe has closed."""
        limit = self.config.max_buffer_size
        too_long = f"The CLI wrote a line longer than max_buffer_size ({limit:,} bytes)."
        for line in () if self._ignores_stdout else self._stdout.feed(data):
            if len(line) > limit:
                self._fail(too_long)
            elif line and not line.isspace() and not self._ignores_stdout:
                self._receive_frame(decode(line))
        if self._stdout.pending > limit:
            self._fail(too_long)
        if not data:
            self._open_pipes -= 1
            self.stop()

    def receive_stderr(self, data: bytes) -> None:
        """Take the next bytes of stderr. Empty `data` means that the pipe has closed."""
        if cause := self.stderr.overflow:
            self._fail(cause)
        for line in self.stderr.feed(data):
            self.inbox.put_stderr(line)
        if not data:
            self._open_pipes -= 1

    def tick(self) -> None:
        """Check the two things that cannot wake us: garbage collection and `abort_event`."""
        if self._is_garbage:
            self.begin_close()
        elif self.config.abort_event is not None and self._can_abort():
            was_set, self._abort_was_set = self._abort_was_set, self.config.abort_event.is_set()
            if self._abort_was_set and not was_set:
                request_id = self.send_request({"subtype": "interrupt"})
                if turn := self.inbox.running:
                    self._aborted_turns[request_id] = turn
                    self.jobs.append(BackgroundJob(self._enforce_abort(request_id, turn)))

    def mark_as_garbage(self) -> None:
        """The Query or Session is gone. A finalizer can run anywhere, so `tick` does the rest."""
        self._is_garbage = True

    def stop(self, cause: str | None = None) -> None:
        """Have the process ended. No `cause` means that it is ending by itself."""
        self._cause = self._cause or cause
        self._interrupt_guarded_turn()
        is_new = self.state is CliState.NEW
        self.state = CliState.ENDED if is_new else max(self.state, CliState.STOPPING)
        self._version.cancel()
        while self._cli_requests:
            self._cli_requests.popitem()[1].set()

    def begin_close(self) -> None:
        self.closed = True
        self.stop(None if self.is_stopping() else "This Cortex Code session is closed.")

    def end(self, exit_code: int | None) -> None:
        # A process outside the group may still hold the pipes, with a last line unfinished.
        self.receive_stdout(b"")
        self.receive_stderr(b"")
        self.exit_code, self.state = exit_code, CliState.ENDED

    def is_stopping(self) -> bool:
        return self.state >= CliState.STOPPING

    def has_ended(self) -> bool:
        return self.state is CliState.ENDED

    def is_over(self) -> bool:
        """Whether there is no point in waiting for the CLI any longer."""
        return self.closed or self.has_ended()

    def is_drained(self) -> bool:
        """Whether everything that the CLI wrote has reached the code that waits for it."""
        return not (self._open_pipes or self.stderr.is_delivering or any(self._responses.values()))

    # The user's calls run these routines.

    def launch(self, limit: TimeLimit = NO_LIMIT) -> Routine[None]:
        """Start the CLI, unless it has been started, is too old, or `limit` runs out."""
        if self.state is CliState.NEW:
            if complaint := (yield from self.check_version(self.config.features, limit)):
                self.stop(complaint)
            elif limit.remaining:
                yield Launch()

    def check_version(
        self, features: list[str], limit: TimeLimit = NO_LIMIT
    ) -> Routine[str | None]:
        """Why this CLI cannot be used with `features`, if it cannot."""
        if not features:
            return None
        while not self._version.poll() and limit.remaining:
            yield WaitUntil(self.is_stopping, POLL_INTERVAL)
        return self._version.complaint(features)

    def start(self) -> Routine[dict[str, Any]]:
        """Start the CLI if necessary, and return its response to the handshake."""
        yield from self.launch()
        yield from wait_until(lambda: self.initialization is not None or self.is_over())
        if self.initialization is None:
            yield from self.stderr.wait_for_callback(NO_LIMIT)  # The caller has nothing to close.
        if self.closed or self.initialization is None:
            raise self.error()
        return self.initialization

    def require_running(self) -> Routine[dict[str, Any]]:
        """The same as `start`, but also raise if the CLI has ended since."""
        initialization = yield from self.start()
        if self.is_stopping():
            yield from wait_until(self.is_over)
            raise self.error()
        return initialization

    def request(self, subtype: str, **fields: object) -> Routine[dict[str, Any]]:
        """Send a control request, and return the payload of its response."""
        yield from self.require_running()
        return (yield from self._exchange({"subtype": subtype, **fields}))

    def interrupt(self) -> Routine[dict[str, Any]]:
        return self.request("interrupt")

    def close(self, limit: TimeLimit = NO_LIMIT) -> Routine[None]:
        """End the process. `limit` bounds only the wait for the `stderr` callback."""
        self.begin_close()
        yield from wait_until(self.has_ended)
        yield from self.stderr.wait_for_callback(limit)

    def abandon(self, *, by_keyboard: bool) -> Routine[None]:
        """React to a call that was stopped by Ctrl-C or by the cancellation of its task."""
        if self.initialization is None:
            yield from self.close(TimeLimit(0))
        elif by_keyboard:
            # The terminal's SIGINT does not reach the CLI, which has its own process group.
            self.send_request({"subtype": "interrupt"})

    # Those routines are built from these methods.

    def send_request(self, request: dict[str, Any]) -> str:
        """Queue a control request without waiting for its response, and return its id."""
        request_id = next(self._request_ids)
        frame = {"type": "control_request", "request_id": request_id, "request": request}
        self._write(encode(frame, f"The {request['subtype']} request"))
        if request["subtype"] == "interrupt":
            self._interrupted_turn = self.inbox.running
        return request_id

    def start_turn(self, turn: CliTurn, prompt: bytes) -> None:
        self.tick()  # An abort from before this prompt must not be applied to it.
        self.inbox.start(turn, prompt, deque() if self.is_stopping() else self.outgoing)

    def error(self, cause: str | None = None, result: ResultMessage | None = None) -> CortexError:
        """The error to raise. Without a `cause`, it says why the conversation ended."""
        cause = cause or self._cause or self._describe_exit()
        return CortexError(cause, exit_code=self.exit_code, stderr=self.stderr.tail, result=result)

    @property
    def _within_timeout(self) -> str:
        return f"within control_timeout ({self.config.control_timeout:g} s)"

    def _can_abort(self) -> bool:
        return self.state is CliState.READY

    def _interrupt_guarded_turn(self) -> None:
        """Stop a turn that only a hook holds back, because stdin is about to close.

        The CLI has some seconds left to run, in which no hook can respond. It may take that for
        "no opinion" and go ahead. The other guards are safe, because they need a "yes".
        """
        is_running = self.inbox.running not in (None, self._interrupted_turn)
        hooks = self.config.hooks.by_event
        if is_running and (hooks.get("PreToolUse") or hooks.get("UserPromptSubmit")):
            self.send_request({"subtype": "interrupt"})

    def _describe_exit(self) -> str:
        when = "before it was ready" if self.initialization is None else "unexpectedly"
        text = f"The CLI ended {when}, with exit code {self.exit_code}."
        if self._last_errors:  # After a failed start, the caller has no other way to read these.
            return f"{text} It reported: {self.config.masker.mask(self._last_errors)}"
        return text

    def _fail(self, cause: str) -> None:
        """Stop, and ignore further output, so that the reader gets the error and not a result."""
        self._ignores_stdout = True
        self.stop(cause)

    def _write(self, frame: bytes) -> None:
        if not self.is_stopping():
            self.outgoing.append(frame)

    def _exchange(self, request: dict[str, Any]) -> Routine[dict[str, Any]]:
        request_id, subtype = self.send_request(request), request["subtype"]
        responses = self._responses[request_id] = []
        try:
            yield WaitUntil(lambda: responses or self.is_over(), self.config.control_timeout)
        finally:
            del self._responses[request_id]
        if not responses:
            late = f"The CLI did not answer {subtype} {self._within_timeout}."
            raise self.error(None if self.is_over() else late)
        if refusal := self._refusal(subtype, responses[0]):
            raise self.error(refusal)
        payload = responses[0].get("response")
        return payload if isinstance(payload, dict) else {}

    def _refusal(self, subtype: str, response: dict[str, Any]) -> str | None:
        if response.get("subtype") == "success":
            return None
        return f"The CLI refused {subtype}: {self.config.masker.mask(response.get('error'))}"

    def _handshake(self) -> Routine[None]:
        try:
            initialization = yield from self._exchange(self.config.initialize)
            if servers := self.config.external_servers:
                yield from self._add_servers(servers)
        except CortexError as error:
            self.stop(error.message)
        else:
            self.initialization, self.state = initialization, max(self.state, CliState.READY)

    def _add_servers(self, servers: dict[str, Any]) -> Routine[None]:
        try:
            report = yield from self._exchange({"subtype": "mcp_set_servers", "servers": servers})
        except CortexError as error:
            names = ", ".join(map(repr, servers))
            raise CortexError(f"Could not add the MCP servers {names}. {error.message}") from None
        if problem := missing_servers(servers, report, self.config.masker):
            raise CortexError(problem)

    def _enforce_abort(self, request_id: str, turn: CliTurn) -> Routine[None]:
        yield WaitUntil(lambda: turn.result or self.is_stopping(), self.config.control_timeout)
        del self._aborted_turns[request_id]
        if turn.result is None and not self.is_stopping():
            self._fail(f"abort_event was set, but the turn did not end {self._within_timeout}.")

    def _receive_frame(self, frame: dict[str, Any]) -> None:
        if not (str(frame.get("type")).startswith("control_") and self._receive_control(frame)):
            message = parse_message(frame, self.config)
            self._last_errors = message.errors if message.type == "result" else None
            self.inbox.put(message)

    def _receive_control(self, frame: dict[str, Any]) -> bool:
        """Handle a control frame, and return whether it was well formed."""
        match frame:
            case {"type": "control_response", "response": {"request_id": request_id} as response}:
                self._responses.get(str(request_id), []).append(response)
                turn = self._aborted_turns.get(str(request_id))
                if turn and not turn.result and (refusal := self._refusal("interrupt", response)):
                    self._fail(f"abort_event was set, but the turn did not stop. {refusal}")
            case {"type": "control_request", "request_id": str() | int() as request_id}:
                if not self.is_stopping():
                    signal = self._cli_requests[str(request_id)] = self._new_signal()
                    request = CliRequest(self.config, request_id, frame.get("request"), signal)
                    limit = TimeLimit(request.timeout)
                    self.jobs.append(BackgroundJob(self._respond(str(request_id), request, limit)))
                    if request.timeout is not None:
                        job = self._time_out(str(request_id), request, limit)
                        self.jobs.append(BackgroundJob(job))
            case {"type": "control_cancel_request", "request_id": request_id}:
                if str(request_id) in self._cli_requests:
                    self._cli_requests.pop(str(request_id)).set()
            case _:
                return False
        return True

    def _respond(self, request_id: str, request: CliRequest, limit: TimeLimit) -> Routine[None]:
        frame = yield from request.respond()
        # A guard that blocks the event loop can finish late and still get here before `_time_out`.
        if self._is_pending(request_id, request) and limit.remaining:
            del self._cli_requests[request_id]
            self._write(frame)

    def _time_out(self, request_id: str, request: CliRequest, limit: TimeLimit) -> Routine[None]:
        yield WaitUntil(lambda: not self._is_pending(request_id, request), limit.remaining)
        if self._is_pending(request_id, request):
            self._write(request.time_out())
            self._cli_requests.pop(request_id).set()

    def _is_pending(self, request_id: str, request: CliRequest) -> bool:
        return self._cli_requests.get(request_id) is request.signal
