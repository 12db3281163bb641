"""One chat turn, read across as many connections as it takes.

Every frame is handed over exactly once and in order, or an error is raised. A cut is mended by a
GET with the id of the last frame handed over. The message is never sent again, and there is no
resuming without a cursor, which could replay the answer before this one.
"""

from __future__ import annotations

from typing import Any, Final, TypeVar

from nexus._core.chat.access import ChatAccess, turns_differ
from nexus._core.flow.steps import Flow, ItemFlow, Response, Sleep
from nexus._core.http.call import Call
from nexus._core.http.config import Config
from nexus._core.http.credentials import fits_header
from nexus._core.http.request import prepare
from nexus._core.http.retry import delay_after, is_transient, send_once
from nexus._core.http.sse import EventSplitter
from nexus._core.http.streams import StreamReader, parse_frame
from nexus._core.log import logger
from nexus.errors import NexusConnectionError, NexusError, NexusTimeoutError
from nexus.models import ChatTurnStatus

T = TypeVar("T")

MAX_RESUMES_WITHOUT_PROGRESS: Final = 5

_OPENERS = ("start", "start-step", "text-start", "reasoning-start", "tool-input-start")
_ENDINGS = ("finish", "abort", "error")


class _OtherTurnError(Exception):
    """A resumed stream holds frames of another turn."""


class TurnReader(StreamReader[T]):
    """Follows a turn to its end. A subclass says, in `_convert`, what each frame becomes."""

    keep_alive: T | None = None
    """What to hand over for bytes that bring no frame, if anything."""

    def __init__(self, access: ChatAccess, response: Response, cursor: str | None = None) -> None:
        super().__init__(access.config, response)
        self.access = access
        self.cursor = cursor
        self._joined_at = cursor
        self._reopened: set[str] = set()  # the openers with no id that were handed over
        self._ending: str | None = None  # the last of `_ENDINGS` that was seen
        self._fruitless = 0  # resume requests since the last new frame
        self._waited = 0.0

    @property
    def turn_id(self) -> str | None:
        """The id of this turn, once a frame has told it."""
        return _position(self.cursor)[0]

    def was_stopped(self) -> Flow[bool]:
        """Whether the server says that this turn was stopped.

        Its frames cannot tell: some providers report a stop as an `error` chunk.
        """
        try:
            status = yield from self.access.status()
        except NexusError:
            return False
        return (
            isinstance(status, ChatTurnStatus)
            and status.outcome == "stopped"
            and not turns_differ(self.turn_id, status.turn_id)
        )

    def _convert(self, frame: dict[str, Any], event_id: str | None) -> T | None:
        """What to hand over for a frame, if anything."""
        raise NotImplementedError

    def _items(self) -> ItemFlow[T]:
        while not self.closed:
            try:
                yield from self._read_connection()
            except NexusConnectionError as error:
                cut = error
            except _OtherTurnError:
                if self._ending == "finish":
                    return
                raise NexusConnectionError(
                    "The stream could not be resumed: the chat has moved on to another turn."
                ) from None
            else:
                return (yield from self._drain())
            self.response.close()
            try:
                yield from self._reconnect(cut)
            except NexusError:
                if self._ending == "finish":  # nothing is missing but the closing line
                    return
                raise

    def _read_connection(self) -> ItemFlow[T]:
        """Hand over the new frames of the current connection. Raises if it ends too soon."""
        read, splitter = self._read_step(), EventSplitter()
        resumed = self.cursor is not None
        while data := (yield read):
            item = None
            for event in splitter.feed(data):
                if event.data == "[DONE]":
                    # From a server that has lost the turn, this is all that a resume brings.
                    if self._fruitless and self._ending is None:
                        raise NexusConnectionError("The resumed stream was empty.")
                    return
                event_id = event.id or None
                if resumed and event_id and self._was_handed_over(event_id):
                    continue
                frame = parse_frame(event)
                if frame is None or self._is_repeated_opener(frame, event_id):
                    continue
                if event_id:
                    self.cursor, self._fruitless = event_id, 0
                if (item := self._convert(frame, event_id)) is not None:
                    yield item
            if item is None and self.keep_alive is not None:
                yield self.keep_alive
        raise NexusConnectionError("The stream ended before the turn did.")

    def _was_handed_over(self, event_id: str) -> bool:
        (turn, number), (last_turn, last_number) = _position(event_id), _position(self.cursor)
        if turn is None or last_turn is None:
            return False
        if turn != last_turn:
            raise _OtherTurnError
        return number <= last_number

    def _is_repeated_opener(self, frame: dict[str, Any], event_id: str | None) -> bool:
        """Note where a frame opens or ends something. A resume opens each open block again."""
        kind = frame.get("type")
        if kind == "text-delta":
            return False
        if kind in _ENDINGS:
            self._ending = kind
        elif kind in _OPENERS and not event_id:
            block = f"{kind} {frame.get('id') or frame.get('toolCallId')}"
            # Until the cursor has moved, a caller who joined midway may still lack some openers.
            if self._fruitless and (self.cursor != self._joined_at or block in self._reopened):
                return True
            self._reopened.add(block)
        return False

    def _reconnect(self, cut: NexusError) -> Flow[None]:
        """Replace the connection that `cut` ended, or raise."""
        if self.cursor is None or self.cursor.isspace() or not fits_header(self.cursor):
            raise _given_up(cut, "No event had given an id to resume from")
        if self.config.max_retries == 0:
            raise _given_up(cut, "max_retries=0 forbids resuming")
        tries = 1 if self._ending == "finish" else MAX_RESUMES_WITHOUT_PROGRESS
        if not self._fruitless:
            self._waited = 0.0
        while self._fruitless < tries:
            if self._fruitless:
                delay = delay_after(cut, self._fruitless)
                self._waited += delay
                if self._waited > self.config.max_total_retry_wait:
                    raise _given_up(cut, "To wait longer would pass max_total_retry_wait")
                yield Sleep(delay)
            if self.closed:
                return
            self._fruitless += 1
            logger.info("Resuming the chat stream after event %s: %s", self.cursor, cut)
            try:
                call = self.access.resume_call(self.cursor)
                self.response = yield from self.access.perform(_open_once, call)
            except NexusError as error:
                if not is_transient(error):
                    raise
                cut = error
            else:
                return
        raise _given_up(cut, f"{tries} resume requests in a row brought nothing new")


def _open_once(config: Config, call: Call[Any]) -> Flow[Response]:
    response = yield from send_once((yield from prepare(config, call, stream=True)))
    if response.connection is None:
        raise NexusConnectionError("The answer to a resume request is not an event stream.")
    return response


def _position(event_id: str | None) -> tuple[str | None, int]:
    """The turn and the number in an id of the form `<turn>:<n>`; no turn for another form."""
    turn, _, number = (event_id or "").rpartition(":")
    return (turn, int(number)) if turn and number.isdecimal() and len(number) < 20 else (None, 0)


def _given_up(cut: NexusError, why: str) -> NexusConnectionError:
    message = f"The answer is incomplete. {why}. The last failure: {cut}"
    if isinstance(cut, NexusTimeoutError):
        return NexusTimeoutError(message, timeout=cut.timeout)
    return NexusConnectionError(message)
