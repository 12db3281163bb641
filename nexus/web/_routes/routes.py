"""The routes behind `useChat`, for every framework. An adapter mounts `ChatRoutes.endpoints`."""

from __future__ import annotations

import math
import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Any, Final, TypeVar
from uuid import UUID

import attrs

from nexus._core.log import logger
from nexus.errors import NexusApiError, NexusError, NexusTimeoutError
from nexus.web._hooks import UserId
from nexus.web._http import (
    CHAT_PARAMETER,
    MESSAGE_PARAMETER,
    NO_CONTENT,
    Refusal,
    WebRequest,
    WebResponse,
    json_response,
    refusal_response,
    revalidated,
)
from nexus.web._options import RouteSettings
from nexus.web._routes import streams
from nexus.web._routes.body import parse_feedback, parse_prompt, parse_title, read_body
from nexus.web._routes.gate import Gate, checked_user
from nexus.web._runtime import SMALL_BYTES, Runtime
from nexus.web._store.base import ChatStore
from nexus.web._store.records import StoredChat, digest
from nexus.web._stream.tools import ToolFilter
from nexus.web._turn import chat as chats
from nexus.web._turn.adoption import adopt_newest_turn, load_or_adopt, never_adopt_again
from nexus.web._turn.agent import Agent
from nexus.web._turn.context import ChatContext
from nexus.web._turn.inbox import Inbox
from nexus.web._turn.tokens import Identity, Tokens
from nexus.web._turn.watchdog import Watchdog

T = TypeVar("T")

_PAGE_SIZE: Final = 50
_CURSOR: Final = re.compile(r"(\d{1,18})-([\da-f]{64})", re.ASCII)
_EPOCH: Final = datetime.fromtimestamp(0, UTC)


@attrs.define
class Visit:
    """A request that was let in. Its `scope` holds the only chats that it can reach."""

    request: WebRequest
    runtime: Runtime
    user: UserId | None
    deployment_id: str
    scope: str


@attrs.frozen
class Endpoint:
    """One route. In `rule`, `{chat}` and `{message}` stand for the ids of those."""

    name: str
    method: str
    rule: str
    handle: Callable[[Visit], Awaitable[WebResponse]]

    def path(self, placeholder: str) -> str:
        """The rule in a framework's syntax, where `<{}>` or `{{{}}}` marks a parameter."""
        chat, message = map(placeholder.format, (CHAT_PARAMETER, MESSAGE_PARAMETER))
        return self.rule.format(chat=chat, message=message)


