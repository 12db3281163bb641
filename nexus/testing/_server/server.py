"""`LocalNexus`: the server as a test sees it.

Each method checks and copies its arguments when it is called. So a mistake raises in the test's own
thread, and does not show up later as a puzzling response.
"""

from __future__ import annotations

import math
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import Any, Literal, Self

import attrs

from nexus.testing._server import people
from nexus.testing._server.arguments import check_count, check_function, check_name, check_seconds
from nexus.testing._server.callbacks import json_copy
from nexus.testing._server.dispatcher import API_KEY, Dispatcher
from nexus.testing._server.domains import tasks, traces, workflows
from nexus.testing._server.domains.chat_tokens import IDENTITY_SECRET
from nexus.testing._server.messages import ReceivedFile, ReceivedRequest, Rejection, with_status
from nexus.testing._server.overrides import Override, PayloadSource, PlannedFailure, wrap
from nexus.testing._server.routes import table
from nexus.testing._server.seed import DEPLOYMENT_ID, seed
from nexus.testing._server.state import PersonScript, ServerState
from nexus.testing._server.turns import STOP_SHAPES, AnswerScript, to_chunks
from nexus.testing._server.web import WebServer

_Chunks = Iterable[Mapping[str, Any]]


class LocalNexus:
    """The Nexus API over real HTTP on a loopback port, for as long as a `with` block lasts.

    It keeps agents with their tools, prompts and evaluations, folders, deployments, documents,
    collections, tasks, workflows, chats, scores and traces. Every other route responds with a
    sample that fits the API's types. The methods may be called from any thread, and from inside a
    running event loop.

    Args:
        port: The port to listen on; 0 takes a free one.
        keep_alive: The seconds of silence after which a chat stream sends a comment.
        processing_time: The seconds that a new document takes to become `READY`, and that a
            run of `prompt_eval_runs` stays `QUEUED`.

    Attributes:
        api_key: The one key that the server accepts.
        deployment_id: An `EMBED` deployment that is ready to chat with.
        agent_id: The agent behind that deployment.
        identity_secret: Signs an `external_user_id`: `identity_hash` is its HMAC-SHA256, in hex.
        requests: Every request so far, oldest first. Clear it to start afresh.
    """

    def __init__(
        self, *, port: int = 0, keep_alive: float = 15.0, processing_time: float = 0.3
    ) -> None:
        check_count("port", port, 0, 65_535)
        check_seconds("keep_alive", keep_alive)
        check_seconds("processing_time", processing_time)
        if keep_alive == 0:
            raise ValueError("keep_alive must be more than 0 seconds.")
        self._port = port
        self._keep_alive = keep_alive
        self._state = ServerState(processing_time)
        self._dispatcher = Dispatcher(self._state)
        self._web: WebServer | None = None
        self._running = False
        self.api_key: str = API_KEY
        self.deployment_id: str = DEPLOYMENT_ID
        self.agent_id: str = seed(self._state)
        self.identity_secret: str = IDENTITY_SECRET
        self.requests: list[ReceivedRequest] = self._dispatcher.requests

    def __enter__(self) -> Self:
        with self._dispatcher.lock:
            if self._web:
                raise RuntimeError("A LocalNexus is started once. Make a new one.")
            self._web = WebServer(self._dispatcher, self._port, self._keep_alive)
            self._running = True
        return self

    def __exit__(self, *exception: object) -> None:
        with self._dispatcher.lock:
            was_running, self._running = self._running, False
        if self._web and was_running:
            self._web.close()

    def __repr__(self) -> str:
        return f"<LocalNexus {self.url if self._running else 'not running'}>"

    @property
    def url(self) -> str:
        """The client's `base_url`."""
        if self._web is None:
            raise RuntimeError("The server has not started: use `with LocalNexus() as server:`.")
        return self._web.url

    @property
    def open_streams(self) -> int:
        """How many chat streams are being sent right now."""
        return self._web.open_streams if self._web else 0

    @property
    def chats(self) -> dict[str, list[str]]:
        """The user's messages so far, by chat id."""
        with self._dispatcher.lock:
            return {
                key: [one.row["content"] for one in chat.messages if one.row["role"] == "USER"]
                for key, chat in self._state.chats.items()
            }

    @property
    def chat_users(self) -> dict[str, str | None]:
        """Who started each chat, by chat id: a correctly signed `external_user_id`, else `None`."""
        with self._dispatcher.lock:
            return {key: chat.claims.user for key, chat in self._state.chats.items()}

    @property
    def attachments(self) -> dict[str, ReceivedFile]:
        """The chat attachments stored so far, by id."""
        with self._dispatcher.lock:
            return dict(self._state.attachments)

    def reply(
        self,
        answer: str | _Chunks | Callable[..., object],
        /,
        *,
        delay: float = 0,
        hold_after: int | None = None,
        drop_after: int | None = None,
        stop_delay: float = 0.1,
        stop_shape: Literal["abort", "error"] = "abort",
    ) -> None:
        """Queue the answer of one chat turn, or set the function that answers all the others.

        A turn takes the next queued answer. If there is none, it calls the function, and if there
        is no function, it echoes the user.

        Args:
            answer: Chunks, sent as given, or text, sent as `start`, `text-start`, a `text-delta`
                for each word, `text-end` and `finish`. A function is called with the user's text,
                in a thread of its own, and returns text or chunks. If it raises, the turn fails.
                If it has a parameter `prompt` after its first, that gets the turn's system prompt.
            delay: The seconds before each frame.
            hold_after: After this many frames, the turn waits for `release` or a stop.
            drop_after: After this many frames, the first connection is closed. The turn continues.
            stop_delay: The seconds from an accepted stop to the end of the turn.
            stop_shape: A stopped turn ends in `abort` and `finish`, or in `data-nexus-error` and
                `error`. The real service does either, depending on the model's provider.
        """
        source = answer if callable(answer) else to_chunks(answer)
        check_seconds("delay", delay)
        check_seconds("stop_delay", stop_delay)
        for name, frames in (("hold_after", hold_after), ("drop_after", drop_after)):
            if frames is not None and callable(source):
                check_count(name, frames, 0, math.inf)
            elif frames is not None and isinstance(source, list):
                label = f"{name} (this reply has {len(source)} frames)"
                check_count(label, frames, 0, len(source))
        if stop_shape not in STOP_SHAPES:
            raise ValueError(f"stop_shape must be 'abort' or 'error', not {stop_shape!r}.")
        script = AnswerScript(source, delay, hold_after, drop_after, stop_delay, stop_shape)
        with self._dispatcher.lock:
            if callable(source):
                self._state.default_answer = script
            else:
                self._state.queued_answers.append(script)

    def task(self, function: Callable[[Any], object], /, *, name: str | None = None) -> str:
        """Add a task, and return its id.

        Args:
            function: Gets the input and returns the output, in a thread of its own. If it raises,
                the response is a 500.
            name: The task's name in the lists.
        """
        check_function(function)
        check_name(name)
        with self._dispatcher.lock:
            fields = {"name": name or f"Task {len(self._state.tasks) + 1}"}
            return str(tasks.add(self._state, fields, function)["id"])

    def workflow(
        self,
        function: Callable[[Any], object],
        /,
        *,
        name: str | None = None,
        input_schema: Mapping[str, Any] | None = None,
    ) -> str:
        """Add a published workflow with a webhook trigger, and return its id.

        Args:
            function: Gets the input and returns the output, in a thread of its own. The run is
                `RUNNING` until it returns, and `FAILED` if it raises.
            name: The workflow's name, which no other workflow may have.
            input_schema: Its `agent_input_schema`: the inputs that an agent's tool may use.
        """
        check_function(function)
        check_name(name)
        with self._dispatcher.lock:
            fields = {"name": name or f"Workflow {len(self._state.workflows) + 1}"}
            fields["agentInputSchema"] = json_copy(input_schema)
            try:
                return str(workflows.add_published(self._state, fields, function)["id"])
            except Rejection as taken:
                raise ValueError(f"{taken}.") from None

    def judge(self, function: Callable[[str, str], object], /) -> None:
        """Set the judge of `prompt_eval_runs`. By default, an answer needs every expected word.

        Args:
            function: Gets the expected and the given answer, in a thread of its own, and returns
                whether the given one passes. If it raises, the verdict is `INCONCLUSIVE`.
        """
        check_function(function)
        with self._dispatcher.lock:
            self._state.judge = function

    def person(
        self, function: Callable[[str], str | None], /, *, when: str | None = None, delay: float = 0
    ) -> None:
        """Put a person in the inbox, who replies to each message of a chat that is in `MANUAL`.

        Args:
            function: Gets the visitor's text, in a thread of its own. It returns the person's
                reply, or `None` for no reply.
            when: A regular expression, which ignores case. A message that contains a match
                switches its chat to `MANUAL`, before the agent can answer it.
            delay: The seconds before each reply.
        """
        check_function(function)
        check_seconds("delay", delay)
        pattern = None if when is None else re.compile(when, re.IGNORECASE)
        with self._dispatcher.lock:
            self._state.person = PersonScript(function, pattern, delay)

    def approve(self, chat_id: str, text: str) -> None:
        """Approve a draft of a chat in `ON_APPROVAL`. It reaches the transcript, and no stream.

        Args:
            chat_id: A chat that got a message in that mode.
            text: What the agent drafted.
        """
        with self._dispatcher.lock:
            people.approve(self._state, chat_id, text)

    def imitate(
        self,
        *,
        silent_turn: Literal["finish", "done", "empty"] = "finish",
        closed_status: int = 404,
    ) -> None:
        """Choose a form for two responses that the vendor does not describe.

        Args:
            silent_turn: What a message gets outside `AUTO`: the frames `start` and `finish`, only
                `[DONE]`, or an empty body. The last two leave no turn to resume.
            closed_status: The status with which the chat routes refuse a closed chat.
        """
        if silent_turn not in ("finish", "done", "empty"):
            raise ValueError(
                f"silent_turn must be 'finish', 'done' or 'empty', not {silent_turn!r}."
            )
        check_count("closed_status", closed_status, 400, 499)
        with self._dispatcher.lock:
            self._state.silent_turn, self._state.closed_status = silent_turn, closed_status

    def release(self) -> None:
        """Let every turn that has started go past its `hold_after`. Later turns still wait."""

        def release_all() -> None:
            for turn in self._state.turns:
                turn.release()

        with self._dispatcher.lock:
            if self._web and self._running:
                self._web.call_soon(release_all)

    def expire_tokens(self, *, refreshable: bool = True) -> None:
        """Expire every chat token minted so far.

        Args:
            refreshable: With `False`, `refresh` refuses them too, as it does after twelve hours.
        """
        with self._dispatcher.lock:
            for token in self._state.tokens.values():
                token.expires = -math.inf
                token.refreshable &= refreshable

    def age_traces(self, *, days: int) -> None:
        """Move every trace so far into the past, so that a report can cover several days.

        A trace that is then more than seven days old expires, as on the service by default.

        Args:
            days: How many days earlier each trace starts and ends.
        """
        check_count("days", days, 1, 365)
        with self._dispatcher.lock:
            traces.age(self._state, timedelta(days=days))

    def fail(
        self,
        route: str,
        status: int,
        times: int = 1,
        retry_after: float | str | None = None,
        *,
        after: bool = False,
    ) -> None:
        """Respond to the next requests for a route with an error. Failures are used in order.

        Args:
            route: `"GET /agents/{id}"` for any agent, or `"GET /agents/a1"` for that one.
            status: An HTTP status from 400 to 599.
            times: How many requests fail.
            retry_after: The `Retry-After` header, if there is to be one.
            after: Carry out the request first, as when a gateway loses the service's response.
        """
        target, parameters = table().named(route)
        check_count("status", status, 400, 599)
        check_count("times", times, 1, math.inf)
        response = with_status(status, f"LocalNexus was told to fail {target.name}.").response
        if retry_after is not None:
            if not str(retry_after).isprintable():
                raise ValueError(f"retry_after must fit in a header, and {retry_after!r} does not.")
            response = attrs.evolve(response, headers={"Retry-After": str(retry_after)})
        failures = deque([PlannedFailure(response, after)])
        with self._dispatcher.lock:
            self._dispatcher.failures.append(Override(target, parameters, failures, times))

    def fail_document(self, name: str, times: int | None = None) -> None:
        """Make documents with this name end as `ERROR`, instead of `READY`.

        Args:
            name: The whole file name of an upload, or the name of another kind of document.
            times: How many documents fail. By default, all of them do.
        """
        if not isinstance(name, str):
            raise TypeError(f"name must be a document's name, as a string, not {name!r}.")
        if times is not None:
            check_count("times", times, 1, math.inf)
        with self._dispatcher.lock:
            self._state.failing_documents[name] = times or math.inf

    def respond(self, route: str, /, *payloads: Any) -> None:
        """Respond to a route with these payloads, in order; the last one repeats.

        Nothing is filled in or checked, so a payload can imitate a server that has changed. A later
        call replaces an earlier one, and `fail` comes before both.

        Args:
            route: As for `fail`.
            payloads: JSON with wire names, or models. Each becomes the envelope's `data`; a page
                may be `{"data": [...], "meta": {...}}`. An export takes a string, and the
                emulator's stream a list of events. A function is called with the
                `ReceivedRequest`, in a thread of its own, and returns the payload. If it raises,
                the response is a 500.
        """
        target, parameters = table().named(route)
        if target.credential == "token" and target.media_type == "text/event-stream":
            raise ValueError(f"{target.name} streams a chat turn: script it with reply().")
        if not payloads:
            raise TypeError("respond() needs at least one payload.")
        sources: deque[PayloadSource] = deque(
            payload if callable(payload) else wrap(target, json_copy(payload))
            for payload in payloads
        )
        with self._dispatcher.lock:
            self._dispatcher.payloads.insert(0, Override(target, parameters, sources, math.inf))
