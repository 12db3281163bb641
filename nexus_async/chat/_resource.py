"""`client.chat`: the generated calls, and the streams on top of them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack
from uuid import UUID

from nexus._core.chat import chunks, conversation
from nexus._core.chat.access import ChatAccess
from nexus._core.http.streams import RawReader
from nexus._core.signatures import keywords_of
from nexus.params import CreateChatSessionBodyParam, SendChatMessageBodyParam
from nexus_async._aiohttp.concurrency import run_all
from nexus_async._stream import AsyncRawStream
from nexus_async.chat._answers import AsyncAnswers
from nexus_async.chat._conversation import AsyncConversation
from nexus_async.chat._stream import AsyncChatStream
from nexus_async.resources.chat import AsyncChatResource


class AsyncChat(AsyncChatResource):
    """Talk to a deployed agent. Only minting a token uses the API key; the rest use that token."""

    @keywords_of(CreateChatSessionBodyParam)
    async def conversation(
        self, deployment_id: str | UUID, **session: Unpack[CreateChatSessionBodyParam]
    ) -> AsyncConversation:
        """Begin or continue a chat that renews its own token.

        Args:
            deployment_id: The deployment to chat with.
            **session: The keywords of `create_session`. Pass `chat_id` to continue a chat, and
                `external_user_id` with `identity_hash` to name the user.
        """
        access = await self._driver.run(
            conversation.begin(self._driver.config, deployment_id, session)
        )
        return AsyncConversation(self._driver, access)

    async def ask_many(
        self,
        deployment_id: str | UUID,
        questions: Iterable[str | None],
        *,
        concurrency: int = 8,
        checkpoint: str | os.PathLike[str] | None = None,
        progress: bool = False,
    ) -> AsyncAnswers:
        """Ask each question in a new chat, and return the answers in the same order.

        Each question is a billed turn. One that fails does not stop the others: its answer has an
        `error`, and a warning gives the count. An interrupt stops no turn that has started.

        Args:
            deployment_id: The deployment to ask.
            questions: A list, a pandas Series or any other iterable of texts.
            concurrency: How many questions are asked at a time, up to 1,000.
            checkpoint: A file that records the progress. With it, the same call after an interrupt
                or a crash pays for no answer twice, and asks again only what failed. After you
                change the agent, use a new file.
            progress: Whether to show a progress bar. Needs the `notebook` extra.
        """
        from nexus._core.jobs.batch import Batch  # most chats do not need it

        with Batch(self._driver.config, deployment_id, questions, concurrency) as batch:
            await self._driver.run(batch.start(checkpoint, progress))
            await run_all(self._driver.run, batch.workers())
        answers = AsyncAnswers(self._driver, *batch.result())
        answers._warn_of_failures()
        return answers

    @keywords_of(SendChatMessageBodyParam)
    async def stream(
        self,
        deployment_id: str | UUID,
        *,
        token: str,
        on_event_id: chunks.OnEventId = None,
        **message: Unpack[SendChatMessageBodyParam],
    ) -> AsyncChatStream:
        """Send a message now, and stream the answer. This starts a billed turn.

        Args:
            deployment_id: The deployment to chat with.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
            on_event_id: Called with each new cursor, for a caller that stores it.
            **message: The user's text as `content`, with any `knowledge_ids` and `images`. See
                `SendChatMessageBodyParam`.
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
        return AsyncChatStream(self._driver, await self._driver.run(flow))

    async def stream_raw(
        self, deployment_id: str | UUID, body: Mapping[str, Any], *, token: str
    ) -> AsyncRawStream:
        """Send `body` as it is, and return the answer's bytes. This starts a billed turn.

        Nexus trusts the body. To serve a browser, use `nexus.flask`, `nexus.django` or
        `nexus_async.starlette`, which check it.

        Args:
            deployment_id: The deployment to chat with.
            body: The JSON to send, with the API's own field names.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        response = await self._driver.run(access.start_turn(body))
        return AsyncRawStream(self._driver, RawReader(access.config, response))

    async def resume_raw(
        self, deployment_id: str | UUID, *, token: str, last_event_id: str | None = None
    ) -> AsyncRawStream:
        """Return the bytes of the newest turn, from its start or from a cursor.

        Args:
            deployment_id: The deployment to chat with.
            token: The chat's token, from `create_session`. It is sent in place of the API key.
            last_event_id: A cursor that a stream gave you. By default the turn is read from its
                start.
        """
        access = ChatAccess(self._driver.config, deployment_id, token)
        response = await self._driver.run(access.resume_turn(last_event_id))
        return AsyncRawStream(self._driver, RawReader(access.config, response))
