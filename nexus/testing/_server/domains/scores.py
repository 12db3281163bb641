"""Scores, which can only be added. A score of a chat or a message must name one that exists."""

from __future__ import annotations

from nexus.testing._server import listing, rules
from nexus.testing._server.messages import JsonObject, ReceivedRequest, not_found
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_id, now
from nexus.testing._server.state import ServerState


@handles("POST /scores")
def record(state: ServerState, request: ReceivedRequest) -> JsonObject:
    rules.check_length(request.json, "name")
    kind, scored = request.json["scorableType"], request.json["scorableId"]
    if kind == "CHAT":
        state.chats.require(scored)
    if kind == "MESSAGE" and not any(scored in chat.positions for chat in state.chats.values()):
        raise not_found("Message")
    score = dict.fromkeys(["emitterId", "emitterName", "reasoning"]) | request.json
    score |= {"id": new_id(), "emitterType": "CUSTOM_KPI", "createdAt": now()}
    state.scores.append(score)
    return {"scoreId": score["id"]}


@handles("GET /scores")
def list_scores(state: ServerState, request: ReceivedRequest) -> list[JsonObject]:
    return listing.having(state.scores[::-1], request, "scorableType", "scorableId")
