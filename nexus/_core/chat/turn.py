"""Reads one chat turn, across as many connections as it takes.

Every frame is yielded exactly once and in order, or an error is raised.

The server numbers a turn's events, and the id of the last one that was yielded is the *cursor*.
When the connection is cut, the partial event is dropped, and a GET with `Last-Event-ID` asks for
the rest. The message itself is never sent again. Without a cursor there is no resuming, because the
server could then replay the turn before this one.

A resumed stream can repeat things in two ways. It may start too early, which the event numbers
show. And it first opens each unfinished text or tool block again, in frames that have no id.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar

from nexus._core.chat.access import ChatAccess, turns_differ
from nexus._core.flow.middleware import DeadlineError, within
from nexus._core.flow.steps import Flow, ItemFlow, Response
from nexus._core.http.credentials import fits_header
from nexus._core.http.retry import RetryBudget, is_transient
from nexus._core.http.sse import EventSplitter
from nexus._core.http.streams import StreamReader, parse_frame
from nexus._core.log import logger
from nexus.errors import (
    NexusApiError,
    NexusConnectionError,
    NexusError,
    NexusJobError,
    NexusTimeoutError,
)
from nexus.models import ChatTurnStatus

T = TypeVar("T")

MAX_RESUMES_WITHOUT_PROGRESS: Final = 5

_STOP_TIMEOUT: Final = 5.0  # short, because the user is waiting to get control back
_OPENERS = ("start", "start-step", "text-start", "reasoning-start", "tool-input-start")


class _OtherTurnError(Exception):
    """A resumed stream holds frames of another turn."""


class TurnReader(StreamReader[T]):
    """Follows a turn to its end. A subclass says, in `_convert`, what each frame becomes.

    Attributes:
        cursor: The id of the last event that was yielded.
        failure_text: Why the turn failed, if a frame has said that it did. It may still turn out
            to have been stopped.
        is_agent_silent: Tells whether an empty stream is the whole answer. Without it, an empty
            stream counts as cut.
    """

    keep_alive: T | None = None
    """What to yield for bytes that complete no frame, if anything."""

    def __init__(self, access: ChatAccess, response: Response, cursor: str | None = None) -> None:
        super().__init__(access.config, response)
        self.access = access
        self.cursor = cursor
        self.failure_text: str | None = None
        self.is_agent_silent: Callable[[], Flow[bool]] | None = None
        self._joined_at = cursor
        self._reopened: set[str] = set()  # the openers without an id that were yielded
        self._has_finished = False
        self._last_error_at: object = self  # the cursor at the last `error` frame, once one came
        self._stopped: bool | None = None
        self._resumes: RetryBudget | None = None  # from a cut until the next new event

    @property
    def turn_id(self) -> str | None:
        """The id of this turn, once an event has shown it."""
        return _position(self.cursor)[0]

    def was_stopped(self) -> Flow[bool]:
        """Whether the server says that this turn was stopped.

        The frames cannot tell, because some providers report a stop as an `error` chunk.
        """
        if self._stopped is None:
            try:
                status = yield from self._in_span(self.access.status())
            except NexusError:
                status = None
            self._stopped = (
                isinstance(status, ChatTurnStatus)
                and status.outcome == "stopped"
                and not turns_differ(self.turn_id, status.turn_id)
            )
        return self._stopped

    def _convert(self, frame: dict[str, Any], event_id: str | None) -> T | None:
        """What to yield for a frame, if anything."""
        raise NotImplementedError

    @property
    def _has_ended(self) -> bool:
        """Whether the turn's own ending has arrived. Frames after an `error` show it went on."""
        return self._has_finished or self._last_error_at == self.cursor

    def _items(self) -> ItemFlow[T]:
        while not self.closed:
            try:
                yield from self._read_connection()
                break
            except NexusConnectionError as error:
                cut = error
            except _OtherTurnError:
                if self._has_ended:
                    break
                raise NexusConnectionError(
                    "The stream could not be resumed: the chat has moved on to another turn."
                ) from None
            self.response.close()
            try:
                yield from self._in_span(self._reconnect(cut))
            except NexusError:
                if self._has_ended:
                    break
                raise
        is_failure = self.failure_text is not None and not self.closed
        if self.span is not None and is_failure and not (yield from self.was_stopped()):
            self.span.end(NexusJobError("The turn failed.", last=None))

    def _read_connection(self) -> ItemFlow[T]:
        """Yield the new frames of the current connection. Raise if it ends before the turn does."""
        read, splitter, span = self._read_step(), EventSplitter(), self.span
        is_resumed = self.cursor is not None
        is_empty = not is_resumed
        while data := (yield read):
            item = None
            for event in splitter.feed(data):
                if event.data == "[DONE]":
                    # A server that has lost the turn responds to a resume with only this.
                    if self._resumes is not None and not self._has_ended:
                        raise NexusConnectionError("The resumed stream was empty.")
                    return (yield from self._drain())
                event_id = event.id or None
                if is_resumed and event_id and self._was_yielded(event_id):
                    continue
                if (frame := parse_frame(event)) is None:
                    continue
                if event_id:
                    self.cursor, self._resumes = event_id, None
                is_empty = False
                if frame.get("type") != "text-delta" and not self._note(frame, event_id):
                    continue
                if span is not None:
                    span.note_chunk()
                if (item := self._convert(frame, event_id)) is not None:
                    yield item
            if item is None and self.keep_alive is not None:
                yield self.keep_alive
        is_whole = self._has_ended  # `[DONE]` is optional
        if is_empty and self.is_agent_silent is not None:
            is_whole = yield from self._in_span(self.is_agent_silent())
        if not is_whole or splitter.has_partial_event:
            raise NexusConnectionError("The stream ended before the turn did.")

    def _was_yielded(self, event_id: str) -> bool:
        (turn, number), (last_turn, last_number) = _position(event_id), _position(self.cursor)
        if turn is None or last_turn is None:
            return False
        if turn != last_turn:
            raise _OtherTurnError
        return number <= last_number

    def _note(self, frame: dict[str, Any], event_id: str | None) -> bool:
        """Take note of a frame that opens or ends something. Return whether the frame is new."""
        kind = frame.get("type")
        if kind == "error":
            self._last_error_at, self.failure_text = self.cursor, str(frame.get("errorText"))
        elif kind in ("finish", "abort"):
            self._has_finished, reason = True, frame.get("finishReason")
            if reason == "error" and self.failure_text is None:
                self.failure_text = "the model ended with an error"
            if self.span is not None:
                self.span.note_finish(reason)
        elif kind in _OPENERS and not event_id:
            block = f"{kind} {frame.get('id') or frame.get('toolCallId')}"
            # Until the cursor has moved, a caller who joined midway may still lack some openers.
            has_it = self.cursor != self._joined_at or block in self._reopened
            if self._resumes is not None and has_it:
                return False
            self._reopened.add(block)
        return True

    def _reconnect(self, cut: NexusApiError | NexusConnectionError) -> Flow[None]:
        """Replace the connection that `cut` ended, or raise."""
        if self.cursor is None or self.cursor.isspace() or not fits_header(self.cursor):
            raise _given_up(cut, "No event had given an id to resume from")
        if self.config.max_retries == 0:
            raise _given_up(cut, "max_retries=0 forbids resuming")
        while True:
            yield from self._wait_to_resume(cut)
            if self.closed:
                return
            logger.info("Resuming the chat stream after event %s: %s", self.cursor, cut)
            if self.span is not None:
                self.span.resumes += 1
            try:
                self.response = yield from self.access.resume_turn(self.cursor, self._resumes)
                return
            except (NexusApiError, NexusConnectionError) as error:
                # A 2xx that is not a stream may be the page of a proxy whose server is down.
                if not is_transient(error) and getattr(error, "status", 0) // 100 != 2:
                    raise
                cut = error

    def _wait_to_resume(self, cut: NexusApiError | NexusConnectionError) -> Flow[None]:
        """The first resume after progress goes at once. Each later one counts as its retry."""
        if self._resumes is None:
            retries = 0 if self._has_ended else MAX_RESUMES_WITHOUT_PROGRESS - 1
            self._resumes = RetryBudget(self.config, retries)
        elif (delay := self._resumes.spend(cut)) is not None:
            yield from self._resumes.wait(delay, cut)
        elif self._resumes.is_out_of_time:
            raise _given_up(cut, "To wait longer would pass max_total_retry_wait")
        else:
            count = self._resumes.attempts
            raise _given_up(cut, f"{count} resume requests in a row brought nothing new")

    def _in_span(self, flow: Flow[Any]) -> Flow[Any]:
        return flow if self.span is None else self.span.around(flow)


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


def _position(event_id: str | None) -> tuple[str | None, int]:
    """The turn and the number in an id of the form `<turn>:<n>`. Another form has no turn."""
    turn, _, number = (event_id or "").rpartition(":")
    return (turn, int(number)) if turn and number.isdecimal() and len(number) < 20 else (None, 0)


def _given_up(cut: NexusError, why: str) -> NexusConnectionError:
    message = f"The answer is incomplete. {why}. The last failure: {cut}"
    if isinstance(cut, NexusTimeoutError):
        return NexusTimeoutError(message, timeout=cut.timeout)
    return NexusConnectionError(message)
