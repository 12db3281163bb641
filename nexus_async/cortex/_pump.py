"""Runs the state machine on the event loop.

The machine decides what should happen, and this pump makes it happen. It has a transport for each
of the CLI's three pipes, a task that supervises the process, and a task for each background job.
The user's own task runs the routine behind each call.

The loop runs only one of these at a time, so there is no lock. Every change goes through `_update`,
which then starts new jobs, writes new frames and wakes all waiting routines. A callback that is a
plain function runs on a thread of its own, because it may block. No task refers to the Query or
Session, so an unused one is garbage collected and its CLI is closed.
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
from nexus.cortex._effects import (
    BackgroundJob,
    CallOutcome,
    CallUserCode,
    Effect,
    Routine,
    T,
    WaitUntil,
)
from nexus.cortex._errors import CortexError
from nexus.cortex._process.child import CliProcess, refuse_if_inherited
from nexus.cortex._protocol.machine import CliState, StateMachine
from nexus.cortex._protocol.supervisor import shut_down, watch
from nexus.cortex._pump import start_thread

if sys.platform == "win32":
    from asyncio.windows_utils import Popen  # The loop can use only this kind of pipe.
else:
    from subprocess import Popen

_CANCEL_TIMEOUT = 0.25  # The seconds that `close` gives cancelled callbacks to finish.


class CallbackSignal(asyncio.Event):
    """A callback's `signal`. `wait` is awaited on the loop, and blocks on any other thread."""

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


