"""Shows an answer as it arrives.

The text goes to standard output, which a notebook appends to and never reads as HTML or Markdown.
So there is one way for notebooks and terminals, and each word is sent once.
"""

from __future__ import annotations

import re
import sys
from typing import Final, Self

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
