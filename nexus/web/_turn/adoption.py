"""Moves chats into the store from the sessions that earlier releases kept them in.

Such a session has the entry `nexus_chats`: a list of pairs, each a hashed key and a Nexus chat id.
The entry is only read, so a request can never undo another request's change to the session. That is
why a deleted chat needs a tombstone, if a session names it.
"""

from __future__ import annotations

import hashlib
import json

from attrs import evolve

from nexus.web._http import WebRequest
from nexus.web._store.records import StoredChat, digest
from nexus.web._turn import states
from nexus.web._turn.context import ChatContext
from nexus.web._turn.cursor import Conversation, InboxCursor


async def load_or_adopt(context: ChatContext, request: WebRequest) -> StoredChat:
    """The stored chat. If the store has never had it, the session may."""
    chat = await context.load()
    if not chat.is_blank or (chat_id := await _in_session(context, request)) is None:
        return chat
    if (await _tombstone(context, chat_id)).was_deleted:
        return chat
    adopted = evolve(
        context.owned(chat),
        chat_id=chat_id,
        updated_at=states.now(),
        inbox_cursor=InboxCursor([Conversation(chat_id, is_adopted=True)]).to_json(),
    )
    return await context.save(chat, adopted) or await context.load()


async def adopt_newest_turn(context: ChatContext, chat: StoredChat) -> StoredChat:
    """Open the turn that an adopted chat had last, so that it can be replayed or stopped."""
    if chat.chat_id is None or chat.message_count or chat.turn:
        return chat
    return await context.save(chat, states.adopt_turn(chat)) or await context.load()


async def never_adopt_again(context: ChatContext, chat: StoredChat, request: WebRequest) -> None:
    """Leave a tombstone, if a session can bring the chat back.

    It holds for every owner: an anonymous visitor who loses our cookie becomes a new one.
    """
    chat_ids = {each.chat_id for each in InboxCursor.of(chat).conversations if each.is_adopted}
    if named := await _in_session(context, request):
        chat_ids.add(named)
    for chat_id in chat_ids:
        tombstone = await _tombstone(context, chat_id)
        await context.save(tombstone, evolve(tombstone, was_deleted=True))


async def _tombstone(context: ChatContext, chat_id: str) -> StoredChat:
    return await context.runtime.offload(context.store.load, digest("session", chat_id))


async def _in_session(context: ChatContext, request: WebRequest) -> str | None:
    # Those releases had no URL parameters, so none of their chats belongs to a tenant.
    if request.session is None or request.prefix_parameters:
        return None
    identity = context.agent.identity
    named = json.dumps([identity.deployment_id, identity.user, context.page_id])
    key = hashlib.blake2b(named.encode(), digest_size=12).hexdigest()
    entries = await context.runtime.call(request.session, "nexus_chats")
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case [str(found), str(chat_id)] if found == key:
                return chat_id
    return None
