"""The routes behind `useChat`, for every framework. An adapter mounts `ChatRoutes.endpoints`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Final
from uuid import UUID

import attrs

from nexus._core.flow.steps import Flow
from nexus._core.log import logger
from nexus.errors import NexusApiError, NexusError, NexusTimeoutError
from nexus.web._adoption import adopt_newest_turn, load_or_adopt, never_adopt_again
from nexus.web._body import read_body
from nexus.web._context import ChatContext, Worker
from nexus.web._gate import Gate, checked_user
from nexus.web._hooks import UserId
from nexus.web._http import (
    ID_PARAMETER,
    NO_CONTENT,
    Refusal,
    WebRequest,
    WebResponse,
    json_response,
    refusal_response,
)
from nexus.web._options import RouteSettings
from nexus.web._prompt import parse_prompt
from nexus.web._recovery import catch_up, see_stop_through, stop_turn
from nexus.web._replay import replay, stream_of
from nexus.web._sending import send_message
from nexus.web._state import StoredChat, digest
from nexus.web._steps import Invoke, Spawn, query
from nexus.web._store.base import ChatStore
from nexus.web._tokens import Identity

_PAGE_SIZE: Final = 50
_CURSOR: Final = re.compile(r"(\d{1,18})-([\da-f]{64})", re.ASCII)
_EPOCH: Final = datetime.fromtimestamp(0, UTC)


@attrs.frozen
class Visit:
    """A request that was let in. Its `scope` holds the only chats that it can reach."""

    request: WebRequest
    user: UserId | None
    deployment_id: str
    scope: str


@attrs.frozen
class Endpoint:
    """One route. In `rule`, `{}` stands for the chat's id."""

    name: str
    method: str
    rule: str
    handle: Callable[[Visit], Flow[WebResponse]]

    def path(self, placeholder: str) -> str:
        """The rule in a framework's syntax, where `<{}>` or `{{{}}}` marks a parameter."""
        return self.rule.format(placeholder.format(ID_PARAMETER))


