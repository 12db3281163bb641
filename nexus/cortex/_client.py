"""Query and Session for plain Python: thin shells over the protocol and the thread pump."""

from __future__ import annotations

import threading
from collections.abc import Generator, Iterable
from typing import Any, Self, Unpack
from uuid import UUID

from nexus.cortex._controls import Controls
from nexus.cortex._framing import Prompt
from nexus.cortex._messages import Message
from nexus.cortex._options import Options
from nexus.cortex._plan import Plan, fork_options
from nexus.cortex._prompts import QueryProtocol
from nexus.cortex._protocol import Protocol
from nexus.cortex._pump import CUT_SHORT, Pump
from nexus.cortex._steps import Flow, T


class _Handle(Controls[None, dict[str, Any], list[dict[str, Any]]]):
    def __init__(self, protocol: Protocol) -> None:
        super().__init__(protocol)
        self._pump = Pump(protocol)

    def _run(self, flow: Flow[T]) -> T:
        return self._pump.run(flow)

    def close(self) -> None:
        """End the CLI and all that it started: end of input, 2 s, SIGTERM, 2 s, SIGKILL."""
        self._pump.close()

    def __enter__(self) -> Self:
        self._run(self._protocol.start())
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()


class Query(_Handle):
    """The messages of a `query`. It closes itself after the last one. Any thread may use it."""

    _protocol: QueryProtocol

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Message:
        try:
            message = self._run(self._protocol.next_message())
        except CUT_SHORT:  # also on the way into the pump
            self.close()
            raise
        if message is None:
            raise StopIteration
        return message

    def stream_input(self, prompts: Prompt | Iterable[Prompt]) -> None:
        """Queue more prompts, behind those already given."""
        self._run(self._protocol.stream_input(prompts))


class Session(_Handle):
    """A conversation of many turns, made by `create_session`. Any thread may use it."""

    def send(self, message: Prompt) -> None:
        """Start a turn, with a string or a user frame. This does not wait for the agent."""
        self._run(self._protocol.send(message))

    def stream(self) -> Generator[Message, None, None]:
        """The messages up to and including the next `result`. Leaving early loses none."""
        in_transit: list[Message] = []
        try:
            self._protocol.refuse_if_closed()
            yield from self._pump.turn(in_transit)
        except CUT_SHORT:
            self._pump.abandon()
            raise
        finally:
            if in_transit:
                self._pump.put_back(in_transit)


def query(prompt: Prompt | Iterable[Prompt], **options: Unpack[Options]) -> Query:
    """Run a prompt, or several in turn, and iterate over the agent's messages.

    The CLI starts at the query's first use. `Options` describes the keywords.
    """
    return Query(QueryProtocol(Plan(options, awaits=False), threading.Event, prompt))


def create_session(**options: Unpack[Options]) -> Session:
    """Start the CLI for a conversation of many turns. `Options` describes the keywords."""
    return Session(Protocol(Plan(options, awaits=False), threading.Event)).__enter__()


def fork_session(  # type: ignore[misc]  # `session_id` shadows the option of that name
    session_id: str | UUID, up_to_message_id: str | None = None, **options: Unpack[Options]
) -> str:
    """Copy a saved session, whole or up to a message, and return the copy's id for `resume`."""
    plan = Plan(fork_options(session_id, up_to_message_id, options), awaits=False)
    protocol = QueryProtocol(plan, threading.Event, ())
    return Pump(protocol).run(protocol.forked_id())
