"""Server-sent events from bytes that arrive in any pieces.

sseclient-py parses the events. But it pulls its own input, which an async client cannot supply, and
it would yield a last event that was cut short. So it is given whole events only, and the bytes
after the last blank line wait here. Each byte is searched once.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from sseclient import Event, SSEClient

from nexus.errors import NexusError

MAX_EVENT_SIZE: Final = 16 * 2**20

_BOM_START = 0xEF


class _Parser(SSEClient):
    """sseclient-py over a list that is refilled, without its own search for where events end."""

    def __init__(self) -> None:
        super().__init__(event_source=())
        self.whole_events: list[bytes] = []

    def _read(self) -> list[bytes]:
        # A private hook of sseclient-py. Its own version would split every line a second time.
        return self.whole_events


class EventSplitter:
    """Splits the bytes of one connection into events."""

    def __init__(self) -> None:
        self._waiting = bytearray()  # with every line ending as a line feed
        self._after_cr = False
        self._begun = False
        self._parser = _Parser()

    @property
    def has_partial_event(self) -> bool:
        """Whether bytes are waiting for the blank line that would end their event."""
        return bool(self._waiting.strip())

    def feed(self, data: bytes) -> Iterable[Event]:
        """The events that `data` completes. Read them all before feeding more."""
        if self._after_cr or b"\r" in data:
            data = self._with_line_feeds(data)
        waiting = self._waiting
        if not waiting and data.endswith(b"\n\n"):  # the usual case: nothing to hold back
            return self._parse(data)

        searched = max(len(waiting) - 1, 0)
        waiting += data
        first = waiting.find(b"\n\n", searched)
        if (len(waiting) if first < 0 else first) > MAX_EVENT_SIZE:
            waiting.clear()
            raise NexusError(
                f"A stream event is larger than the limit of {MAX_EVENT_SIZE >> 20} MiB."
            )
        if first < 0:
            return ()
        end = waiting.rfind(b"\n\n", first) + 2
        self._waiting = waiting[end:]
        del waiting[end:]
        return self._parse(bytes(waiting))

    def _with_line_feeds(self, data: bytes) -> bytes:
        if self._after_cr:  # a CRLF that was split in two is still one line ending
            data = data.removeprefix(b"\n")
        self._after_cr = data.endswith(b"\r")
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")

    def _parse(self, events: bytes) -> Iterable[Event]:
        # The parser drops a BOM at the start of each block, but only the stream's start has one.
        if self._begun and events[0] == _BOM_START:
            events = b"\n" + events
        self._begun = True
        self._parser.whole_events = events.split(b"\n\n")[:-1]
        return self._parser.events()
