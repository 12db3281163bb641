"""The state machine of a Query, which sends its own prompts and closes after the last one.

A prompt is sent when the reader asks for the message after the previous `result`, so the reader can
change the model, or stop, between turns. An iterator of prompts is the user's code and may block.
A background job therefore advances it, and the reader still notices at once when the CLI ends.

`run` and `fork_session` are queries too: they have no reader, and close in the same way.
"""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Mapping
from typing import Any

from nexus.cortex._callbacks import Signal
from nexus.cortex._config.config import CliConfig
from nexus.cortex._effects import (
    BackgroundJob,
    CallOutcome,
    CallUserCode,
    Routine,
    TimeLimit,
    WaitUntil,
    wait_until,
)
from nexus.cortex._errors import CortexError
from nexus.cortex._messages import Message, ResultMessage
from nexus.cortex._protocol.ask import await_result, require_success, time_limit, timeout_error
from nexus.cortex._protocol.display import print_message
from nexus.cortex._protocol.framing import encode_prompt
from nexus.cortex._protocol.inbox import CliTurn
from nexus.cortex._protocol.machine import CliState, StateMachine

_EXHAUSTED = object()
# How many seconds to wait for an iterator when we need its next prompt to decide something.
_ITERATOR_TIMEOUT = 1.0