class ChatRoutes:
    """One set of routes at one path, and what its requests share within a worker."""

    def __init__(self, settings: RouteSettings, store: ChatStore) -> None:
        self._settings = settings
        self._store = store
        self._gate = Gate(settings.trusted_origins)
        self._tokens = Tokens()
        self._watchdog = Watchdog()
        self._inbox = Inbox()
        self._inbox_denied_at: dict[str, float] = {}
        chat = settings.path.rstrip("/") + "/{chat}"
        self.endpoints = [
            Endpoint("send", "POST", settings.path, self._send),
            Endpoint("list", "GET", settings.path, self._list),
            Endpoint("messages", "GET", chat + "/messages", self._messages),
            Endpoint("replay", "GET", chat + "/stream", self._replay),
            Endpoint("stop", "POST", chat + "/stop", self._stop),
            Endpoint("feedback", "POST", chat + "/messages/{message}/feedback", self._feedback),
            Endpoint("rename", "PATCH", chat, self._rename),
            Endpoint("delete", "DELETE", chat, self._delete),
        ]

    async def serve(self, endpoint: Endpoint, request: WebRequest, runtime: Runtime) -> WebResponse:
        """The response to a request. Errors from the app's code or database are raised."""
        settings, cookie = self._settings, None
        try:
            if endpoint.method != "GET":
                self._gate.check_origin(request)
            user = checked_user(settings.user and await runtime.call(settings.user, request.native))
            if user is not None:
                owner = ["user", str(user)]
            elif settings.anonymous:
                visitor, cookie = self._gate.visitor(request)
                owner = ["visitor", visitor]
            else:
                raise Refusal(401, "Sign in to chat.")
            deployment_id = await settings.deployment_id.choose(runtime, request.native)
            scope = digest(owner, deployment_id, _tenant(endpoint, request))
            response = await endpoint.handle(Visit(request, runtime, user, deployment_id, scope))
        except Refusal as refusal:
            response = refusal_response(refusal)
        except NexusError as error:
            logger.error("A chat request to Nexus failed: %s", error)
            response = refusal_response(_refusal_for(error))
        if cookie is None or response.status == 403:
            return response
        return attrs.evolve(response, headers={**response.headers, "Set-Cookie": cookie})

    async def _send(self, visit: Visit) -> WebResponse:
        prompt = await self._body(visit, parse_prompt)
        context, chat = await self._open(visit, prompt.page_id)
        turn = await chats.send(context, chat, prompt, visit.request.native)
        return await streams.stream_of(context, turn)

    async def _list(self, visit: Visit) -> WebResponse:
        before = None
        if cursor := visit.request.query("cursor"):
            if (match := _CURSOR.fullmatch(cursor)) is None:
                raise Refusal(400, "The cursor is not one that this list gave.")
            before = int(match[1]), match[2]
        list_chats = self._store.for_request().list_chats
        found = await visit.runtime.offload(list_chats, visit.scope, before, _PAGE_SIZE + 1)
        page = found[:_PAGE_SIZE]
        listed = [
            {"id": chat.page_id, "title": chat.title, "updatedAt": _iso(chat.updated_at)}
            for chat in page
        ]
        cursor = f"{page[-1].updated_at}-{page[-1].key}" if len(found) > _PAGE_SIZE else None
        return json_response({"chats": listed, "next": cursor})

    async def _messages(self, visit: Visit) -> WebResponse:
        context, chat = await self._open(visit)
        try:
            chat = await chats.catch_up(context, chat)
        except NexusError as error:  # what is stored can still be shown
            logger.error("A chat's open turn could not be fetched from Nexus: %s", error)
        await self._inbox.poll(context, chat)
        history = await visit.runtime.offload(context.store.history, chat)
        tools = ToolFilter(self._settings.is_tool_public)
        response = json_response({"messages": [tools.message(each.content) for each in history]})
        return revalidated(response, visit.request)

    async def _replay(self, visit: Visit) -> WebResponse:
        context, chat = await self._open(visit)
        if chat.turn and chat.turn.discarded:
            return NO_CONTENT
        return await streams.replay(context, await adopt_newest_turn(context, chat))

    async def _stop(self, visit: Visit) -> WebResponse:
        context, chat = await self._open(visit)
        accepted, turn_id = False, None
        if not (chat.turn and chat.turn.discarded):
            accepted, turn_id = await chats.stop(context, await adopt_newest_turn(context, chat))
        return json_response({"accepted": accepted, "turnId": turn_id})

    async def _feedback(self, visit: Visit) -> WebResponse:
        feedback = await self._body(visit, parse_feedback)
        context, chat = await self._open(visit)
        await chats.rate(context, chat, str(visit.request.parameters[MESSAGE_PARAMETER]), feedback)
        return NO_CONTENT

    async def _rename(self, visit: Visit) -> WebResponse:
        title = await self._body(visit, parse_title)
        await chats.rename(*await self._open(visit), title)
        return NO_CONTENT

    async def _delete(self, visit: Visit) -> WebResponse:
        context, chat = await self._open(visit)
        if not chat.is_blank:
            await never_adopt_again(context, chat, visit.request)
            await chats.delete(context, await adopt_newest_turn(context, chat))
        return NO_CONTENT

    async def _body(self, visit: Visit, parse: Callable[[bytes], T]) -> T:
        body = await read_body(visit.runtime, visit.request, self._settings.max_body)
        # The app's functions may read the body too, for the fields that the page has added.
        visit.request = attrs.evolve(visit.request, native=visit.request.with_body(body))
        parsed: T = (
            await visit.runtime.call(parse, body) if len(body) > SMALL_BYTES else parse(body)
        )
        return parsed

    async def _open(self, visit: Visit, page_id: str = "") -> tuple[ChatContext, StoredChat]:
        """The chat with this id, or with the id in the URL."""
        settings, runtime, request = self._settings, visit.runtime, visit.request
        secret = await settings.identity_secret.choose(runtime, request.native)
        user = None if visit.user is None else str(visit.user)
        agent = Agent(
            runtime=runtime,
            driver=await settings.driver.choose(runtime, request.native),
            identity=Identity.signed(visit.deployment_id, user, secret),
            tokens=self._tokens,
            has_inbox=settings.inbox,
            denied_at=self._inbox_denied_at,
        )
        context = ChatContext(
            settings=settings,
            runtime=runtime,
            store=self._store.for_request(),
            agent=agent,
            watchdog=self._watchdog,
            user=visit.user,
            scope=visit.scope,
            page_id=page_id or str(request.parameters[CHAT_PARAMETER]),
        )
        return context, await load_or_adopt(context, request)


def _tenant(endpoint: Endpoint, request: WebRequest) -> Any:
    """The values of the URL parameters in the app's prefix."""
    values = request.prefix_parameters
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
