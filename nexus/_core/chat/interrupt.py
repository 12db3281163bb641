"""Stops a turn on the server after the user has interrupted its display."""

from __future__ import annotations

from typing import Any, Final

import attrs

from nexus._core.chat.turn import TurnReader
from nexus._core.flow.steps import Flow
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.fetch import fetch
from nexus._core.log import logger
from nexus.errors import NexusError
from nexus.models import ChatStopResult

_STOP_TIMEOUT: Final = 5.0


def stop_after(interrupt: BaseException, turn: TurnReader[Any]) -> Flow[None]:
    """Ask the server to stop `turn`. A failure is noted on `interrupt`, and never replaces it.

    The id keeps a later turn of the chat safe. Before the first frame there is none to give.
    """
    body = {} if turn.turn_id is None else {"turnId": turn.turn_id}
    call = turn.access.call("POST", "/chat/stop", body=body, result=ChatStopResult)
    try:
        yield from turn.access.perform(_fetch_briefly, call)
    except NexusError as error:
        note = f"The turn could not be stopped, and may still be running: {error}"
        interrupt.add_note(note)
        logger.warning(note)


def _fetch_briefly(config: Config, call: Call[Any]) -> Flow[Any]:
    """Whoever interrupted is waiting to have control back."""
    timeout = min(config.timeout or _STOP_TIMEOUT, _STOP_TIMEOUT)
    return fetch(attrs.evolve(config, timeout=timeout, max_retries=0), call)
