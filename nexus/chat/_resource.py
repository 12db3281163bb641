"""`client.chat`: the generated calls, and the streams on top of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack
from uuid import UUID

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import ChatAccess
from nexus._core.http.streams import open_raw
from nexus._stream import RawStream
from nexus.chat._conversation import Conversation
from nexus.chat._stream import ChatStream
from nexus.params import CreateChatSessionBodyParam, SendChatMessageBodyParam
from nexus.resources.chat import ChatResource


class Chat(ChatResource):
    """Talk to a deployed agent. Only minting a token uses the API key; the rest use that token."""

    def conversation(
        self, deployment_id: str | UUID, **session: Unpack[CreateChatSessionBodyParam]
    ) -> Conversation:
        """Begin a chat that looks after its own token, or go on with the one named by `chat_id`."""
        access = self._driver.run(conversation.begin(self._driver.config, deployment_id, session))
        return Conversation(self._driver, access)

    def stream(
        self,
        deployment_id: str | UUID,
        *,
        token: str,
        on_event_id: chunks.OnEventId = None,
        **message: Unpack[SendChatMessageBodyParam],
    ) -> ChatStream:
        """Send a message now, and stream the answer. This starts a billed turn.

        `on_event_id` is called with each new cursor, for a caller that stores it.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        return ChatStream(self._driver, self._driver.run(chunks.send(access, message, on_event_id)))

    def resume(
        self,
        deployment_id: str | UUID,
        *,
        token: str,
        last_event_id: str | None = None,
        on_event_id: chunks.OnEventId = None,
    ) -> ChatStream:
        """Stream the newest turn from after `last_event_id`, or else from its start.

        Pass a cursor that a stream gave you. The one in `status` may be ahead of what you have.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = chunks.resume(access, last_event_id, on_event_id)
        return ChatStream(self._driver, self._driver.run(flow))

    def stream_raw(
        self, deployment_id: str | UUID, body: Mapping[str, Any], *, token: str
    ) -> RawStream:
        """Send `body` as it is, and give the answer's bytes. This starts a billed turn.

        Nexus trusts the body, so for a browser's use `nexus.flask` or `nexus.django`.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = access.perform(open_raw, access.send_call(body))
        return RawStream(self._driver, self._driver.run(flow))

    def resume_raw(
        self, deployment_id: str | UUID, *, token: str, last_event_id: str | None = None
    ) -> RawStream:
        """The bytes of the newest turn from after `last_event_id`, or else from its start."""
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = access.perform(open_raw, access.resume_call(last_event_id))
        return RawStream(self._driver, self._driver.run(flow))
