"""A query: the protocol, plus a queue of prompts and an end.

A prompt goes out when the reader asks for the message after the previous `result`, so the reader
can change the model, or stop, between turns. An iterator is the user's code and may block, so a job
advances it, and the reader still learns at once of a close or of the CLI's death.
"""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from typing import Any

from nexus.cortex._callbacks import Signal
from nexus.cortex._errors import CortexError
from nexus.cortex._framing import encode_prompt
from nexus.cortex._messages import Message
from nexus.cortex._plan import Plan
from nexus.cortex._protocol import Protocol, State
from nexus.cortex._steps import Flow, Invoke, Launch, Outcome, Wait, wait_until

_EXHAUSTED = object()
_ITERATOR_PATIENCE = 1.0  # seconds, where the outcome hangs on an iterator that may never yield


class QueryProtocol(Protocol):
    """Sends its own prompts, and closes after the last one's result."""

    def __init__(self, plan: Plan, new_signal: Callable[[], Signal], prompts: object) -> None:
        super().__init__(plan, new_signal)
        self._prompts = deque(self._sources(prompts))  # frames, and steps that yield prompts
        self._has_prompted = self._in_turn = self._wants_prompt = self._pulling = False
        self._raised: BaseException | None = None

    def stream_input(self, prompts: object) -> Flow[None]:
        sources = self._sources(prompts)
        yield from self.open()
        self._prompts.extend(sources)

    def interrupt(self) -> Flow[dict[str, Any]]:
        yield from self.open()
        if not self._has_prompted:  # or the first turn would start afterwards, and run in full
            self._advance()
            yield Wait(lambda: not self._wants_prompt, _ITERATOR_PATIENCE)
        return (yield from super().interrupt())

    def next_message(self, in_transit: list[Message] | None = None) -> Flow[Message | None]:
        if self.state is State.NEW:
            yield Launch()
        while not self.closed:
            if self._is_due():
                self._advance()
            if self._inbox:
                message = self._inbox.take(in_transit)
                if message.type == "result":
                    self._in_turn = False
                return message
            if self.has_ended():
                yield from self._finish()
                break
            yield Wait(lambda: self._inbox or self._is_over() or self._is_due())
        return None

    def abandon(self, *, by_keyboard: bool) -> Flow[None]:
        return self.close()

    def _is_interruptible(self) -> bool:
        return self._has_prompted and super()._is_interruptible()

    def _is_due(self) -> bool:
        return self.state is State.READY and not (self._in_turn or self._wants_prompt)

    def _sources(self, prompts: object) -> list[bytes | Invoke]:
        if isinstance(prompts, list | tuple):
            return [encode_prompt(each) for each in prompts]
        if isinstance(prompts, AsyncIterable) and self.plan.awaits:
            return [Invoke(_anext, (aiter(prompts),))]
        if isinstance(prompts, Iterable) and not isinstance(prompts, str | bytes | Mapping):
            return [Invoke(next, (iter(prompts), _EXHAUSTED))]
        if isinstance(prompts, AsyncIterable):
            raise CortexError("An async iterable of prompts needs nexus_async.cortex.")
        return [encode_prompt(prompts)]

    def _advance(self) -> None:
        """Start the next turn, or have a prompt fetched for it, or stop."""
        if not self._prompts:
            self.stop(None if self.is_stopping() else "This query has ended.")
        elif isinstance(head := self._prompts[0], bytes):
            self._prompts.popleft()
            self._start_turn(head)
        else:
            self._wants_prompt = True
            if not self._pulling:
                self._pulling = True
                self.jobs.append(self._pull(head))

    def _start_turn(self, frame: bytes) -> None:
        self.tick()
        self._write(frame)
        self._has_prompted = self._in_turn = True
        self.tick()

    def _pull(self, step: Invoke) -> Flow[None]:
        """Take prompts from one iterator, each when it is wanted."""
        while self._wants_prompt and not self.closed:
            outcome: Outcome = yield step
            self._wants_prompt = False
            if outcome.value is _EXHAUSTED:
                self._prompts.popleft()
                break
            try:
                frame = encode_prompt(outcome.unwrap())
            except BaseException as error:
                self._raised = error
                self.stop("This query has ended, because its prompts raised an exception.")
                break
            self._start_turn(frame)
            yield from wait_until(lambda: self._wants_prompt or self.is_stopping())
        self._pulling = False

    def _finish(self) -> Flow[None]:
        """All that arrived has been read. The CLI's exit is a failure if work is left undone."""
        was_ready = self._initialization is not None
        while was_ready and self._prompts and not self._in_turn and self._raised is None:
            self._advance()  # only an iterator knows whether it has more
            yield Wait(lambda: not self._wants_prompt, _ITERATOR_PATIENCE)
            if self._wants_prompt:
                break
        self.begin_close()
        if self._raised is not None:
            raise self._raised
        if self._prompts or self._in_turn or not was_ready:
            raise self._error()


async def _anext(prompts: AsyncIterator[object]) -> object:
    return await anext(prompts, _EXHAUSTED)
