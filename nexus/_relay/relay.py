"""The three routes behind `useChat`: send, replay and stop.

A route does all that can fail, and writes the session, before it returns: the framework saves the
session and sends the status before it reads the stream. Hanging up never stops a turn, since a
reload looks the same.
"""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Iterable
from typing import Any, Final
from uuid import UUID

from nexus._client import NexusClient
from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.chat.conversation import attach
from nexus._core.flow.callbacks import check_callback
from nexus._core.flow.steps import Flow, Response
from nexus._core.http.fetch import open_stream
from nexus._core.http.urls import fill_route
from nexus._core.log import logger
from nexus._core.serde.jsontext import dumps
from nexus._relay.chats import Slot, Tokens
from nexus._relay.gate import Gate
from nexus._relay.messages import NOT_CACHED, Refusal, Reply, Visit
from nexus._relay.prompt import Prompt, read_prompt
from nexus._relay.turn import STREAM_HEADERS, RelayedTurn
from nexus._stream import EventStream
from nexus.errors import NexusApiError, NexusError, NexusNotFoundError, NexusTimeoutError
from nexus.models import ChatStopResult, UploadChatAttachmentsResponse

DEFAULT_PATH: Final = "/api/chat"
DEFAULT_MAX_BODY: Final = 32 * 2**20


class Relay:
    """One deployment, served at one path. The adapters document the arguments."""

    def __init__(
        self,
        client: NexusClient,
        deployment_id: str | UUID,
        *,
        user: object,
        path: str,
        anonymous: bool,
        identity_secret: str | None,
        trusted_origins: Iterable[str],
        max_body: int,
    ) -> None:
        if not isinstance(client, NexusClient):
            kind = type(client).__name__
            raise TypeError(f"client must be a NexusClient, under ASGI too, not {kind}")
        fill_route("{}", {"deployment_id": deployment_id})  # refuses a bad id now, not per request
        check_callback("user", user)
        if user is None and not anonymous:
            raise TypeError("Nobody could chat: pass user=, or anonymous=True to let everybody in")
        if re.search(r"[<>?#:]", path):
            raise ValueError(f"path must be a plain path such as {DEFAULT_PATH!r}, not {path!r}")
        if not isinstance(max_body, int) or max_body < 1:
            raise ValueError(f"max_body must be a positive number of bytes, not {max_body!r}")

        self.path = "/" + path.strip().strip("/")
        self._driver = client._driver
        self._deployment_id = str(deployment_id).strip()
        self._max_body = max_body
        self._gate = Gate(anonymous=anonymous, trusted_origins=trusted_origins)
        self._tokens = Tokens(self._driver.config, self._deployment_id, identity_secret)

    def send(self, visit: Visit) -> Reply:
        """`POST path`: start a turn, and stream it."""
        return self._serve(self._send(visit))

    def replay(self, visit: Visit, page_id: str) -> Reply:
        """`GET path/<id>/stream`: stream the newest turn from its start."""
        return self._serve(self._replay(visit, page_id))

    def stop(self, visit: Visit, page_id: str) -> Reply:
        """`POST path/<id>/stop`: ask for the running turn to stop."""
        return self._serve(self._stop(visit, page_id))

    def _serve(self, route: Flow[Reply]) -> Reply:
        try:
            return self._driver.run(route)
        except Refusal as refusal:
            return refusal.reply
        except NexusError as error:
            logger.error("A chat request to Nexus failed: %s", error)
            return _refusal_for(error).reply

    def _send(self, visit: Visit) -> Flow[Reply]:
        self._gate.check_origin(visit)
        user = self._gate.identify(visit)
        prompt = read_prompt(visit, self._max_body)
        slot = Slot(visit.session, self._deployment_id, user, prompt.page_id)
        if slot.chat_id is not None:
            with contextlib.suppress(NexusNotFoundError):  # the chat was deleted: begin another
                return (yield from self._say(slot, slot.chat_id, prompt))
        return (yield from self._say(slot, None, prompt))

    def _say(self, slot: Slot, chat_id: str | None, prompt: Prompt) -> Flow[Reply]:
        access = yield from self._tokens.access(slot.user, chat_id)
        body: dict[str, Any] = {"content": prompt.text}
        if prompt.files:
            body["knowledgeIds"] = yield from _upload(access, prompt.files)
        response = yield from access.perform(open_stream, access.send_call(body))
        access.has_messages = True
        slot.save(access.chat_id)  # not sooner: until now no other worker could mint for it
        return self._stream(access, response)

    def _replay(self, visit: Visit, page_id: str) -> Flow[Reply]:
        with contextlib.suppress(NexusNotFoundError):
            if access := (yield from self._known_chat(visit, page_id)):
                response = yield from access.perform(open_stream, access.resume_call(None))
                return self._stream(access, response)
        return Reply(204, NOT_CACHED)

    def _stop(self, visit: Visit, page_id: str) -> Flow[Reply]:
        self._gate.check_origin(visit)
        answer: dict[str, object] = {"accepted": False, "turnId": None}
        with contextlib.suppress(NexusNotFoundError):
            if access := (yield from self._known_chat(visit, page_id)):
                result = yield from access.stop()
                if not isinstance(result, ChatStopResult):
                    raise NexusError("The answer to a stop does not say whether it was accepted.")
                answer = {"accepted": result.accepted, "turnId": result.turn_id}
        headers = {"Content-Type": "application/json", **NOT_CACHED}
        return Reply(200, headers, dumps(answer).encode())

    def _known_chat(self, visit: Visit, page_id: str) -> Flow[RefreshingChatAccess | None]:
        slot = Slot(visit.session, self._deployment_id, self._gate.identify(visit), page_id)
        if slot.chat_id is None:
            return None
        return (yield from self._tokens.access(slot.user, slot.chat_id))

    def _stream(self, access: RefreshingChatAccess, response: Response) -> Reply:
        return Reply(200, STREAM_HEADERS, EventStream(self._driver, RelayedTurn(access, response)))


