"""Moves chats into the store from the sessions that earlier releases kept them in.

Such a session has the entry `nexus_chats`: a list of pairs, each a hashed key and a Nexus chat id.
The entry is only read, so a request can never undo another request's change to the session.
"""

from __future__ import annotations

import hashlib
import json
from functools import partial

from nexus._core.flow.steps import Flow
from nexus.web._context import ChatContext
from nexus.web._http import ID_PARAMETER, WebRequest
from nexus.web._state import OpenTurn, StoredChat, digest
from nexus.web._steps import Invoke, query


def load_or_adopt(context: ChatContext, request: WebRequest) -> Flow[StoredChat]:
    """The stored chat. If the store has never had it, the session may."""
    chat = yield from context.load()
    if not chat.is_blank or (chat_id := (yield from _in_session(context, request))) is None:
        return chat
    if (yield from _marker(context, chat_id)).was_deleted:
        return chat
    adopted = yield from context.save(chat, context.owned(chat).adopted(chat_id))
    return adopted or (yield from context.load())


def adopt_newest_turn(context: ChatContext, chat: StoredChat) -> Flow[StoredChat]:
    """Open the turn that an adopted chat had last, so that it can be replayed or stopped."""
    if chat.chat_id is None or chat.message_count or chat.turn:
        return chat
    turn = OpenTurn(stage="running", chat_id=chat.chat_id, adopted=True)
    return (yield from context.save(chat, chat.claimed(turn))) or (yield from context.load())


def never_adopt_again(context: ChatContext, request: WebRequest) -> Flow[None]:
    """Mark the session's chat as deleted for every owner.

    An anonymous visitor who loses our cookie but keeps the session becomes a new owner.
    """
    if chat_id := (yield from _in_session(context, request)):
        marker = yield from _marker(context, chat_id)
        yield from context.save(marker, marker.deleted())


def _marker(context: ChatContext, chat_id: str) -> Flow[StoredChat]:
    return query(partial(context.worker.store.load, digest("session", chat_id)))


def _in_session(context: ChatContext, request: WebRequest) -> Flow[str | None]:
    # Those releases had no URL parameters, so none of their chats belongs to a tenant.
    if request.session is None or request.parameters.keys() - {ID_PARAMETER}:
        return None
    named = json.dumps([context.identity.deployment_id, context.identity.user, context.page_id])
    key = hashlib.blake2b(named.encode(), digest_size=12).hexdigest()
    entries = yield Invoke(partial(request.session, "nexus_chats"))
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case [str(found), str(chat_id)] if found == key:
                return chat_id
    return None
