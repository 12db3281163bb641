"""Waits for the result of one turn. This is the shared part of `run` and `ask`."""

from __future__ import annotations

from nexus.cortex import _checks as check
from nexus.cortex._effects import CallOutcome, CallUserCode, Routine, TimeLimit, WaitUntil
from nexus.cortex._errors import CortexTimeoutError
from nexus.cortex._messages import ResultMessage, describe_failure
from nexus.cortex._protocol.inbox import CliTurn
from nexus.cortex._protocol.machine import StateMachine

_INTERRUPT_TIMEOUT = 2.0


def time_limit(timeout: object) -> TimeLimit:
    return TimeLimit(None if timeout is None else check.positive("timeout", timeout, whole=False))


def await_result(machine: StateMachine, turn: CliTurn, limit: TimeLimit) -> Routine[ResultMessage]:
    """The result of `turn`, if the turn succeeds within `limit` and its answer is valid."""

    def is_finished() -> bool:
        return turn.result is not None or machine.is_over()

    if not (yield WaitUntil(is_finished, limit.remaining)):
        machine.send_request({"subtype": "interrupt"})
        if (yield WaitUntil(is_finished, _INTERRUPT_TIMEOUT)):
            raise timeout_error(machine, limit, "The turn was interrupted.", turn.result)
        yield from machine.close(limit)
        detail = "The turn did not stop, so the CLI was closed."
        raise timeout_error(machine, limit, detail, turn.result)
    if turn.result is None:
        raise machine.error()
    return (yield from require_success(machine, turn.result))


def require_success(machine: StateMachine, result: ResultMessage) -> Routine[ResultMessage]:
    """`result`, unless its turn failed or its answer is invalid."""
    if result.is_error:
        raise machine.error(describe_failure(result), result)
    if machine.config.output is not None:
        outcome: CallOutcome = yield CallUserCode(getattr, (result, "output"))
        outcome.unwrap()  # Reading `output` raises if the answer is invalid.
    return result


def timeout_error(
    machine: StateMachine, limit: TimeLimit, detail: str, result: ResultMessage | None = None
) -> CortexTimeoutError:
    return CortexTimeoutError(
        f"No answer arrived within the timeout ({limit.seconds:g} s). {detail}",
        timeout=limit.seconds,
        exit_code=machine.exit_code,
        stderr=machine.stderr.tail,
        result=result,
    )
