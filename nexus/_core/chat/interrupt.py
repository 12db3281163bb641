"""Stops a turn on the server after the user has interrupted its display."""

from __future__ import annotations

from typing import Any, Final

from nexus._core.chat.turn import TurnReader
from nexus._core.flow.deadline import DeadlineError, within
from nexus._core.flow.steps import Flow
from nexus._core.log import logger
from nexus.errors import NexusError

_STOP_TIMEOUT: Final = 5.0  # short, because the user is waiting to get control back


def stop_after(interrupt: BaseException, turn: TurnReader[Any]) -> Flow[None]:
    """Ask the server to stop `turn`. A failure is noted on `interrupt`, and never replaces it.

    The turn's id makes sure that no later turn is stopped. Before the first frame it is not known.
    """
    try:
        yield from within(_STOP_TIMEOUT, turn.access.stop(turn.turn_id))
    except (NexusError, DeadlineError) as error:
        reason = str(error) or f"no response in {_STOP_TIMEOUT:g} s"
        note = f"The turn could not be stopped, and may still be running: {reason}"
        interrupt.add_note(note)
        logger.warning(note)
