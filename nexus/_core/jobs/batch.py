"""`chat.ask_many`: a queue of questions, and the workers that take from it."""

from __future__ import annotations

import operator
import os
import threading
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Final, Self
from uuid import UUID

from nexus._core.chat import conversation
from nexus._core.chat.message import ChatMessage
from nexus._core.flow.middleware import intercept
from nexus._core.flow.steps import Flow, Offload, Send, Step
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode
from nexus._core.http.urls import fill_route
from nexus._core.jobs.answers import Answer
from nexus._core.jobs.checkpoint import Checkpoint, Entry, Key
from nexus._core.jobs.question import collect, has_content, read_answer
from nexus._notebook.progress import progress_bar
from nexus.errors import NexusApiError, NexusConnectionError, NexusError, NexusJobError

if TYPE_CHECKING:
    from tqdm import tqdm

MAX_CONCURRENCY: Final = 1000


class Batch:
    """One call of `ask_many`. Bad arguments are refused here, before anything is sent."""

    def __init__(
        self, config: Config, deployment_id: str | UUID, questions: Iterable[Any], concurrency: int
    ) -> None:
        _check_questions(questions)
        self._config = config
        self._concurrency = _checked_concurrency(concurrency)
        index = getattr(questions, "index", None)
        self._index = None if callable(index) else index  # a Series's labels, not `list.index`
        self._answers: dict[int, Answer] = {}
        self._to_ask: dict[Key, int] = {}  # with each question's position
        self._sent: dict[Key, Entry] = {}  # by an earlier run, which did not see the outcome
        self._reused = 0
        self._checkpoint: Checkpoint | None = None
        self._bar: tqdm[Any] | None = None
        self._counting = threading.Lock()

        deployment = fill_route("{id}", {"deployment_id": deployment_id})
        repeats: Counter[str] = Counter()
        for position, question in enumerate(questions):
            if isinstance(question, str) and question.strip():
                self._to_ask[Key(deployment, str(question), repeats[question])] = position
                repeats[question] += 1
            else:
                self._answers[position] = _not_a_question(question)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._checkpoint is not None:
            self._checkpoint.close()

    def start(self, checkpoint: str | os.PathLike[str] | None, progress: bool) -> Flow[None]:
        """Load the checkpoint, and open the progress bar."""
        if checkpoint is not None:
            self._checkpoint = Checkpoint(checkpoint)
            yield Offload(partial(self._load, self._checkpoint))
        if progress:
            done, note = len(self._answers), f"{self._reused} reused"
            self._bar = progress_bar(done + len(self._to_ask), "answers", done=done, note=note)

    def workers(self) -> list[Flow[None]]:
        """Flows that, run together, answer all the other questions."""
        queue = iter(list(self._to_ask))  # threads can share a list's iterator

        def work() -> Flow[None]:
            for key in queue:
                if (answer := (yield from self._collect(key))) is not None:
                    self._finish(key, answer, is_reused=answer.error is None)
                else:
                    self._finish(key, (yield from self._ask(key)), is_reused=False)

        return [work() for _ in range(min(self._concurrency, len(self._to_ask)))]

    def result(self) -> tuple[list[Answer], int, Any]:
        """The answers in order, how many of them were reused, and the questions' index."""
        return [self._answers[n] for n in range(len(self._answers))], self._reused, self._index

    def _load(self, checkpoint: Checkpoint) -> None:
        for key, entry in checkpoint.load(self._to_ask).items():
            if entry.state == "sent":
                self._sent[key] = entry
            elif entry.state == "answered":
                message = decode(ChatMessage, entry.message)
                answer = _answered(key, entry.chat_id, message, entry.seconds)
                self._finish(key, answer, is_reused=True)

    def _collect(self, key: Key) -> Flow[Answer | None]:
        """What came of a question that an earlier run sent, or `None` if it is to be asked."""
        if (sent := self._sent.get(key)) is None:
            return None
        try:
            message = yield from collect(self._config, key.deployment_id, sent.chat_id, sent.at)
        except NexusError as error:
            reason = f"An earlier run asked this, and its answer could not be collected: {error}"
            return Answer(question=key.question, chat_id=sent.chat_id, error=reason)
        if message is None:
            return None
        yield from self._log(key, "answered", sent.chat_id, None, message)
        return _answered(key, sent.chat_id, message, None)

    def _ask(self, key: Key) -> Flow[Answer]:
        try:
            chat = yield from conversation.begin(self._config, key.deployment_id, {})
        except NexusError as error:
            if getattr(error, "status", None) in (401, 403, 404) or self._config.api_key is None:
                raise  # it would hit every question
            return Answer(question=key.question, error=str(error))

        def log_first(step: Step) -> Flow[Any]:
            if isinstance(step, Send):  # each attempt, because a new token can bring a new chat
                yield from self._log(key, "sent", chat.chat_id)
            return (yield step)

        began, turn = time.monotonic(), None
        try:
            sending = conversation.say(chat, {"content": key.question}, None)
            turn = yield from intercept(sending, log_first)
            message = yield from read_answer(turn)
            if not has_content(message):
                raise NexusJobError("The answer has no content.", last=message)
        except NexusError as error:
            # After any other failure Nexus may have an answer, and the next run looks for it.
            if isinstance(error, NexusJobError) or (turn is None and _had_no_effect(error)):
                yield from self._log(key, "failed", chat.chat_id)
            part = getattr(error, "last", None)
            return Answer(
                question=key.question, message=part, chat_id=chat.chat_id, error=str(error)
            )
        seconds = time.monotonic() - began
        yield from self._log(key, "answered", chat.chat_id, seconds, message)
        return _answered(key, chat.chat_id, message, seconds)

    def _log(
        self,
        key: Key,
        state: str,
        chat_id: str,
        seconds: float | None = None,
        message: ChatMessage | None = None,
    ) -> Flow[None]:
        if self._checkpoint is not None:
            json = None if message is None else message.to_dict()
            entry = Entry(state, chat_id, time.time(), seconds, json)
            yield Offload(partial(self._checkpoint.write, key, entry))

    def _finish(self, key: Key, answer: Answer, *, is_reused: bool) -> None:
        with self._counting:
            self._answers[self._to_ask.pop(key)] = answer
            self._reused += is_reused
            if self._bar is not None:
                self._bar.set_postfix_str(f"{self._reused} reused", refresh=False)
                self._bar.update()