class ChatRoutes:
    """One set of routes, at one path."""

    def __init__(self, settings: RouteSettings, store: ChatStore) -> None:
        self._settings = settings
        self._gate = Gate(settings.trusted_origins)
        self._worker = Worker(settings, store)
        chat = settings.path.rstrip("/") + "/{}"
        self.endpoints = [
            Endpoint("send", "POST", settings.path, self._send),
            Endpoint("list", "GET", settings.path, self._list),
            Endpoint("messages", "GET", f"{chat}/messages", self._messages),
            Endpoint("replay", "GET", f"{chat}/stream", self._replay),
            Endpoint("stop", "POST", f"{chat}/stop", self._stop),
            Endpoint("delete", "DELETE", chat, self._delete),
        ]

    def serve(self, endpoint: Endpoint, request: WebRequest) -> Flow[WebResponse]:
        """The response to a request. Errors from the app's code or database are raised."""
        settings, cookie = self._settings, None
        try:
            if endpoint.method != "GET":
                self._gate.check_origin(request)
            user = settings.user and (yield Invoke(partial(settings.user, request.native)))
            if (user := checked_user(user)) is not None:
                owner = ["user", str(user)]
            elif settings.anonymous:
                visitor, cookie = self._gate.visitor(request)
                owner = ["visitor", visitor]
            else:
                raise Refusal(401, "Sign in to chat.")
            deployment_id = yield from settings.deployment_id.for_request(request.native)
            scope = digest(owner, deployment_id, _tenant(endpoint, request))
            response = yield from endpoint.handle(Visit(request, user, deployment_id, scope))
        except Refusal as refusal:
            response = refusal_response(refusal)
        except NexusError as error:
            logger.error("A chat request to Nexus failed: %s", error)
            response = refusal_response(_refusal_for(error))
        if cookie is None or response.status == 403:
            return response
        return attrs.evolve(response, headers={**response.headers, "Set-Cookie": cookie})

    def _send(self, visit: Visit) -> Flow[WebResponse]:
        body = yield from read_body(visit.request, self._settings.max_body)
        prompt = yield from parse_prompt(body)
        # The app's functions may read the body too, for the fields that the page has added.
        request = attrs.evolve(visit.request, native=visit.request.with_body(body))
        context, chat = yield from self._open(attrs.evolve(visit, request=request), prompt.page_id)
        return stream_of((yield from send_message(context, chat, prompt, request.native)))

    def _list(self, visit: Visit) -> Flow[WebResponse]:
        before = None
        if cursor := visit.request.query("cursor"):
            if (match := _CURSOR.fullmatch(cursor)) is None:
                raise Refusal(400, "The cursor is not one that this list gave.")
            before = int(match[1]), match[2]
        list_chats = partial(self._worker.store.list_chats, visit.scope, before, _PAGE_SIZE + 1)
        rows = yield from query(list_chats)
        page = rows[:_PAGE_SIZE]
        chats = [
            {"id": row.page_id, "title": row.title, "updatedAt": _iso(row.updated_at)}
            for row in page
        ]
        cursor = f"{page[-1].updated_at}-{page[-1].key}" if len(rows) > _PAGE_SIZE else None
        return json_response({"chats": chats, "next": cursor})

    def _messages(self, visit: Visit) -> Flow[WebResponse]:
        context, chat = yield from self._open(visit)
        try:
            chat = yield from catch_up(context, chat)
        except NexusError as error:  # what is stored can still be shown
            logger.error("A chat's open turn could not be fetched from Nexus: %s", error)
        messages = yield from query(partial(self._worker.store.history, chat))
        return json_response({"messages": [message.content for message in messages]})

    def _replay(self, visit: Visit) -> Flow[WebResponse]:
        context, chat = yield from self._open(visit)
        if chat.turn and chat.turn.discarded:
            return NO_CONTENT
        return (yield from replay(context, (yield from adopt_newest_turn(context, chat))))

    def _stop(self, visit: Visit) -> Flow[WebResponse]:
        context, chat = yield from self._open(visit)
        accepted, turn_id = False, None
        if not (chat.turn and chat.turn.discarded):
            chat = yield from adopt_newest_turn(context, chat)
            accepted, turn_id = yield from stop_turn(context, chat)
        return json_response({"accepted": accepted, "turnId": turn_id})

    def _delete(self, visit: Visit) -> Flow[WebResponse]:
        context, chat = yield from self._open(visit)
        if chat.is_blank:
            return NO_CONTENT
        yield from never_adopt_again(context, visit.request)
        try:
            yield from stop_turn(context, (yield from adopt_newest_turn(context, chat)))
        except NexusError as error:  # the owner's data goes even so, and the stop is tried again
            logger.error("The turn of a deleted chat could not be stopped: %s", error)
        deleted = None
        while deleted is None:
            chat = yield from context.load()
            deleted = yield from context.save(chat, chat.deleted())
        if deleted.turn:
            yield Spawn(see_stop_through(context, deleted))
        return NO_CONTENT

    def _open(
        self, visit: Visit, page_id: str | None = None
    ) -> Flow[tuple[ChatContext, StoredChat]]:
        """The chat with this id, or with the id in the URL."""
        request, user = visit.request, None if visit.user is None else str(visit.user)
        secret = yield from self._settings.identity_secret.for_request(request.native)
        context = ChatContext(
            worker=self._worker,
            driver=(yield from self._settings.driver.for_request(request.native)),
            identity=Identity.signed(visit.deployment_id, user, secret),
            user=visit.user,
            scope=visit.scope,
            page_id=page_id or str(request.parameters[ID_PARAMETER]),
        )
        return context, (yield from load_or_adopt(context, request))


def _tenant(endpoint: Endpoint, request: WebRequest) -> object:
    """The values of the URL parameters in the app's prefix."""
    values = {name: value for name, value in request.parameters.items() if name != ID_PARAMETER}
    if all(isinstance(value, str | int | UUID) for value in values.values()):
        return {name: str(value) for name, value in values.items()}
    # A converter has made an object, and two of those can print alike. The prefix's text cannot.
    return request.path.rstrip("/").rsplit("/", endpoint.rule.rstrip("/").count("/"))[0]


def _iso(microseconds: int) -> str:
    return (_EPOCH + timedelta(microseconds=microseconds)).isoformat(timespec="microseconds")


def _refusal_for(error: NexusError) -> Refusal:
    """What a visitor may know of a failure. A 401 here is about the app's key, not about them."""
    match error:
        case NexusApiError(status=400, code="HTTP_400"):  # a gateway's page, not Nexus's own words
            return Refusal(400, "The agent refused the message.")
        case NexusApiError(status=400):
            return Refusal(400, f"The agent refused the message: {error.message:.200}")
        case NexusApiError(status=429, retry_after=wait):
            headers = {} if wait is None else {"Retry-After": str(math.ceil(wait))}
            return Refusal(429, "The agent is busy. Try again shortly.", headers)
        case NexusTimeoutError():
            return Refusal(504, "The agent took too long to answer.")
    return Refusal(502, "The agent could not be reached.")
