"""What people do in the inbox that has no route: a scripted person, and the approval of a draft."""

from __future__ import annotations

import asyncio
import contextlib

from nexus.testing._server import callbacks, transcript
from nexus.testing._server.rows import update
from nexus.testing._server.state import ConversationRecord, PersonScript, ServerState
from nexus.testing._server.turns import text_chunks

_PERSON = "user_support"


def notify(state: ServerState, chat: ConversationRecord, text: str) -> None:
    """Show a visitor's message to the scripted person, who may take the chat over and reply."""
    if not (person := state.person):
        return
    if person.when and person.when.search(text):
        update(chat.row, {"responseHandling": "MANUAL"})
    if chat.row["responseHandling"] == "MANUAL":
        chat.human_reply = asyncio.create_task(_reply(person, chat, text, chat.human_reply))


def approve(state: ServerState, chat_id: str, text: str) -> None:
    """Add the agent's draft to the transcript. Raises `ValueError` if the chat has none."""
    chat = state.chats.get(chat_id)
    if not (chat and chat.drafts and chat.row["status"] != "DELETED"):
        raise ValueError(
            f"The chat {chat_id!r} has no draft. The agent drafts an answer to each message that "
            "an open chat gets while its response_handling is ON_APPROVAL."
        )
    chat.drafts -= 1
    transcript.add_answer(chat, state.agent_of(chat.claims.deployment_id), text_chunks(text))


async def _reply(
    person: PersonScript, chat: ConversationRecord, text: str, earlier: asyncio.Task[None] | None
) -> None:
    await asyncio.sleep(person.delay)
    if earlier:  # replies keep the order of the messages
        await earlier
    with contextlib.suppress(callbacks.CallbackError):  # it has been logged
        reply = await callbacks.call(person.function, text, lambda reply: str(reply or ""))
        if reply and chat.row["status"] != "DELETED":
            transcript.add_human_reply(chat, reply, _PERSON)