def _answered(key: Key, chat_id: str, message: ChatMessage, seconds: float | None) -> Answer:
    return Answer(
        question=key.question, text=message.text, message=message, chat_id=chat_id, seconds=seconds
    )


def _not_a_question(value: object) -> Answer:
    if isinstance(value, str):
        return Answer(question=str(value), error="The question is empty.")
    if value is None or str(value) in ("nan", "<NA>", "NaT"):  # as pandas marks an empty cell
        return Answer(question=None, error="The question is missing.")
    return Answer(question=None, error=f"The question must be text, not {type(value).__name__}.")


def _had_no_effect(error: NexusError) -> bool:
    if isinstance(error, NexusApiError):
        return error.status // 100 == 4
    return isinstance(error, NexusConnectionError) and not error.request_sent


def _check_questions(questions: object) -> None:
    """Refuse what would be iterated as something else: letters, keys or a table's column names."""
    is_one_list = isinstance(questions, Iterable) and getattr(questions, "ndim", 1) == 1
    if not is_one_list or isinstance(questions, str | bytes | Mapping):
        raise TypeError(
            "questions must be a list of texts, or one column of a table, "
            f"not a {type(questions).__name__}"
        )


def _checked_concurrency(concurrency: int) -> int:
    if isinstance(concurrency, bool) or not hasattr(concurrency, "__index__"):
        raise TypeError(f"concurrency must be a whole number, not {concurrency!r}")
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise ValueError(f"concurrency must be from 1 to {MAX_CONCURRENCY:,}, not {concurrency}")
    return operator.index(concurrency)
