"""Runs the state machine with threads.

The machine decides what should happen, and this pump makes it happen. It has one thread for each of
the CLI's three pipes, one that supervises the process, and one for each background job. The user's
own thread runs the routine behind each call.

One lock guards the machine. Every change goes through `update`, which takes the lock, makes the
change, starts the jobs that the change created, and wakes all waiting routines. The lock is never
held during a read, a write or a call to the user's code. The threads are daemons and do not refer
to the Query or Session, so they keep neither it nor the interpreter alive.

An exception from a signal handler, such as Ctrl-C's, can appear at any call or loop in the main
thread. A `try` or `with` that must catch it never contains a loop directly, because from Python
3.12 on it can miss an exception that appears at the loop's jump.
"""

from __future__ import annotations

import contextvars
import queue
import threading
from collections.abc import Callable, Generator
from typing import IO, Any

from nexus.cortex._effects import CallUserCode, Effect, Routine, T, WaitUntil
from nexus.cortex._messages import Message
from nexus.cortex._process.child import CliProcess, refuse_if_inherited
from nexus.cortex._protocol.machine import CliState, StateMachine
from nexus.cortex._protocol.session import SessionMachine, TurnCursor
from nexus.cortex._protocol.supervisor import shut_down, watch

INTERRUPTIONS = (KeyboardInterrupt, SystemExit)
_READ_SIZE = 1 << 16


def start_thread(context: contextvars.Context, target: Callable[..., object], *args: Any) -> None:
    """Run `target` on a daemon thread, which sees the variables of `context`."""
    run = context.copy().run
    threading.Thread(target=run, args=(target, *args), name="nexus.cortex", daemon=True).start()


class ThreadPump:
    """Does the I/O of one state machine."""

    def __init__(self, machine: StateMachine) -> None:
        self._process: CliProcess | None = None
        self._machine = machine
        # We enter the lock itself, because Ctrl-C can interrupt a Condition's `__enter__`.
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        # This only wakes the writer, which takes the frames itself so that Ctrl-C cannot lose one.
        self._wake_writer: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._context = contextvars.copy_context()

    def run(self, routine: Routine[T]) -> T:
        """Run the routine behind one of the user's calls."""
        try:
            refuse_if_inherited(self._process)
            return self._drive(routine)
        except INTERRUPTIONS:
            self.abandon()
            raise

    def read_turn(
        self, machine: SessionMachine, cursor: TurnCursor
    ) -> Generator[Message, None, None]:
        """Yield the messages up to a result. One that is taken but not yielded stays in transit."""
        while True:
            refuse_if_inherited(self._process)
            if (message := self._drive(machine.next_message(cursor))) is None:
                return
            del cursor.in_transit[:]  # Ctrl-C could come between a call to `clear` and the yield.
            yield message
            if message.type == "result":
                return

    def abandon(self) -> None:
        self._drive(self._machine.abandon(by_keyboard=True))

    def close(self) -> None:
        if not (self._process and self._process.is_inherited):
            self._drive(self._machine.close())

    def update(self, change: Callable[..., T], *args: object) -> T:
        """Make a change to the machine, and act on its consequences."""
        with self._lock:
            try:
                return change(*args)
            finally:
                self._react()

    def _react(self) -> None:
        machine = self._machine
        while machine.jobs:
            try:
                start_thread(self._context, self._drive, machine.jobs.popleft().routine)
            except RuntimeError as error:
                machine.stop(f"Could not start a thread: {error}")
        if (machine.outgoing or machine.is_stopping()) and self._wake_writer.empty():
            self._wake_writer.put(None)
        self._changed.notify_all()

    def _drive(self, routine: Routine[T]) -> T:
        result = None
        while True:
            try:
                effect = self.update(routine.send, result)
            except StopIteration as done:
                return done.value  # type: ignore[no-any-return]
            try:
                result = self._perform(effect)
            except INTERRUPTIONS:
                self.update(routine.close)  # Nobody waits for its response any longer.
                raise

    def _perform(self, effect: Effect) -> Any:
        if isinstance(effect, CallUserCode):
            return effect.perform()
        if isinstance(effect, WaitUntil):
            return self._wait(effect)
        return self.update(self._launch)

    def _wait(self, effect: WaitUntil) -> bool:
        timeout = effect.timeout and min(effect.timeout, threading.TIMEOUT_MAX)
        try:
            with self._lock:
                return bool(self._changed.wait_for(effect.condition, timeout))
        except RuntimeError as error:
            # Ctrl-C came just after `wait` released the lock, so `with` failed to release it again.
            if isinstance(error.__context__, INTERRUPTIONS):
                raise error.__context__ from None
            raise

    def _launch(self) -> None:
        machine, config = self._machine, self._machine.config
        if machine.state is not CliState.NEW:
            return
        process = CliProcess(config, config.arguments, lambda: self.update(machine.begin_close))
        self._process = process
        try:
            start_thread(self._context, self._write, process.stdin)
            start_thread(self._context, self._read, process.stdout, machine.receive_stdout)
            start_thread(self._context, self._read, process.stderr, machine.receive_stderr)
            start_thread(self._context, self._supervise, process)
            machine.launched(process.pid)
        except BaseException:
            process.kill()
            machine.end(process.exit_code)
            raise

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe:
            try:
                for frame in iter(self._next_frame, None):
                    rest = memoryview(frame)
                    while rest:
                        rest = rest[pipe.write(rest) :]
            except OSError:
                self.update(self._machine.stop)

    def _next_frame(self) -> bytes | None:
        """Wait for a frame to write. `None` means that there will be no more."""
        while True:
            with self._lock:
                if self._machine.outgoing:
                    return self._machine.outgoing.popleft()
                if self._machine.is_stopping():
                    return None
            self._wake_writer.get()

    def _read(self, pipe: IO[bytes], receive: Callable[[bytes], None]) -> None:
        try:
            with pipe:
                while (data := pipe.read(_READ_SIZE)) and not self._machine.has_ended():
                    self.update(receive, data)
        finally:
            self.update(receive, b"")

    def _supervise(self, process: CliProcess) -> None:
        try:
            self._drive(watch(process, self._machine))
        finally:
            self._drive(shut_down(process, self._machine))
            self.update(self._machine.end, process.exit_code)
