"""`client.chat`: the generated calls, and the streams on top of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack
from uuid import UUID

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import ChatAccess
from nexus._core.signatures import keywords_of
from nexus._stream import RawStream
from nexus.chat._conversation import Conversation
from nexus.chat._stream import ChatStream
from nexus.params import CreateChatSessionBodyParam, SendChatMessageBodyParam
from nexus.resources.chat import ChatResource


class Chat(ChatResource):
    """Talk to a deployed agent. Only minting a token uses the API key; the rest use that token."""

    @keywords_of(CreateChatSessionBodyParam)
    def conversation(
        self, deployment_id: str | UUID, **session: Unpack[CreateChatSessionBodyParam]
    ) -> Conversation:
        """Begin or continue a chat that renews its own token.

        Args:
            deployment_id: The deployment to chat with.
            **session: The keywords of `create_session`. Pass `chat_id` to continue a chat, and
                `external_user_id` with `identity_hash` to name the user.
        """
        access = self._driver.run(conversation.begin(self._driver.config, deployment_id, session))
        return Conversation(self._driver, access)

    @keywords_of(SendChatMessageBodyParam)
    def stream(
        self,
        deployment_id: str | UUID,
        *,
        token: str,
        on_event_id: chunks.OnEventId = None,
        **message: Unpack[SendChatMessageBodyParam],
    ) -> ChatStream:
        """Send a message now, and stream the answer. This starts a billed turn.

        Args:
            deployment_id: The deployment to chat with.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
            on_event_id: Called with each new cursor, for a caller that stores it.
            **message: The user's text as `content`, with any `knowledge_ids` and `images`. See
                `SendChatMessageBodyParam`.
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
        """Stream the newest turn, from its start or from a cursor.

        Do not pass the cursor in `status`: it may be ahead of what you have read.

        Args:
            deployment_id: The deployment to chat with.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
            last_event_id: A cursor that a stream gave you. By default the turn is read from its
                start.
            on_event_id: Called with each new cursor, for a caller that stores it.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = chunks.resume(access, last_event_id, on_event_id)
        return ChatStream(self._driver, self._driver.run(flow))

    def stream_raw(
        self, deployment_id: str | UUID, body: Mapping[str, Any], *, token: str
    ) -> RawStream:
        """Send `body` as it is, and return the answer's bytes. This starts a billed turn.

        Nexus trusts the body. To serve a browser, use `nexus.flask`, `nexus.django` or
        `nexus_async.starlette`, which check it.

        Args:
            deployment_id: The deployment to chat with.
            body: The JSON to send, with the API's own field names.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = chunks.send_raw(access, body)
        return RawStream(self._driver, self._driver.run(flow))

    def resume_raw(
        self, deployment_id: str | UUID, *, token: str, last_event_id: str | None = None
    ) -> RawStream:
        """Return the bytes of the newest turn, from its start or from a cursor.

        Args:
            deployment_id: The deployment to chat with.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
            last_event_id: A cursor that a stream gave you. By default the turn is read from its
                start.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        flow = chunks.resume_raw(access, last_event_id)
        return RawStream(self._driver, self._driver.run(flow))
