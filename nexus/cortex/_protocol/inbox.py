"""Sorts the CLI's messages into turns, so that a prompt never gets another prompt's answer.

The CLI does not say which prompt a message belongs to. It answers prompts in order and ends each
turn with one `result`, so a message belongs to the oldest turn that has no result yet. If no turn
is running, the message is put at the front of the next one. A reader holds on to one turn and never
sees the messages of another.

Python runs signal handlers only at calls and loops. Where Ctrl-C must not separate two changes,
they are therefore written without a call between them: `+=` and `del`, not `append` and `pop`.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from attrs import Factory, define

from nexus.cortex._messages import Message, ResultMessage

_STDERR_LIMIT = 1 << 20
_STDERR_PIECE = 1 << 18  # A longer line becomes several messages, so that its end survives.
_LINE_OVERHEAD = 64  # Without this, very short lines could use fifty times the limit.


@define(eq=False, repr=False)
class CliTurn:
    """One prompt's share of the output.

    Attributes:
        messages: The unread messages, each with its number in the order of arrival.
        result: The message that ended the turn, once it has arrived.
        is_streamed: False for a turn of `ask` or `run`, which keeps only its result.
        begun_at: How many prompts had been sent when a `stream()` began to read this turn.
    """

    messages: deque[tuple[int, Message]] = Factory(deque)
    result: ResultMessage | None = None
    is_streamed: bool = True
    is_sent: bool = False
    begun_at: int | None = None

    @property
    def is_read(self) -> bool:
        return self.result is not None and not self.messages


class Inbox:
    """The messages that wait for a reader.

    Lines of stderr belong to no turn, and go to whoever reads next. Beyond 1 MiB of them, the
    oldest are dropped. `parse` builds a message from a frame.

    Attributes:
        upcoming: The turn that the next streamed prompt will start.
    """

    def __init__(self, parse: Callable[[dict[str, object]], Message]) -> None:
        self.upcoming = CliTurn()
        self._parse = parse
        self._running: deque[CliTurn] = deque()  # These were sent and have no result yet.
        self._unread = deque([self.upcoming])  # This always ends with `upcoming`.
        self._prompt_count = self._message_count = 0
        self._stderr: deque[tuple[int, bytes]] = deque()
        self._stderr_size = 0

    @property
    def running(self) -> CliTurn | None:
        """The turn that the CLI is working on."""
        return self._running[0] if self._running else None

    def start(self, turn: CliTurn, prompt: bytes, outgoing: deque[bytes]) -> None:
        """Queue a prompt and record its turn, which is `upcoming` or is not streamed."""
        following = CliTurn()
        # If only one of these happened, every later answer would go to the wrong prompt.
        outgoing += (prompt,)
        self._running += (turn,)
        self._prompt_count += 1
        turn.is_sent = True
        if turn.is_streamed:
            self._unread += (following,)
            self.upcoming = following

    def put(self, message: Message) -> None:
        turn = self.running or self.upcoming
        self._message_count += 1
        if turn.is_streamed:
            turn.messages.append((self._message_count, message))
        if message.type == "result" and turn.is_sent:
            turn.result = message
            self._running.popleft()

    def put_stderr(self, line: bytes) -> None:
        for start in range(0, len(line), _STDERR_PIECE):
            piece = line[start : start + _STDERR_PIECE]
            self._stderr.append((self._message_count, piece))
            self._stderr_size += len(piece) + _LINE_OVERHEAD
            while self._stderr_size > _STDERR_LIMIT:
                self._take_stderr()

    def next_turn(self) -> CliTurn:
        """The turn for a new reader. A turn that was begun before the latest prompt is skipped."""
        while (turn := self._unread[0]).is_read or turn.begun_at not in (None, self._prompt_count):
            self._unread.popleft()
        return turn

    def mark_begun(self, turn: CliTurn) -> None:
        """Record that `turn` is to be skipped if its reader leaves and another prompt follows."""
        if turn.is_sent and turn.begun_at is None:
            turn.begun_at = self._prompt_count

    def skip_unread(self) -> None:
        """Forget what no reader has taken. A reader that is part-way through a turn keeps it."""
        self._unread = deque([self.upcoming])
        self.upcoming.messages.clear()

    def drop_unprompted_results(self) -> None:
        """Remove results that no prompt asked for, which would look like the next one's answer."""
        messages = self.upcoming.messages
        self.upcoming.messages = deque(each for each in messages if each[1].type != "result")

    def has_message(self, turn: CliTurn) -> bool:
        return bool(turn.messages or self._stderr)

    def take(self, turn: CliTurn, in_transit: list[Message] | None = None) -> Message:
        """The next message. It is also stored in `in_transit`, so that `put_back` can save it."""
        if self._stderr and (not turn.messages or self._stderr[0][0] < turn.messages[0][0]):
            line = self._take_stderr().decode(errors="replace")
            turn.messages.appendleft((0, self._parse({"type": "stderr", "data": line})))
        _, message = turn.messages[0]
        if in_transit is not None:
            in_transit[:] = [message]
        del turn.messages[0]
        return message

    def put_back(self, turn: CliTurn, in_transit: list[Message]) -> None:
        turn.messages.extendleft((0, message) for message in in_transit)

    def _take_stderr(self) -> bytes:
        _, line = self._stderr[0]
        self._stderr_size -= len(line) + _LINE_OVERHEAD
        del self._stderr[0]
        return line