def _upload(access: RefreshingChatAccess, files: list[tuple[str, bytes]]) -> Flow[list[str]]:
    """The ids of all the files. No turn starts with only some: the agent would seem to see all."""
    try:
        result = yield from attach(access, files)
    except NexusApiError as error:
        if error.status == 413:
            raise Refusal(400, "The files are too large for the agent.") from None
        if error.status in (415, 422):
            raise Refusal(400, "The agent does not accept these files.") from None
        raise
    ids = []
    match result.to_dict() if isinstance(result, UploadChatAttachmentsResponse) else None:
        case {"attachments": list(attachments)}:
            for attachment in attachments:
                match attachment:
                    case {"status": "DONE", "id": str(stored)}:
                        ids.append(stored)
                    case {"name": name, "error": {"message": why}}:
                        raise Refusal(400, f"The file {name!s:.100} was refused: {why!s:.200}")
    if len(ids) != len(files):
        raise NexusError(f"An upload of {len(files)} files gave {len(ids)} ids.")
    return ids


def _refusal_for(error: NexusError) -> Refusal:
    """What a visitor may know of a failure. A 401 here is the app's key, not their sign-in."""
    match error:
        case NexusApiError(status=400, code="HTTP_400"):  # not Nexus's words: a gateway's page
            return Refusal(400, "The agent refused the message.")
        case NexusApiError(status=400):
            return Refusal(400, f"The agent refused the message: {error.message:.200}")
        case NexusApiError(status=429, retry_after=wait):
            headers = {} if wait is None else {"Retry-After": str(math.ceil(wait))}
            return Refusal(429, "The agent is busy. Try again shortly.", headers)
        case NexusTimeoutError():
            return Refusal(504, "The agent took too long to answer.")
    return Refusal(502, "The agent could not be reached.")
