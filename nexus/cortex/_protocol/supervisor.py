"""The two routines that follow the CLI's process from its start to its end."""

from __future__ import annotations

from nexus.cortex._effects import Routine, WaitUntil
from nexus.cortex._process.child import POLL_INTERVAL, CliProcess
from nexus.cortex._protocol.machine import StateMachine

# Neither a process nor the user's `abort_event` can be waited for together with other things.
_TICK_INTERVAL = 0.05
# A process outside the CLI's group may keep the pipes open for ever.
_DRAIN_TIMEOUT = 1.0


def watch(process: CliProcess, machine: StateMachine) -> Routine[None]:
    """Return once the CLI has exited or must be stopped."""
    while process.exit_code is None and not machine.is_stopping():
        machine.tick()
        yield WaitUntil(machine.is_stopping, _TICK_INTERVAL)


def shut_down(process: CliProcess, machine: StateMachine) -> Routine[None]:
    """End the process group, and wait until the rest of its output has been read."""
    machine.stop()
    for _ in process.terminate():
        yield WaitUntil(lambda: False, POLL_INTERVAL)
    yield WaitUntil(machine.is_drained, _DRAIN_TIMEOUT)
