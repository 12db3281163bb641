"""The inbox: the organization's side of every chat, under the chat's own id.

A closed conversation leaves the lists and rejects every write with a 404, but can still be read.
"""

from __future__ import annotations

import bisect

from nexus.testing._server import listing, rules, transcript
from nexus.testing._server.messages import (
    JsonObject,
    OutgoingResponse,
    ReceivedRequest,
    invalid,
    not_found,
    success,
)
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_id, new_row, now, only, update, without
from nexus.testing._server.state import ConversationRecord, ServerState, TokenClaims

_KEY_OWNER = "user_local"
_PAGE_SIZE = 50
_MAX_ASSIGNEES = 50
_STATUSES = {"status": "OPEN", "ticketStatus": "SUBMITTED", "responseHandling": "AUTO"}
_NO_SCORES: dict[str | None, JsonObject] = {
    "latest": {"latest": None},
    "summary": {"latest": None, "totalCount": 0},
    "all": {"latest": None, "totalCount": 0, "all": []},
}


def add(state: ServerState, claims: TokenClaims) -> ConversationRecord:
    """Open the conversation of a chat that is getting its first message."""
    row = new_row(nanoId=None, topic=None, metadata=None, assignedUserIds=[], **_STATUSES)
    row |= {"id": claims.chat_id, "deploymentId": claims.deployment_id}
    chat = state.chats[claims.chat_id] = ConversationRecord(row, claims)
    return chat


