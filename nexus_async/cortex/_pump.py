"""Pumps the protocol on the event loop: a transport for each pipe, a task for each job.

The loop lets one party in at a time, so there is no lock. A plain function of the user's runs on a
thread of its own, since it may block. No task refers to the Query or Session, so dropping it is
noticed.
"""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import inspect
import sys
import threading
from collections.abc import Callable
from typing import Any

from nexus.cortex._checks import is_async
from nexus.cortex._errors import CortexError
from nexus.cortex._process import Child, refuse_if_inherited, watch, wind_down
from nexus.cortex._protocol import Protocol, State
from nexus.cortex._pump import start_thread
from nexus.cortex._steps import Flow, Invoke, Outcome, Step, T, Wait

if sys.platform == "win32":
    from asyncio.windows_utils import Popen  # its pipes are of the kind that the loop can use
else:
    from subprocess import Popen

_UNWIND = 0.25  # seconds for cancelled callbacks to finish


class Event(asyncio.Event):
    """A callback's `signal`: awaited on the loop, and blocking on a plain callback's thread."""

    def __init__(self) -> None:
        super().__init__()
        self._loop_thread, self._for_threads = threading.get_ident(), threading.Event()

    def set(self) -> None:
        super().set()
        self._for_threads.set()

    def wait(self, timeout: float | None = None) -> Any:
        if threading.get_ident() != self._loop_thread:
            return self._for_threads.wait(timeout)
        return super().wait() if timeout is None else self._wait_at_most(timeout)

    async def _wait_at_most(self, timeout: float) -> bool:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(super().wait(), timeout)
        return self.is_set()


