"""Pumps the protocol with threads: one for each pipe, one for the process, one for each job.

One lock guards the protocol. It is never held across a read, a write or the user's code. The
threads are daemons and do not refer to the Query or Session, so neither they nor it can keep the
other alive.

A signal handler's exception, such as Ctrl-C's, can arise at any call or loop of the main thread. No
guard against that holds a loop itself: from 3.12 on, a `try` or `with` can miss what arises there.
"""

from __future__ import annotations

import contextvars
import queue
import threading
from collections.abc import Callable, Generator
from typing import IO, Any

from nexus.cortex._messages import Message
from nexus.cortex._process import Child, refuse_if_inherited, watch, wind_down
from nexus.cortex._protocol import Protocol, State
from nexus.cortex._steps import Flow, Invoke, Step, T, Wait

CUT_SHORT = (KeyboardInterrupt, SystemExit)
_READ_SIZE = 1 << 16


def start_thread(context: contextvars.Context, target: Callable[..., object], *args: Any) -> None:
    """Run `target` on a daemon thread, which sees the variables of `context`."""
    run = context.copy().run
    threading.Thread(target=run, args=(target, *args), name="nexus.cortex", daemon=True).start()


class Pump:
    """Does the I/O of one protocol."""

    def __init__(self, protocol: Protocol) -> None:
        self._child: Child | None = None
        self._protocol = protocol
        self._lock = threading.RLock()  # entered directly: Ctrl-C can split a Condition's `with`
        self._changed = threading.Condition(self._lock)
        self._frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._context = contextvars.copy_context()

    def run(self, flow: Flow[T]) -> T:
        """Perform a call of the owner's."""
        try:
            refuse_if_inherited(self._child)
            return self._drive(flow)
        except CUT_SHORT:
            self.abandon()
            raise

    def turn(self, in_transit: list[Message]) -> Generator[Message, None, None]:
        """The messages up to a result. One that was taken but not yielded stays in `in_transit`."""
        while True:
            refuse_if_inherited(self._child)
            if (message := self._drive(self._protocol.next_message(in_transit))) is None:
                return
            del in_transit[:]  # not `clear()`: Ctrl-C could follow that call, before the yield
            yield message
            if message.type == "result":
                return

    def put_back(self, in_transit: list[Message]) -> None:
        self._tell(self._protocol.put_back, in_transit)

    def abandon(self) -> None:
        self._drive(self._protocol.abandon(by_keyboard=True))

    def close(self) -> None:
        if not (self._child and self._child.is_inherited):
            self._drive(self._protocol.close())

    def _drive(self, flow: Flow[T]) -> T:
        result = None
        while True:
            try:
                step = self._tell(flow.send, result)
            except StopIteration as done:
                return done.value  # type: ignore[no-any-return]
            result = self._perform(step)

    def _perform(self, step: Step) -> Any:
        if isinstance(step, Invoke):
            return step.perform()
        if isinstance(step, Wait):
            return self._wait(step)
        return self._tell(self._launch)

    def _wait(self, step: Wait) -> bool:
        timeout = step.timeout and min(step.timeout, threading.TIMEOUT_MAX)
        try:
            with self._lock:
                return bool(self._changed.wait_for(step.until, timeout))
        except RuntimeError as error:
            # Ctrl-C came just as `wait` let go of the lock, so `with` could not release it.
            if isinstance(error.__context__, CUT_SHORT):
                raise error.__context__ from None
            raise

    def _tell(self, change: Callable[..., T], *args: object) -> T:
        """Make a change to the protocol, and act on what follows from it."""
        with self._lock:
            try:
                return change(*args)
            finally:
                self._flush()

    def _flush(self) -> None:
        protocol = self._protocol
        while protocol.jobs:
            try:
                start_thread(self._context, self._drive, protocol.jobs.popleft())
            except RuntimeError as error:
                protocol.stop(f"Could not start a thread: {error}")
        while protocol.outgoing:
            self._frames.put(protocol.outgoing.popleft())
        if protocol.state is State.STOPPING:
            self._frames.put(None)
        self._changed.notify_all()

    def _launch(self) -> None:
        protocol = self._protocol
        if protocol.state is not State.NEW:
            return
        child = self._child = Child(protocol.plan, lambda: self._tell(protocol.begin_close))
        try:
            start_thread(self._context, self._write, child.stdin)
            start_thread(self._context, self._read, child.stdout, protocol.receive_stdout)
            start_thread(self._context, self._read, child.stderr, protocol.receive_stderr)
            start_thread(self._context, self._supervise, child)
            protocol.launched(child.pid)
        except BaseException:
            child.kill()
            self._frames.put(None)
            protocol.end(child.exit_code)
            raise

    def _write(self, pipe: IO[bytes]) -> None:
        with pipe:
            try:
                for frame in iter(self._frames.get, None):
                    rest = memoryview(frame)
                    while rest:
                        rest = rest[pipe.write(rest) :]
            except OSError:
                self._tell(self._protocol.stop)

    def _read(self, pipe: IO[bytes], receive: Callable[[bytes], None]) -> None:
        try:
            with pipe:
                while (data := pipe.read(_READ_SIZE)) and not self._protocol.has_ended():
                    self._tell(receive, data)
        finally:
            self._tell(receive, b"")

    def _supervise(self, child: Child) -> None:
        try:
            self._drive(watch(child, self._protocol))
        finally:
            self._drive(wind_down(child, self._protocol))
            self._tell(self._protocol.end, child.exit_code)