@handles("GET /conversations")
def list_conversations(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    rows = _listed(state, request, listing.argument(request, "search"))
    rows = listing.having(rows, request, *_STATUSES)
    for narrow in (_by_ticket_status, _by_assignee, _by_last_message, _by_comments):
        rows = narrow(state, request, rows)
    return listing.page(rows, request, _summary)


@handles("GET /conversations/search")
def search(state: ServerState, request: ReceivedRequest) -> OutgoingResponse:
    text = listing.argument(request, "query")
    rules.check_length({"query": text}, "query", most=500, at="query")
    limit = listing.number(request, "limit", default=_PAGE_SIZE, least=1)
    rows = _listed(state, request, text)
    return success([_summary(row) for row in rows[:limit]], meta={"hasMore": len(rows) > limit})


@handles("GET /conversations/{id}")
def get(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    chat = state.chats[chat_id]
    deployment = state.deployments.get(chat.claims.deployment_id)
    user = chat.claims.user
    contact = dict.fromkeys(["service", "displayName", "primaryPhone", "primaryEmail"])
    detail = chat.row | {
        "deploymentName": deployment.row["name"] if deployment else None,
        "channelType": deployment.row["type"] if deployment else None,
        "memberCount": 1,
        "contact": contact | {"identifier": user, "externalUserId": user} if user else None,
    }
    if scores := _NO_SCORES.get(listing.argument(request, "satisfaction")):
        detail["satisfaction"] = scores
    return detail


@handles("GET /conversations/{id}/messages")
def get_messages(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    chat = state.chats[chat_id]
    found, has_more = transcript.page_before(
        chat.messages,
        _cursor_position(chat, listing.argument(request, "before")),
        listing.number(request, "limit", default=_PAGE_SIZE, least=1),
        visible_only=listing.argument(request, "visibleOnly") == "true",
    )
    rows = [message.row for message in found]
    cursor = f"{rows[0]['createdAt']}_{rows[0]['id']}" if has_more else None
    return {"messages": rows, "hasMore": has_more, "nextBefore": cursor}


@handles("POST /conversations/{id}/agent-message")
def send_message(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    rules.check_length(request.json, "content")
    transcript.add_human_reply(_open(state, chat_id), request.json["content"], _KEY_OWNER)
    return {"success": True}


@handles("PATCH /conversations/{id}/statuses")
def set_statuses(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    statuses = only(request.json, *_STATUSES)
    if statuses.get("status") == "DELETED":
        raise invalid("body.status cannot be DELETED: close the conversation instead")
    return _edit(state, request, chat_id, statuses)


@handles("PATCH /conversations/{id}/topic")
def set_topic(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    rules.check_length(request.json, "topic", most=500)
    return _edit(state, request, chat_id, only(request.json, "topic"))


@handles("GET /conversations/{id}/assigned-users")
def get_assignees(state: ServerState, _: ReceivedRequest, chat_id: str) -> JsonObject:
    row = state.chats[chat_id].row
    return {"userIds": row["assignedUserIds"], "responseHandling": row["responseHandling"]}


@handles("PUT /conversations/{id}/assigned-users")
def set_assignees(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    users = request.json["userIds"]
    if len(users) > _MAX_ASSIGNEES:
        raise invalid(f"body.userIds must have at most {_MAX_ASSIGNEES} items")
    return _edit(state, request, chat_id, {"assignedUserIds": list(dict.fromkeys(users))})


@handles("GET /conversations/{id}/metadata")
def get_metadata(state: ServerState, _: ReceivedRequest, chat_id: str) -> JsonObject:
    return {"metadata": state.chats[chat_id].row["metadata"] or {}}


@handles("PATCH /conversations/{id}/metadata")
def merge_metadata(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    merged = (state.chats[chat_id].row["metadata"] or {}) | request.json["metadata"]
    kept = {key: value for key, value in merged.items() if value is not None}
    return _edit(state, request, chat_id, {"metadata": kept})


@handles("GET /conversations/{id}/comments")
def get_comments(state: ServerState, _: ReceivedRequest, chat_id: str) -> JsonObject:
    return {"comments": state.chats[chat_id].comments}


@handles("POST /conversations/{id}/comments")
def add_comment(state: ServerState, request: ReceivedRequest, chat_id: str) -> JsonObject:
    rules.check_length(request.json, "content")
    author = {"authorId": _KEY_OWNER, "authorName": None}
    comment = author | {"id": new_id(), "content": request.json["content"], "createdAt": now()}
    _open(state, chat_id).comments.append(comment)
    return comment


@handles("POST /conversations/{id}/mark-as-read")
def mark_as_read(state: ServerState, _: ReceivedRequest, chat_id: str) -> JsonObject:
    _open(state, chat_id).row["unread"] = False
    return {"success": True}


@handles("DELETE /conversations/{id}")
def close(state: ServerState, _: ReceivedRequest, chat_id: str) -> JsonObject:
    update(_open(state, chat_id).row, {"status": "DELETED"})
    return {"id": chat_id, "deleted": True}


def _open(state: ServerState, chat_id: str) -> ConversationRecord:
    chat = state.chats[chat_id]
    if chat.row["status"] == "DELETED":
        raise not_found("Conversation")
    return chat


def _edit(
    state: ServerState, request: ReceivedRequest, chat_id: str, fields: JsonObject
) -> JsonObject:
    update(_open(state, chat_id).row, fields)
    return get(state, request, chat_id)


def _summary(row: JsonObject) -> JsonObject:
    return without(row, "metadata")


def _cursor_position(chat: ConversationRecord, cursor: str | None) -> int:
    """How many messages are older than a cursor, which is `<time>_<id>` or only a time."""
    if cursor is None:
        return len(chat.messages)
    time, _, message_id = cursor.partition("_")
    if message_id in chat.positions:
        return chat.positions[message_id]
    moment = listing.moment("query.before", time) or ""
    return bisect.bisect_left(chat.messages, moment, key=lambda message: message.row["createdAt"])


def _listed(state: ServerState, request: ReceivedRequest, text: str | None) -> list[JsonObject]:
    """The open conversations that mention `text`, most recently active first."""
    rows = [
        chat.row
        for chat in reversed(state.chats.values())
        if chat.row["status"] != "DELETED" and (not text or _mentions(chat, text.casefold()))
    ]
    rows = listing.having(rows, request, "deploymentId")
    return sorted(rows, key=lambda row: row["lastMessageAt"], reverse=True)


def _mentions(chat: ConversationRecord, text: str) -> bool:
    texts = [chat.row["topic"], *(message.row["content"] for message in chat.messages)]
    return any(text in one.casefold() for one in texts if one)


def _by_ticket_status(
    _: ServerState, request: ReceivedRequest, rows: list[JsonObject]
) -> list[JsonObject]:
    exact, among = request.query.get("ticketStatus", []), request.query.get("ticketStatusIn", [])
    excluded = listing.argument(request, "ticketStatusNot")
    if (exact and among) or excluded in exact + among:
        raise invalid("query.ticketStatus, ticketStatusIn and ticketStatusNot are in conflict")
    rows = [row for row in rows if row["ticketStatus"] != excluded]
    return [row for row in rows if row["ticketStatus"] in among] if among else rows


def _by_assignee(
    _: ServerState, request: ReceivedRequest, rows: list[JsonObject]
) -> list[JsonObject]:
    match listing.argument(request, "assignedTo"):
        case "me":
            return [row for row in rows if _KEY_OWNER in row["assignedUserIds"]]
        case "none":
            return [row for row in rows if not row["assignedUserIds"]]
    return rows


def _by_last_message(
    state: ServerState, request: ReceivedRequest, rows: list[JsonObject]
) -> list[JsonObject]:
    after, before = (
        listing.moment(f"query.{name}", listing.argument(request, name))
        for name in ("lastMessageAfter", "lastMessageBefore")
    )
    if after and before and before <= after:
        raise invalid("query.lastMessageBefore must be later than lastMessageAfter")
    if after:
        rows = [row for row in rows if row["lastMessageAt"] > after]
    if before:
        rows = [row for row in rows if row["lastMessageAt"] < before]
    if roles := request.query.get("lastMessageTypeIn", []):
        rows = [row for row in rows if state.chats[row["id"]].messages[-1].row["role"] in roles]
    return rows


def _by_comments(
    state: ServerState, request: ReceivedRequest, rows: list[JsonObject]
) -> list[JsonObject]:
    def has_comment(row: JsonObject, text: str) -> bool:
        return bool(listing.containing(state.chats[row["id"]].comments, text, "content"))

    if text := listing.argument(request, "commentContains"):
        rows = [row for row in rows if has_comment(row, text)]
    if text := listing.argument(request, "commentNotContains"):
        rows = [row for row in rows if not has_comment(row, text)]
    return rows
