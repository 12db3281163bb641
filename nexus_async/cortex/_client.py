"""Query and Session for asyncio: thin shells over the protocol and the task pump."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterable, Coroutine, Iterable
from typing import Any, Self, TypeAlias, Unpack
from uuid import UUID

from nexus.cortex._controls import Controls
from nexus.cortex._framing import Prompt
from nexus.cortex._messages import Message
from nexus.cortex._options import Options
from nexus.cortex._plan import Plan, fork_options
from nexus.cortex._prompts import QueryProtocol
from nexus.cortex._protocol import Protocol
from nexus.cortex._steps import Flow, T
from nexus_async.cortex._pump import Event, Pump

_Awaited: TypeAlias = Coroutine[Any, Any, T]
_Prompts: TypeAlias = Prompt | Iterable[Prompt] | AsyncIterable[Prompt]


class _Handle(Controls[_Awaited[None], _Awaited[dict[str, Any]], _Awaited[list[dict[str, Any]]]]):
    def __init__(self, protocol: Protocol) -> None:
        super().__init__(protocol)
        self._pump = Pump(protocol)

    async def _run(self, flow: Flow[T]) -> T:
        return await self._pump.run(flow)

    async def close(self) -> None:
        """End the CLI and all that it started: end of input, 2 s, SIGTERM, 2 s, SIGKILL."""
        await self._pump.close()

    async def __aenter__(self) -> Self:
        await self._run(self._protocol.start())
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()


class Query(_Handle):
    """The messages of a `query`. It closes itself after the last one. Any task may use it."""

    _protocol: QueryProtocol

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Message:
        if (message := await self._run(self._protocol.next_message())) is None:
            raise StopAsyncIteration
        return message

    async def stream_input(self, prompts: _Prompts) -> None:
        """Queue more prompts, behind those already given."""
        await self._run(self._protocol.stream_input(prompts))


class Session(_Handle):
    """A conversation of many turns, made by `create_session`. Any task may use it."""

    async def send(self, message: Prompt) -> None:
        """Start a turn, with a string or a user frame. This does not wait for the agent."""
        await self._run(self._protocol.send(message))

    async def stream(self) -> AsyncGenerator[Message, None]:
        """The messages up to and including the next `result`. Leaving early loses none."""
        self._protocol.refuse_if_closed()
        while message := await self._run(self._protocol.next_message()):
            yield message
            if message.type == "result":
                return


def query(prompt: _Prompts, **options: Unpack[Options]) -> Query:
    """Run a prompt, or several in turn, and iterate over the agent's messages with `async for`.

    The CLI starts at the query's first use. `Options` describes the keywords.
    """
    return Query(QueryProtocol(Plan(options, awaits=True), Event, prompt))


async def create_session(**options: Unpack[Options]) -> Session:
    """Start the CLI for a conversation of many turns. `Options` describes the keywords."""
    return await Session(Protocol(Plan(options, awaits=True), Event)).__aenter__()


async def fork_session(  # type: ignore[misc]  # `session_id` shadows the option of that name
    session_id: str | UUID, up_to_message_id: str | None = None, **options: Unpack[Options]
) -> str:
    """Copy a saved session, whole or up to a message, and return the copy's id for `resume`."""
    plan = Plan(fork_options(session_id, up_to_message_id, options), awaits=True)
    protocol = QueryProtocol(plan, Event, ())
    return await Pump(protocol).run(protocol.forked_id())
