"""Shows an answer as it arrives, and stops its turn when the reader is interrupted.

The text goes to standard output, which a notebook appends to and never reads as HTML or Markdown.
So there is one way for notebooks and terminals, and each word is sent once.
"""

from __future__ import annotations

import re
import sys
from typing import Any, Final, Self

import attrs

from nexus._core.call import Call
from nexus._core.chat.turn import Turn
from nexus._core.config import Config
from nexus._core.fetch import fetch
from nexus._core.log import logger
from nexus._core.steps import Flow
from nexus.errors import NexusError
from nexus.models import ChatStopResult

_STOP_TIMEOUT: Final = 5.0
# Terminals and notebooks obey these: they can recolour, overwrite or hide what was shown.
_CONTROLS: Final = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Printer:
    """Appends text to standard output, and ends the line on leaving."""

    def __init__(self) -> None:
        self._encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        # A kernel flushes by itself a few times a second. A message for each word can pass
        # Jupyter's rate limit, beyond which output is dropped.
        self._flush = not hasattr(sys.stdout, "flush_interval")
        self._is_mid_line = False

    def write(self, delta: object) -> None:
        if isinstance(delta, str) and (text := _CONTROLS.sub("", delta)):
            self._is_mid_line = not text.endswith("\n")
            showable = text.encode(self._encoding, "replace").decode(self._encoding)
            print(showable, end="", flush=self._flush)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        print(end="\n" if self._is_mid_line else "", flush=True)


def stop_after(interrupt: BaseException, turn: Turn[Any]) -> Flow[None]:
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
