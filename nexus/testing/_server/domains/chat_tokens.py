"""Chat tokens: minting, checking and refreshing them.

A token names one deployment and one chat. Whatever is wrong with a token, the 401 is the same.
"""

from __future__ import annotations

import hmac
import secrets
import time

from nexus.testing._server.messages import (
    JsonObject,
    ReceivedRequest,
    Rejection,
    not_found,
    with_status,
)
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_id
from nexus.testing._server.state import IssuedToken, ServerState, TokenClaims

IDENTITY_SECRET = "local-identity-secret"

_TOKEN_HEADER = "x-chat-session-token"
_TOKEN_SECONDS = 900
_RENEWABLE_SECONDS = 12 * 3600


def authenticate(state: ServerState, request: ReceivedRequest, deployment_id: str) -> None:
    """Reject a request whose token is not valid for this route, or whose chat is closed."""
    token = state.tokens.get(request.headers.get(_TOKEN_HEADER, ""))
    if token and token.claims.deployment_id == deployment_id and "api-key" not in request.headers:
        if request.path.endswith("/refresh"):
            valid = token.refreshable and time.monotonic() < token.claims.renewable_until
        else:
            valid = time.monotonic() < token.expires
        if valid and deployment_id in state.deployments:
            _refuse_if_closed(state, token.claims.chat_id)
            return
    raise Rejection(401, "UNAUTHORIZED", "Chat session is not valid.")


def claims_of(state: ServerState, request: ReceivedRequest) -> TokenClaims:
    """The claims of an authenticated request's token."""
    return state.tokens[request.headers[_TOKEN_HEADER]].claims


@handles("POST /deployments/{id}/chat-session")
def create(state: ServerState, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    return _mint(state, deployment_id, request.json or {})


@handles("POST /deployments/{id}/chat-session/anonymous")
def create_anonymous(state: ServerState, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    security = state.deployments[deployment_id].settings("securitySettings")
    if security.get("allowAnonymousChatSessions") is not True:
        raise not_found("Deployment")
    return _mint(state, deployment_id, {})


@handles("POST /deployments/{id}/chat-session/refresh")
def refresh(state: ServerState, request: ReceivedRequest, _: str) -> JsonObject:
    """Each token can be refreshed once, even after it has expired."""
    token = state.tokens[request.headers[_TOKEN_HEADER]]
    token.refreshable = False
    return _issue(state, token.claims)


def _mint(state: ServerState, deployment_id: str, body: JsonObject) -> JsonObject:
    deployment = state.deployments[deployment_id]
    if deployment.row["type"] not in ("EMBED", "API"):
        raise Rejection(403, "FORBIDDEN", "Only an EMBED or API deployment has chat sessions")
    if not deployment.row["isActive"]:
        raise Rejection(403, "FORBIDDEN", "The deployment is not active")
    if "chatId" in body:
        chat = state.chats.get(body["chatId"])
        if chat is None or chat.claims.deployment_id != deployment_id:
            raise not_found("Chat")
        _refuse_if_closed(state, body["chatId"])
    verifies_users = deployment.settings("embedSettings").get("identityVerificationEnabled")
    claims = TokenClaims(
        session_id=new_id(),
        deployment_id=deployment_id,
        chat_id=body.get("chatId") or new_id(),
        user=_signed_user(body) if verifies_users else None,
        renewable_until=time.monotonic() + _RENEWABLE_SECONDS,
    )
    return _issue(state, claims)


def _refuse_if_closed(state: ServerState, chat_id: str) -> None:
    if chat_id in state.chats and state.chats[chat_id].row["status"] == "DELETED":
        raise with_status(state.closed_status, "The chat is closed")


def _signed_user(body: JsonObject) -> str | None:
    user: str = body.get("externalUserId", "")
    signature = hmac.new(
        IDENTITY_SECRET.encode(), user.encode(errors="replace"), "sha256"
    ).hexdigest()
    return user if user and body.get("identityHash") == signature else None


def _issue(state: ServerState, claims: TokenClaims) -> JsonObject:
    token = secrets.token_hex(24)
    state.tokens[token] = IssuedToken(claims, expires=time.monotonic() + _TOKEN_SECONDS)
    return {
        "token": token,
        "sessionId": claims.session_id,
        "chatId": claims.chat_id,
        "expiresInSeconds": _TOKEN_SECONDS,
    }
