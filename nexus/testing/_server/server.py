"""`LocalNexus`: the server as a test sees it.

A control checks its arguments and copies them at the call, so a mistake is reported in the test's
own thread and never as a puzzling answer later.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping
from datetime import date
from http import HTTPStatus
from typing import Any, Literal, Self

import attrs

from nexus.testing._server.api import API_KEY, DEPLOYMENT_ID, Api
from nexus.testing._server.chat import IDENTITY_SECRET
from nexus.testing._server.messages import ReceivedFile, ReceivedRequest, Refusal
from nexus.testing._server.routes import table
from nexus.testing._server.script import Cue, deliver
from nexus.testing._server.turns import STOP_SHAPES, Reply, text_chunks
from nexus.testing._server.web import WebServer


class LocalNexus:
    """The Nexus API over real HTTP on a loopback port, for as long as a `with` block lasts.

    Agents, their tools and versions, folders, deployments, chats and attachments are remembered.
    Every other route answers with a sample that fits the API's types. The methods may be called
    from any thread, and from inside a running event loop.

    Args:
        port: The port to listen on; 0 takes a free one.
        keep_alive: The seconds of silence after which a chat stream sends a comment.

    Attributes:
        api_key: The one key that the server accepts.
        deployment_id: A deployment that is ready to chat with.
        agent_id: The agent behind that deployment.
        identity_secret: Signs an `external_user_id`: `identity_hash` is its HMAC-SHA256, in hex.
        requests: Every request so far, oldest first. Clear it to start afresh.
    """

    def __init__(self, *, port: int = 0, keep_alive: float = 15.0) -> None:
        _check_count("port", port, 0, 65_535)
        _check_seconds("keep_alive", keep_alive)
        if keep_alive == 0:
            raise ValueError("keep_alive must be more than 0 seconds.")
        self._port = port
        self._keep_alive = keep_alive
        self._api = Api()
        self._web: WebServer | None = None
        self._running = False
        self.api_key: str = API_KEY
        self.deployment_id: str = DEPLOYMENT_ID
        self.agent_id: str = self._api.agent_id
        self.identity_secret: str = IDENTITY_SECRET
        self.requests: list[ReceivedRequest] = self._api.requests

    def __enter__(self) -> Self:
        with self._api.lock:
            if self._web:
                raise RuntimeError("A LocalNexus is started once. Make a new one.")
            self._web = WebServer(self._api, self._port, self._keep_alive)
            self._running = True
        return self

    def __exit__(self, *exception: object) -> None:
        with self._api.lock:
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
        with self._api.lock:
            return {key: list(chat.texts) for key, chat in self._api.state.chats.items()}

    @property
    def chat_users(self) -> dict[str, str | None]:
        """Who started each chat, by chat id: a rightly signed `external_user_id`, else `None`."""
        with self._api.lock:
            return {key: chat.session.user for key, chat in self._api.state.chats.items()}

    @property
    def attachments(self) -> dict[str, ReceivedFile]:
        """The chat attachments stored so far, by id."""
        with self._api.lock:
            return dict(self._api.state.attachments)

    def reply(
        self,
        answer: str | Iterable[Mapping[str, Any]],
        /,
        *,
        delay: float = 0,
        hold_after: int | None = None,
        drop_after: int | None = None,
        stop_delay: float = 0.1,
        stop_shape: Literal["abort", "error"] = "abort",
    ) -> None:
        """Queue the answer of one chat turn. A turn that finds the queue empty echoes the user.

        Args:
            answer: Chunks, sent as given, or text, sent as `start`, `text-start`, a `text-delta`
                for each word, `text-end` and `finish`.
            delay: The seconds before each frame.
            hold_after: After this many frames, the turn waits for `release` or a stop.
            drop_after: After this many frames, the first connection is cut. The turn goes on.
            stop_delay: The seconds that a stop takes to land.
            stop_shape: A stopped turn ends in `abort` and `finish`, or in `data-nexus-error` and
                `error`. The real service does either, depending on the model's provider.
        """
        chunks = text_chunks(answer) if isinstance(answer, str) else _chunks(answer)
        _check_seconds("delay", delay)
        _check_seconds("stop_delay", stop_delay)
        for name, frames in (("hold_after", hold_after), ("drop_after", drop_after)):
            if frames is not None:
                _check_count(
                    f"{name} (this reply has {len(chunks)} frames)", frames, 0, len(chunks)
                )
        if stop_shape not in STOP_SHAPES:
            raise ValueError(f"stop_shape must be 'abort' or 'error', not {stop_shape!r}.")
        reply = Reply(chunks, delay, hold_after, drop_after, stop_delay, stop_shape)
        with self._api.lock:
            self._api.state.replies.append(reply)

    def release(self) -> None:
        """Lift the hold of every turn that has started. Replies still in the queue keep theirs."""
        with self._api.lock:
            if not (self._web and self._running):
                return
            for chat in self._api.state.chats.values():
                for turn in chat.turns:
                    if turn.outcome is None:
                        self._web.call_soon(turn.release)

    def expire_tokens(self, *, refreshable: bool = True) -> None:
        """Expire every chat token minted so far.

        Args:
            refreshable: With `False`, `refresh` refuses them too, as it does after twelve hours.
        """
        with self._api.lock:
            for token in self._api.state.tokens.values():
                token.expires = -math.inf
                token.exchangeable &= refreshable

    def fail(
        self, route: str, status: int, times: int = 1, retry_after: float | str | None = None
    ) -> None:
        """Answer the next requests to a route with an error. Failures are used in the order given.

        Args:
            route: `"GET /agents/{id}"` for any agent, or `"GET /agents/a1"` for that one.
            status: An HTTP status from 400 to 599.
            times: How many requests fail.
            retry_after: The `Retry-After` header, if there is to be one.
        """
        target, parameters = table().named(route)
        _check_count("status", status, 400, 599)
        _check_count("times", times, 1, math.inf)
        code = next((known.name for known in HTTPStatus if known == status), f"HTTP_{status}")
        answer = Refusal(status, code, f"LocalNexus was told to fail {target.name}.").answer
        if retry_after is not None:
            if not str(retry_after).isprintable():
                raise ValueError(f"retry_after must fit in a header, and {retry_after!r} does not.")
            answer = attrs.evolve(answer, headers={"Retry-After": str(retry_after)})
        with self._api.lock:
            self._api.failures.append(Cue(target, parameters, [answer], times))

    def respond(self, route: str, /, *payloads: Any) -> None:
        """Answer a route with these payloads, in order; the last one repeats.

        Nothing is filled in or checked, so a payload can show a server that has drifted. A later
        call takes the place of an earlier one, and `fail` goes before both.

        Args:
            route: As for `fail`.
            payloads: JSON with wire names, or models. Each becomes the envelope's `data`; a page
                may be `{"data": [...], "meta": {...}}`. An export takes a string, and the
                emulator's stream a list of events.
        """
        target, parameters = table().named(route)
        if target.credential == "token" and target.media_type == "text/event-stream":
            raise ValueError(f"{target.name} streams a chat turn: script it with reply().")
        if not payloads:
            raise TypeError("respond() needs at least one payload.")
        answers = [deliver(target, _json_copy(payload)) for payload in payloads]
        with self._api.lock:
            self._api.payloads.insert(0, Cue(target, parameters, answers, math.inf))


def _chunks(answer: object) -> list[dict[str, Any]]:
    if isinstance(answer, Iterable) and not isinstance(answer, Mapping | bytes):
        chunks: list[dict[str, Any]] = _json_copy(list(answer))
        if all(isinstance(chunk, dict) for chunk in chunks):
            return chunks
    raise TypeError("reply() takes text, or a list of chunks that are dicts.")


def _json_copy(value: object) -> Any:
    return json.loads(json.dumps(value, allow_nan=False, default=_to_json))


def _to_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if to_dict := getattr(value, "to_dict", None):
        return to_dict()
    raise TypeError(f"A value of type {type(value).__name__} cannot be sent as JSON.")


def _check_count(name: str, value: object, least: int, most: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not least <= value <= most:
        bounds = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be {bounds}, not {value}.")


def _check_seconds(name: str, value: object) -> None:
    if not isinstance(value, int | float):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}.")
    if not 0 <= value < math.inf:
        raise ValueError(f"{name} must be a finite number of seconds, not negative: {value}.")
