"""The state machine of a Session, where the user sends each prompt and reads each turn."""

from __future__ import annotations

from attrs import Factory, define

from nexus.cortex._effects import Routine, WaitUntil
from nexus.cortex._messages import Message, ResultMessage
from nexus.cortex._protocol.ask import await_result, time_limit
from nexus.cortex._protocol.framing import encode_prompt
from nexus.cortex._protocol.inbox import CliTurn
from nexus.cortex._protocol.machine import StateMachine


@define(repr=False)
class TurnCursor:
    """The progress of one `send()` or `stream()`, so that it can be recovered after Ctrl-C.

    Attributes:
        turn: The turn that the call works on, once that is known.
        in_transit: A message that has left the inbox but has not reached the user yet.
    """

    turn: CliTurn | None = None
    in_transit: list[Message] = Factory(list)


class SessionMachine(StateMachine):
    """Adds `send`, `stream` and `ask`. `inbox.py` explains which turn a reader gets."""

    def send(self, prompt: object, cursor: TurnCursor) -> Routine[None]:
        frame = encode_prompt(prompt)
        yield from self.require_running()
        self.inbox.drop_unprompted_results()
        cursor.turn = self.inbox.upcoming
        self.start_turn(cursor.turn, frame)

    def ask(self, prompt: object, timeout: object) -> Routine[ResultMessage]:
        frame, limit = encode_prompt(prompt), time_limit(timeout)
        yield from self.require_running()
        self.inbox.skip_unread()
        turn = CliTurn(is_streamed=False)
        self.start_turn(turn, frame)
        return (yield from await_result(self, turn, limit))

    def refuse_if_closed(self) -> None:
        if self.closed:
            raise self.error()

    def next_message(self, cursor: TurnCursor) -> Routine[Message | None]:
        """The next message of the cursor's turn, or `None` if that is read or the user closed."""
        inbox = self.inbox
        turn = cursor.turn = cursor.turn or inbox.next_turn()

        def has_news() -> bool:
            # Another thread may send the prompt while we wait. The turn then counts as begun.
            is_newly_sent = turn.is_sent and turn.begun_at is None
            return inbox.has_message(turn) or is_newly_sent or turn.is_read or self.is_over()

        while not (self.closed or turn.is_read):
            inbox.mark_begun(turn)
            if inbox.has_message(turn):
                return inbox.take(turn, cursor.in_transit)
            if self.has_ended():
                raise self.error()
            yield WaitUntil(has_news)
        return None

    def recover_send(self, cursor: TurnCursor) -> None:
        """The caller cannot know whether its prompt was sent, so a later one skips that turn."""
        if cursor.turn is not None:
            self.inbox.mark_begun(cursor.turn)

    def recover_stream(self, cursor: TurnCursor) -> None:
        """Count the turn as begun, and keep the message that did not reach the user."""
        turn = cursor.turn or self.inbox.next_turn()
        self.inbox.mark_begun(turn)
        self.inbox.put_back(turn, cursor.in_transit)