class QueryMachine(StateMachine):
    """Adds a queue of prompts."""

    def __init__(
        self, config: CliConfig, new_signal: Callable[[], Signal], prompts: object = ()
    ) -> None:
        super().__init__(config, new_signal)
        # Each item is an encoded prompt, or the call that fetches an iterator's next prompt.
        self._prompts = deque(self._sources(prompts))
        self._has_prompted = self._wants_prompt = self._is_fetching = False
        self._iterator_error: BaseException | None = None

    def stream_input(self, prompts: object) -> Routine[None]:
        sources = self._sources(prompts)
        yield from self.require_running()
        self._prompts.extend(sources)

    def interrupt(self) -> Routine[dict[str, Any]]:
        yield from self.require_running()
        if not self._has_prompted:  # Otherwise the first turn would start later and run in full.
            self._advance()
            yield WaitUntil(lambda: not self._wants_prompt, _ITERATOR_TIMEOUT)
        return (yield from super().interrupt())

    def next_message(self) -> Routine[Message | None]:
        """The next message, or `None` at the end."""
        if self.state is CliState.NEW:
            yield from self.launch()
        while not self.closed:
            turn = self.inbox.next_turn()
            if not turn.is_sent and self._is_prompt_due():
                self._advance()
            if self.inbox.has_message(turn):
                return self.inbox.take(turn)
            if self.has_ended():
                yield from self._finish()
                break
            yield WaitUntil(lambda: self._has_message() or self.is_over() or self._is_prompt_due())
        return None

    def run(self, prompt: object, timeout: object) -> Routine[ResultMessage]:
        """Start, take one turn, and close."""
        frame, limit = encode_prompt(prompt), time_limit(timeout)
        try:
            yield from self.launch(limit)
            if not (yield WaitUntil(self._has_started, limit.remaining)):
                raise timeout_error(self, limit, "The CLI was still starting.")
            turn = CliTurn(is_streamed=False)  # If the start failed, waiting for it raises.
            self.start_turn(turn, frame)
            result = yield from await_result(self, turn, limit)
        except Exception:
            yield from self.close(limit)
            raise
        yield from self.close(limit)
        return result

    def display(self) -> Routine[ResultMessage]:
        """Print the messages, and close after the last result or the first failure."""
        result = None
        try:
            while message := (yield from self.next_message()):
                if message.type == "assistant":
                    outcome = yield CallUserCode(print_message, (message, self.config.masker))
                    outcome.unwrap()
                elif message.type == "result":
                    result = yield from require_success(self, message)
        except Exception:
            yield from self.close()
            raise
        if result is None or self._prompts or self._is_in_turn():
            raise self.error("The query has no result to return: it was empty, read or closed.")
        return result

    def forked_id(self) -> Routine[str]:
        """Start, read the session's id, and close."""
        yield from self.start()
        ids: list[str] = []

        def is_known() -> bool:
            while self._has_message():
                message = self.inbox.take(self.inbox.next_turn())
                if message.type == "system" and message.subtype == "init" and message.session_id:
                    ids.append(message.session_id)
            return bool(ids) or self.has_ended()

        if not (yield WaitUntil(is_known, self.config.control_timeout)):
            self.stop(f"The CLI did not name the new session {self._within_timeout}.")
        yield from self.close()
        if not ids:
            raise self.error()
        return ids[0]

    def abandon(self, *, by_keyboard: bool) -> Routine[None]:
        return self.close(TimeLimit(0))

    def start_turn(self, turn: CliTurn, prompt: bytes) -> None:
        super().start_turn(turn, prompt)
        self._has_prompted = True
        self.tick()  # An `abort_event` that was set before the first prompt stops the first turn.

    def _can_abort(self) -> bool:
        return self._has_prompted and super()._can_abort()

    def _has_started(self) -> bool:
        return self.state is CliState.READY or self.is_over()

    def _has_message(self) -> bool:
        return self.inbox.has_message(self.inbox.next_turn())

    def _is_in_turn(self) -> bool:
        """Whether a prompt was sent whose result the reader has not taken yet."""
        return self.inbox.next_turn().is_sent

    def _is_prompt_due(self) -> bool:
        return self.state is CliState.READY and not (self._is_in_turn() or self._wants_prompt)

    def _sources(self, prompts: object) -> list[bytes | CallUserCode]:
        if isinstance(prompts, list | tuple):
            return [encode_prompt(each) for each in prompts]
        if isinstance(prompts, AsyncIterable) and self.config.allow_async:
            return [CallUserCode(_anext, (aiter(prompts),))]
        if isinstance(prompts, Iterable) and not isinstance(prompts, str | bytes | Mapping):
            return [CallUserCode(next, (iter(prompts), _EXHAUSTED))]
        if isinstance(prompts, AsyncIterable):
            raise CortexError("An async iterable of prompts needs nexus_async.cortex.")
        return [encode_prompt(prompts)]

    def _advance(self) -> None:
        """Send the next prompt, or have it fetched, or stop if there is none."""
        if not self._prompts:
            self.stop(None if self.is_stopping() else "This query has ended.")
        elif isinstance(source := self._prompts[0], bytes):
            self._prompts.popleft()
            self.start_turn(self.inbox.upcoming, source)
        else:
            self._wants_prompt = True
            if not self._is_fetching:
                self._is_fetching = True
                self.jobs.append(BackgroundJob(self._fetch_prompts(source)))

    def _fetch_prompts(self, fetch: CallUserCode) -> Routine[None]:
        """Take prompts from one iterator, each one when it is wanted."""
        while self._wants_prompt and not self.closed:
            outcome: CallOutcome = yield fetch
            self._wants_prompt = False
            if outcome.value is _EXHAUSTED:
                self._prompts.popleft()
                break
            try:
                frame = encode_prompt(outcome.unwrap())
            except BaseException as error:
                self._iterator_error = error
                self.stop("This query has ended, because its prompts raised an exception.")
                break
            self.start_turn(self.inbox.upcoming, frame)
            yield from wait_until(lambda: self._wants_prompt or self.is_stopping())
        self._is_fetching = False

    def _finish(self) -> Routine[None]:
        """Close once everything has been read. The CLI's exit is an error if work remains."""
        was_ready = self.initialization is not None
        while was_ready and self._prompts and not self._is_in_turn() and not self._iterator_error:
            self._advance()  # Only the iterator itself knows whether it has more prompts.
            yield WaitUntil(lambda: not self._wants_prompt, _ITERATOR_TIMEOUT)
            if self._wants_prompt:
                break
        has_work_left = self._prompts or self._is_in_turn() or not was_ready
        yield from self.close()
        if self._iterator_error is not None:
            raise self._iterator_error
        if has_work_left:
            raise self.error()


async def _anext(prompts: AsyncIterator[object]) -> object:
    return await anext(prompts, _EXHAUSTED)