class _Output(asyncio.Protocol):
    def __init__(self, receive: Callable[[bytes], None]) -> None:
        self._receive = receive

    def data_received(self, data: bytes) -> None:
        self._receive(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._receive(b"")


class _Input(asyncio.BaseProtocol):
    def __init__(self, on_broken: Callable[[], None]) -> None:
        self._on_broken = on_broken

    def connection_lost(self, exc: Exception | None) -> None:
        if exc is not None:
            self._on_broken()


class Pump:
    """Does the I/O of one protocol, on the loop that first uses it."""

    def __init__(self, protocol: Protocol) -> None:
        self._child: Child | None = None
        self._protocol = protocol
        self._changed = asyncio.Event()
        self._context = contextvars.copy_context()
        self._supervisor: asyncio.Task[None] | None = None
        self._jobs: set[asyncio.Task[Any]] = set()
        self._stdin: asyncio.WriteTransport | None = None
        self._outputs: list[asyncio.ReadTransport] = []

    async def run(self, flow: Flow[T]) -> T:
        """Perform a call of the owner's."""
        refuse_if_inherited(self._child)
        loop = asyncio.get_running_loop()
        if self._supervisor and self._supervisor.get_loop() is not loop:
            raise CortexError("This session belongs to the event loop that started it.")
        try:
            return await self._drive(flow)
        except asyncio.CancelledError:
            await self._drive(self._protocol.abandon(by_keyboard=False))
            raise

    async def close(self) -> None:
        if self._protocol.closed and self._protocol.has_ended():
            return
        if self._child and self._child.is_inherited:
            return
        self._jobs.discard(asyncio.current_task())  # a callback that closes is not cancelled for it
        await self.run(self._protocol.close())
        if self._jobs:
            await asyncio.wait(self._jobs, timeout=_UNWIND)

    async def _drive(self, flow: Flow[T]) -> T:
        result = None
        while True:
            try:
                step = self._tell(flow.send, result)
            except StopIteration as done:
                return done.value  # type: ignore[no-any-return]
            result = await self._perform(step)

    async def _perform(self, step: Step) -> Any:
        if isinstance(step, Invoke):
            return await _invoke(step)
        if isinstance(step, Wait):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(step.timeout):
                    while not step.until():
                        await self._changed.wait()
            return bool(step.until())
        return self._tell(self._launch)

    def _tell(self, change: Callable[..., T], *args: object) -> T:
        """Make a change to the protocol, and act on what follows from it."""
        try:
            return change(*args)
        finally:
            self._flush()

    def _flush(self) -> None:
        protocol = self._protocol
        while protocol.jobs:
            work = self._drive(protocol.jobs.popleft())
            job = asyncio.create_task(work, context=self._context.copy())
            self._jobs.add(job)
            job.add_done_callback(self._jobs.discard)
        if self._stdin is not None:
            while protocol.outgoing and not self._stdin.is_closing():
                self._stdin.write(protocol.outgoing.popleft())
            if protocol.outgoing:  # the CLI has closed its end
                protocol.stop()
            if protocol.is_stopping():
                self._stdin.close()
        if protocol.closed and protocol.has_ended():
            for job in self._jobs:
                if not job.cancelling() and job is not asyncio.current_task():
                    job.cancel()
        self._changed.set()
        self._changed.clear()

    def _launch(self) -> None:
        if self._protocol.state is State.NEW:
            child = self._child = Child(self._protocol.plan, self._hang_up, Popen)
            self._supervisor = asyncio.create_task(self._supervise(child))
            self._supervisor.add_done_callback(lambda _: self._tell(self._release, child))
            self._protocol.launched(child.pid)

    async def _supervise(self, child: Child) -> None:
        protocol, loop = self._protocol, asyncio.get_running_loop()
        await self._connect(child.stdout, protocol.receive_stdout)
        await self._connect(child.stderr, protocol.receive_stderr)
        writer = _Input(lambda: self._tell(protocol.stop))
        self._stdin, _ = await loop.connect_write_pipe(lambda: writer, child.stdin)
        try:
            await self._drive(watch(child, protocol))
        except asyncio.CancelledError:  # the loop is shutting down, and waits for this task
            protocol.begin_close()
        await self._drive(wind_down(child, protocol))

    async def _connect(self, pipe: object, receive: Callable[[bytes], None]) -> None:
        reader = _Output(lambda data: self._tell(receive, data))
        transport, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: reader, pipe)
        self._outputs.append(transport)

    def _release(self, child: Child) -> None:
        """Follows the supervisor however it ended, even if it was cancelled before it began."""
        for transport in self._outputs:
            transport.close()
        if self._stdin is None:
            child.discard()
        elif self._stdin.get_write_buffer_size():
            self._stdin.abort()
        child.kill()
        self._protocol.end(child.exit_code)

    def _hang_up(self) -> None:
        """The interpreter is exiting, and the loop may never run again."""
        assert self._child is not None
        self._protocol.closed = True
        self._child.stdin.close()
        for task in (self._supervisor, *self._jobs):
            task._log_destroy_pending = False  # type: ignore[union-attr]


async def _invoke(step: Invoke) -> Outcome:
    try:
        outcome = step.perform() if is_async(step.function) else await _on_thread(step)
        return Outcome(await outcome.value) if inspect.isawaitable(outcome.value) else outcome
    except GeneratorExit:
        raise
    except BaseException as error:  # cancellation too: the job answers if it still can, and ends
        await asyncio.sleep(0)  # if the whole loop is ending, let the supervisor close first
        return Outcome(error=error)


async def _on_thread(step: Invoke) -> Outcome:
    # Not `to_thread`: a few blocked callbacks would fill its pool, and hold up the exit.
    loop = asyncio.get_running_loop()
    outcomes: asyncio.Queue[Outcome] = asyncio.Queue()

    def perform() -> None:
        outcome = step.perform()
        with contextlib.suppress(RuntimeError):  # the loop has closed meanwhile
            loop.call_soon_threadsafe(outcomes.put_nowait, outcome)

    start_thread(contextvars.copy_context(), perform)
    return await outcomes.get()
