"""`client.chat`: the generated calls, and the streams on top of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack
from uuid import UUID

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import ChatAccess
from nexus._core.http.streams import open_raw
from nexus.params import CreateChatSessionBodyParam, SendChatMessageBodyParam
from nexus_async._stream import AsyncRawStream
from nexus_async.chat._conversation import AsyncConversation
from nexus_async.chat._stream import AsyncChatStream
from nexus_async.resources.chat import AsyncChatResource


class AsyncChat(AsyncChatResource):
    """Talk to a deployed agent. Only minting a token uses the API key; the rest use that token."""

    async def conversation(
        self, deployment_id: str | UUID, **session: Unpack[CreateChatSessionBodyParam]
    ) -> AsyncConversation:
        """Begin a chat that looks after its own token, or go on with the one named by `chat_id`."""
        access = await self._driver.run(
            conversation.begin(self._driver.config, deployment_id, session)
        )
        return AsyncConversation(self._driver, access)

    async def stream(
        self,
        deployment_id: str | UUID,
        *,
        token: str,
        on_event_id: chunks.OnEventId = None,
        **message: Unpack[SendChatMessageBodyParam],
    ) -> AsyncChatStream:
        """Send a message now, and stream the answer. This starts a billed turn.

        `on_event_id` is called with each new cursor, for a caller that stores it.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        return AsyncChatStream(
            self._driver, await self._driver.run(chunks.send(access, message, on_event_id))
        )

    async def resume(
        self,
        deployment_id: str | UUID,
        *,
        token: str,
        last_event_id: str | None = None,
        on_event_id: chunks.OnEventId = None,
    ) -> AsyncChatStream:
        """Stream the newest turn from after `last_event_id`, or else from its start.

        Pass a cursor that a stream gave you. The one in `status` may be ahead of what you have.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = chunks.resume(access, last_event_id, on_event_id)
        return AsyncChatStream(self._driver, await self._driver.run(flow))

    async def stream_raw(
        self, deployment_id: str | UUID, body: Mapping[str, Any], *, token: str
    ) -> AsyncRawStream:
        """Send `body` as it is, and give the answer's bytes. This starts a billed turn.

        Nexus trusts the body, so for a browser's use `nexus.flask` or `nexus.django`.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = access.perform(open_raw, access.send_call(body))
        return AsyncRawStream(self._driver, await self._driver.run(flow))

    async def resume_raw(
        self, deployment_id: str | UUID, *, token: str, last_event_id: str | None = None
    ) -> AsyncRawStream:
        """The bytes of the newest turn from after `last_event_id`, or else from its start."""
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = access.perform(open_raw, access.resume_call(last_event_id))
        return AsyncRawStream(self._driver, await self._driver.run(flow))
