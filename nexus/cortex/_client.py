"""The sync functions and classes. Each call runs a routine of the state machine on the pump."""

from __future__ import annotations

import threading
from collections.abc import Generator, Iterable
from typing import Any, Self, Unpack, overload
from uuid import UUID

from nexus.cortex._config.config import CliConfig, fork_options
from nexus.cortex._controls import ControlMethods
from nexus.cortex._effects import Routine, T
from nexus.cortex._errors import CortexError
from nexus.cortex._messages import Message, ResultMessage
from nexus.cortex._options import CommonOptions, Options, Prompt
from nexus.cortex._protocol.machine import StateMachine
from nexus.cortex._protocol.query import QueryMachine
from nexus.cortex._protocol.session import SessionMachine, TurnCursor
from nexus.cortex._pump import INTERRUPTIONS, ThreadPump


class _SyncHandle(ControlMethods[None, str, dict[str, Any], list[dict[str, Any]]]):
    def __init__(self, machine: StateMachine) -> None:
        super().__init__(machine)
        self._pump = ThreadPump(machine)

    def _run(self, routine: Routine[T]) -> T:
        return self._pump.run(routine)

    def close(self) -> None:
        """End the CLI and all that it started: close stdin, wait 2 s, SIGTERM, 2 s, SIGKILL."""
        self._pump.close()

    def __enter__(self) -> Self:
        self._run(self._machine.start())
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()


class Query(_SyncHandle):
    """The messages of a `query`. It closes itself after the last one. Any thread may use it."""

    _machine: QueryMachine

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Message:
        try:
            message = self._run(self._machine.next_message())
        except INTERRUPTIONS:  # Ctrl-C may come before the pump has taken over.
            self._pump.abandon()
            raise
        if message is None:
            raise StopIteration
        return message

    def display(self) -> ResultMessage:
        """Print the agent's text and tool calls as they come, and return the last result.

        Raises:
            CortexError: A turn failed, its answer is invalid, or the CLI ended. The query closes.
        """
        return self._run(self._machine.display())

    def stream_input(self, prompts: Prompt | Iterable[Prompt]) -> None:
        """Queue more prompts, after those already given."""
        self._run(self._machine.stream_input(prompts))


class Session(_SyncHandle):
    """A conversation of many turns, made by `create_session`. Any thread may use it."""

    _machine: SessionMachine

    def ask(self, prompt: Prompt, *, timeout: float | None = None) -> ResultMessage:
        """Take one turn and return its result. Earlier turns that were not read are skipped.

        Raises:
            CortexError: The turn failed, its answer does not fit `output_type`, or the CLI ended.
            CortexTimeoutError: `timeout` seconds passed. The turn is interrupted, and the session
                is closed if the turn does not end within 2 more seconds.
        """
        return self._run(self._machine.ask(prompt, timeout))

    def send(self, message: Prompt) -> None:
        """Start a turn, with a string or a user frame. This does not wait for the agent."""
        cursor = TurnCursor()
        try:
            self._run(self._machine.send(message, cursor))
        except CortexError:
            raise
        except BaseException:  # A signal handler has raised.
            self._pump.update(self._machine.recover_send, cursor)
            raise

    def stream(self) -> Generator[Message, None, None]:
        """Yield the messages of the next turn, up to and including its `result`.

        If you leave early, the next `stream()` continues this turn. If you also send another
        prompt, the next `stream()` skips the rest of this turn instead.
        """
        cursor = None
        try:
            self._machine.refuse_if_closed()
            yield from self._pump.read_turn(self._machine, cursor := TurnCursor())
        except (CortexError, GeneratorExit):
            raise
        except BaseException as error:  # A signal handler has raised.
            self._pump.update(self._machine.recover_stream, cursor or TurnCursor())
            if isinstance(error, INTERRUPTIONS):
                self._pump.abandon()
            raise


@overload
def run(
    prompt: Prompt,
    *,
    output_type: type[T],
    timeout: float | None = None,
    **options: Unpack[CommonOptions],
) -> ResultMessage[T]: ...
@overload
def run(
    prompt: Prompt, *, timeout: float | None = None, **options: Unpack[Options]
) -> ResultMessage[Any]: ...
def run(
    prompt: Prompt, *, output_type: Any = None, timeout: float | None = None, **options: Any
) -> ResultMessage[Any]:
    """Start the CLI, take one turn, close the CLI, and return the turn's result.

    Args:
        prompt: A string, or a user frame as a dict.
        output_type: A type that pydantic can validate. The result's `output` then has that type.
        timeout: The limit in seconds for starting the CLI and taking the turn.
        **options: See `Options`.

    Raises:
        CortexError: The turn failed, its answer does not fit `output_type`, or the CLI ended.
        CortexTimeoutError: `timeout` seconds passed.
    """
    config = CliConfig({**options, "output_type": output_type}, allow_async=False)
    machine = QueryMachine(config, threading.Event)
    pump = ThreadPump(machine)
    try:
        return pump.run(machine.run(prompt, timeout))
    finally:
        pump.update(machine.begin_close)  # A signal handler may have raised any exception.


def query(prompt: Prompt | Iterable[Prompt], **options: Unpack[Options]) -> Query:
    """Run a prompt, or several one after another, and iterate over the agent's messages.

    The CLI starts when the query is first used. `Options` describes the keywords.
    """
    return Query(QueryMachine(CliConfig(options, allow_async=False), threading.Event, prompt))


def create_session(**options: Unpack[Options]) -> Session:
    """Start the CLI for a conversation of many turns. `Options` describes the keywords."""
    machine = SessionMachine(CliConfig(options, allow_async=False), threading.Event)
    return Session(machine).__enter__()


def fork_session(  # type: ignore[misc]  # `session_id` shadows the option of that name.
    session_id: str | UUID, up_to_message_id: str | None = None, **options: Unpack[Options]
) -> str:
    """Copy a saved session, whole or up to a message, and return the copy's id for `resume`."""
    config = CliConfig(fork_options(session_id, up_to_message_id, options), allow_async=False)
    machine = QueryMachine(config, threading.Event)
    return ThreadPump(machine).run(machine.forked_id())
