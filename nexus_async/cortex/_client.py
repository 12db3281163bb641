"""The async functions and classes. Each call runs a routine of the state machine on the pump."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterable, Coroutine, Iterable
from typing import Any, Self, TypeAlias, Unpack, overload
from uuid import UUID

from nexus.cortex._config.config import CliConfig, fork_options
from nexus.cortex._controls import ControlMethods
from nexus.cortex._effects import Routine, T
from nexus.cortex._messages import Message, ResultMessage
from nexus.cortex._options import CommonOptions, Options, Prompt
from nexus.cortex._protocol.machine import StateMachine
from nexus.cortex._protocol.query import QueryMachine
from nexus.cortex._protocol.session import SessionMachine, TurnCursor
from nexus_async.cortex._pump import CallbackSignal, TaskPump

_Awaited: TypeAlias = Coroutine[Any, Any, T]
_Json: TypeAlias = dict[str, Any]
_Prompts: TypeAlias = Prompt | Iterable[Prompt] | AsyncIterable[Prompt]


class _AsyncHandle(
    ControlMethods[_Awaited[None], _Awaited[str], _Awaited[_Json], _Awaited[list[_Json]]]
):
    def __init__(self, machine: StateMachine) -> None:
        super().__init__(machine)
        self._pump = TaskPump(machine)

    async def _run(self, routine: Routine[T]) -> T:
        return await self._pump.run(routine)

    async def close(self) -> None:
        """End the CLI and all that it started: close stdin, wait 2 s, SIGTERM, 2 s, SIGKILL."""
        await self._pump.close()

    async def __aenter__(self) -> Self:
        await self._run(self._machine.start())
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()


class Query(_AsyncHandle):
    """The messages of a `query`. It closes itself after the last one. Any task may use it."""

    _machine: QueryMachine

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        if (message := await self._run(self._machine.next_message())) is None:
            raise StopAsyncIteration
        return message

    async def display(self) -> ResultMessage:
        """Print the agent's text and tool calls as they come, and return the last result.

        Raises:
            CortexError: A turn failed, its answer is invalid, or the CLI ended. The query closes.
        """
        return await self._run(self._machine.display())

    async def stream_input(self, prompts: _Prompts) -> None:
        """Queue more prompts, after those already given."""
        await self._run(self._machine.stream_input(prompts))


class Session(_AsyncHandle):
    """A conversation of many turns, made by `create_session`. Any task may use it."""

    _machine: SessionMachine

    async def ask(self, prompt: Prompt, *, timeout: float | None = None) -> ResultMessage:
        """Take one turn and return its result. See `nexus.cortex.Session.ask` for the errors."""
        return await self._run(self._machine.ask(prompt, timeout))

    async def send(self, message: Prompt) -> None:
        """Start a turn, with a string or a user frame. This does not wait for the agent."""
        # Nothing is awaited after the prompt is queued, so a cancelled call has sent nothing.
        await self._run(self._machine.send(message, TurnCursor()))

    async def stream(self) -> AsyncGenerator[Message, None]:
        """Yield the messages of the next turn, up to and including its `result`.

        If you leave early, the next `stream()` continues this turn. If you also send another
        prompt, the next `stream()` skips the rest of this turn instead.
        """
        self._machine.refuse_if_closed()
        cursor = TurnCursor()
        while message := await self._run(self._machine.next_message(cursor)):
            yield message
            if message.type == "result":
                return


@overload
async def run(
    prompt: Prompt,
    *,
    output_type: type[T],
    timeout: float | None = None,
    **options: Unpack[CommonOptions],
) -> ResultMessage[T]: ...
@overload
async def run(
    prompt: Prompt, *, timeout: float | None = None, **options: Unpack[Options]
) -> ResultMessage[Any]: ...
async def run(
    prompt: Prompt, *, output_type: Any = None, timeout: float | None = None, **options: Any
) -> ResultMessage[Any]:
    """Start the CLI, take one turn, close the CLI, and return the turn's result.

    See `nexus.cortex.run` for the arguments and errors.
    """
    config = CliConfig({**options, "output_type": output_type}, allow_async=True)
    machine = QueryMachine(config, CallbackSignal)
    pump = TaskPump(machine)
    try:
        return await pump.run(machine.run(prompt, timeout))
    finally:
        await pump.wait_for_cancelled_jobs()


def query(prompt: _Prompts, **options: Unpack[Options]) -> Query:
    """Run a prompt, or several one after another, and iterate over the agent's messages.

    The CLI starts when the query is first used. `Options` describes the keywords.
    """
    return Query(QueryMachine(CliConfig(options, allow_async=True), CallbackSignal, prompt))


async def create_session(**options: Unpack[Options]) -> Session:
    """Start the CLI for a conversation of many turns. `Options` describes the keywords."""
    machine = SessionMachine(CliConfig(options, allow_async=True), CallbackSignal)
    return await Session(machine).__aenter__()


async def fork_session(  # type: ignore[misc]  # `session_id` shadows the option of that name.
    session_id: str | UUID, up_to_message_id: str | None = None, **options: Unpack[Options]
) -> str:
    """Copy a saved session, whole or up to a message, and return the copy's id for `resume`."""
    config = CliConfig(fork_options(session_id, up_to_message_id, options), allow_async=True)
    machine = QueryMachine(config, CallbackSignal)
    return await TaskPump(machine).run(machine.forked_id())