class _PipeReader(asyncio.Protocol):
    def __init__(self, receive: Callable[[bytes], None]) -> None:
        self._receive = receive

    def data_received(self, data: bytes) -> None:
        self._receive(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._receive(b"")


class _PipeWriter(asyncio.BaseProtocol):
    def __init__(self, on_broken: Callable[[], None]) -> None:
        self._on_broken = on_broken

    def connection_lost(self, exc: Exception | None) -> None:
        if exc is not None:
            self._on_broken()


class TaskPump:
    """Does the I/O of one state machine, on the loop that first uses it."""

    def __init__(self, machine: StateMachine) -> None:
        self._process: CliProcess | None = None
        self._machine = machine
        self._changed = asyncio.Event()
        self._context = contextvars.copy_context()
        self._supervisor: asyncio.Task[None] | None = None
        self._jobs: set[asyncio.Task[Any]] = set()  # The loop keeps only weak references to tasks.
        self._cancel_on_close: set[asyncio.Task[Any]] = set()
        self._stdin: asyncio.WriteTransport | None = None
        self._outputs: list[asyncio.ReadTransport] = []

    async def run(self, routine: Routine[T]) -> T:
        """Run the routine behind one of the user's calls."""
        refuse_if_inherited(self._process)
        loop = asyncio.get_running_loop()
        if self._supervisor and self._supervisor.get_loop() is not loop:
            raise CortexError("This session belongs to the event loop that started it.")
        try:
            return await self._drive(routine)
        except asyncio.CancelledError:
            await self._drive(self._machine.abandon(by_keyboard=False))
            raise

    async def close(self) -> None:
        if self._machine.closed and self._machine.has_ended():
            return
        if self._process and self._process.is_inherited:
            return
        self._cancel_on_close.discard(asyncio.current_task())  # A callback may be the caller.
        await self.run(self._machine.close())
        await self.wait_for_cancelled_jobs()

    async def wait_for_cancelled_jobs(self) -> None:
        if self._cancel_on_close:
            await asyncio.wait(self._cancel_on_close, timeout=_CANCEL_TIMEOUT)

    async def _drive(self, routine: Routine[T]) -> T:
        result = None
        while True:
            try:
                effect = self._update(routine.send, result)
            except StopIteration as done:
                return done.value  # type: ignore[no-any-return]
            try:
                result = await self._perform(effect)
            except asyncio.CancelledError:
                self._update(routine.close)  # Nobody waits for its response any longer.
                raise

    async def _perform(self, effect: Effect) -> Any:
        if isinstance(effect, CallUserCode):
            return await _call_user_code(effect)
        if isinstance(effect, WaitUntil):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(effect.timeout):
                    while not effect.condition():
                        await self._changed.wait()
            return bool(effect.condition())
        return self._update(self._launch)

    def _update(self, change: Callable[..., T], *args: object) -> T:
        """Make a change to the machine, and act on its consequences."""
        try:
            return change(*args)
        finally:
            self._react()

    def _react(self) -> None:
        machine = self._machine
        while machine.jobs:
            self._start_job(machine.jobs.popleft())
        if self._stdin is not None:
            while machine.outgoing and not self._stdin.is_closing():
                self._stdin.write(machine.outgoing.popleft())
            if machine.outgoing:  # The CLI has closed its end of the pipe.
                machine.stop()
            if machine.is_stopping():
                self._stdin.close()
        if machine.closed and machine.has_ended():
            for task in self._cancel_on_close:
                if not task.cancelling() and task is not asyncio.current_task():
                    task.cancel()
        self._changed.set()
        self._changed.clear()

    def _start_job(self, job: BackgroundJob) -> None:
        task = asyncio.create_task(self._drive(job.routine), context=self._context.copy())
        self._jobs.add(task)
        task.add_done_callback(self._jobs.discard)
        if not job.survives_close:
            self._cancel_on_close.add(task)
            task.add_done_callback(self._cancel_on_close.discard)

    def _launch(self) -> None:
        if self._machine.state is CliState.NEW:
            config = self._machine.config
            process = self._process = CliProcess(config, config.arguments, self._on_exit, Popen)
            self._supervisor = asyncio.create_task(self._supervise(process))
            self._supervisor.add_done_callback(lambda _: self._update(self._release, process))
            self._machine.launched(process.pid)

    async def _supervise(self, process: CliProcess) -> None:
        machine, loop = self._machine, asyncio.get_running_loop()
        await self._connect(process.stdout, machine.receive_stdout)
        await self._connect(process.stderr, machine.receive_stderr)
        writer = _PipeWriter(lambda: self._update(machine.stop))
        self._stdin, _ = await loop.connect_write_pipe(lambda: writer, process.stdin)
        try:
            await self._drive(watch(process, machine))
        except asyncio.CancelledError:  # The loop is shutting down, and waits for this task.
            machine.begin_close()
        await self._drive(shut_down(process, machine))

    async def _connect(self, pipe: object, receive: Callable[[bytes], None]) -> None:
        reader = _PipeReader(lambda data: self._update(receive, data))
        transport, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: reader, pipe)
        self._outputs.append(transport)

    def _release(self, process: CliProcess) -> None:
        """Clean up after the supervisor, even if it was cancelled before it could start."""
        for transport in self._outputs:
            transport.close()
        if self._stdin is None:
            process.discard()
        elif self._stdin.get_write_buffer_size():
            self._stdin.abort()
        process.kill()
        self._machine.end(process.exit_code)

    def _on_exit(self) -> None:
        """The interpreter is exiting, and the loop may never run again."""
        assert self._process is not None
        self._machine.closed = True
        self._process.stdin.close()
        # asyncio has no public way to drop a pending task without a warning on stderr.
        for task in (self._supervisor, *self._jobs):
            task._log_destroy_pending = False  # type: ignore[union-attr]


async def _call_user_code(effect: CallUserCode) -> CallOutcome:
    try:
        outcome = effect.perform() if is_async(effect.function) else await _on_thread(effect)
        return CallOutcome(await outcome.value) if inspect.isawaitable(outcome.value) else outcome
    except GeneratorExit:
        raise
    except BaseException as error:  # Even a cancelled job responds to the CLI if it still can.
        await asyncio.sleep(0)  # If the whole loop is ending, let the supervisor close first.
        return CallOutcome(error=error)


async def _on_thread(effect: CallUserCode) -> CallOutcome:
    # With `to_thread`, a few blocked callbacks would fill its pool and delay the exit.
    loop = asyncio.get_running_loop()
    outcomes: asyncio.Queue[CallOutcome] = asyncio.Queue()

    def perform() -> None:
        outcome = effect.perform()
        with contextlib.suppress(RuntimeError):  # The loop may have closed by now.
            loop.call_soon_threadsafe(outcomes.put_nowait, outcome)

    start_thread(contextvars.copy_context(), perform)
    return await outcomes.get()
