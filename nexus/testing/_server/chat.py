"""Chat: sessions, turns and attachments.

A token names one deployment and one conversation. Every way for it to be wrong gets the same 401.
"""

from __future__ import annotations

import hmac
import secrets
import time

from nexus.testing._server.messages import (
    JsonObject,
    ReceivedFile,
    ReceivedRequest,
    Refusal,
    invalid,
    not_found,
)
from nexus.testing._server.routes import Handlers
from nexus.testing._server.state import Chat, Session, State, Token, new_id, now
from nexus.testing._server.turns import Reply, Turn, TurnStream, text_chunks

IDENTITY_SECRET = "local-identity-secret"

_TOKEN_HEADER = "x-chat-session-token"
_TOKEN_SECONDS = 900
_RENEWABLE_SECONDS = 12 * 3600
_MAX_CHARACTERS = 100_000
_MESSAGE_KEYS = {"content", "messages", "id", "trigger", "messageId", "knowledgeIds", "images"}
_REFUSED_FILES = (".bat", ".dll", ".exe", ".msi")

handles = Handlers()


def authenticate(state: State, request: ReceivedRequest, deployment_id: str) -> None:
    """Refuse a request whose token is not good for this deployment and this route."""
    token = state.tokens.get(request.headers.get(_TOKEN_HEADER, ""))
    if token and token.session.deployment_id == deployment_id and "api-key" not in request.headers:
        if request.path.endswith("/refresh"):
            good = token.exchangeable and time.monotonic() < token.session.renewable_until
        else:
            good = time.monotonic() < token.expires
        if good and deployment_id in state.deployments:
            return
    raise Refusal(401, "UNAUTHORIZED", "Chat session is not valid.")


@handles("POST /deployments/{id}/chat-session")
def create_session(state: State, request: ReceivedRequest, deployment_id: str) -> JsonObject:
    return _mint(state, deployment_id, request.json or {})


@handles("POST /deployments/{id}/chat-session/anonymous")
def create_anonymous_session(state: State, _: ReceivedRequest, deployment_id: str) -> JsonObject:
    return _mint(state, deployment_id, {})


@handles("POST /deployments/{id}/chat-session/refresh")
def refresh(state: State, request: ReceivedRequest, _: str) -> JsonObject:
    token = _token(state, request)
    token.exchangeable = False
    return _issue(state, token.session)


@handles("POST /deployments/{id}/chat")
def send(state: State, request: ReceivedRequest, _: str) -> TurnStream:
    text = _user_text(request.json or {})
    session = _token(state, request).session
    chat = state.chats.setdefault(session.chat_id, Chat(session, created=now(), updated=now()))
    reply = state.replies.popleft() if state.replies else Reply(text_chunks(text))
    turn = Turn(reply)
    chat.texts.append(text)
    chat.turns = [*_running(chat.turns), turn]
    chat.updated = now()
    return TurnStream(turn, drop_after=reply.drop_after)


@handles("GET /deployments/{id}/chat/stream")
def resume(state: State, request: ReceivedRequest, _: str) -> TurnStream:
    if not (turns := _turns(state, request)):
        return TurnStream(None)
    return TurnStream(turns[-1], after=turns[-1].position(request.headers.get("last-event-id")))


@handles("POST /deployments/{id}/chat/stop")
def stop(state: State, request: ReceivedRequest, _: str) -> JsonObject:
    wanted = (request.json or {}).get("turnId")
    for turn in reversed(_running(_turns(state, request))):
        if wanted in (None, turn.id):
            turn.stop()
            return {"accepted": True, "turnId": turn.id}
    return {"accepted": False, "turnId": None}


@handles("GET /deployments/{id}/chat/status")
def status(state: State, request: ReceivedRequest, _: str) -> JsonObject:
    if not (turns := _turns(state, request)):
        return dict.fromkeys(["turnId", "outcome", "lastEventId"]) | {
            "running": False,
            "frameCount": 0,
        }
    turn = turns[-1]
    return {
        "turnId": turn.id,
        "running": turn.outcome is None,
        "outcome": turn.outcome,
        "lastEventId": f"{turn.id}:{len(turn.frames)}" if turn.frames else None,
        "frameCount": len(turn.frames),
    }


@handles("POST /deployments/{id}/chat/attachments")
def upload_attachments(state: State, request: ReceivedRequest, _: str) -> JsonObject:
    if any(file.field != "files" for file in request.files):
        raise invalid("Attachments travel in parts named 'files'")
    results = [_store(state, file) for file in request.files]
    stored = sum(result["status"] == "DONE" for result in results)
    summary = {"total": len(results), "succeeded": stored, "failed": len(results) - stored}
    return {"attachments": results, "summary": summary}


def _mint(state: State, deployment_id: str, body: JsonObject) -> JsonObject:
    deployment = state.deployments[deployment_id]
    if deployment.row["type"] not in ("EMBED", "API"):
        raise invalid("Only an EMBED or API deployment has chat sessions")
    if "chatId" in body:
        chat = state.chats.get(body["chatId"])
        if chat is None or chat.session.deployment_id != deployment_id:
            raise not_found("Chat")
    checked = deployment.embed_config.get("identityVerificationEnabled")
    session = Session(
        id=new_id(),
        deployment_id=deployment_id,
        chat_id=body.get("chatId") or new_id(),
        user=_signed_user(body) if checked else None,
        renewable_until=time.monotonic() + _RENEWABLE_SECONDS,
    )
    return _issue(state, session)


def _signed_user(body: JsonObject) -> str | None:
    user: str = body.get("externalUserId", "")
    signature = hmac.new(
        IDENTITY_SECRET.encode(), user.encode(errors="replace"), "sha256"
    ).hexdigest()
    return user if user and body.get("identityHash") == signature else None


def _issue(state: State, session: Session) -> JsonObject:
    token = secrets.token_hex(24)
    state.tokens[token] = Token(session, expires=time.monotonic() + _TOKEN_SECONDS)
    return {
        "token": token,
        "sessionId": session.id,
        "chatId": session.chat_id,
        "expiresInSeconds": _TOKEN_SECONDS,
    }


def _token(state: State, request: ReceivedRequest) -> Token:
    return state.tokens[request.headers[_TOKEN_HEADER]]


def _turns(state: State, request: ReceivedRequest) -> list[Turn]:
    chat = state.chats.get(_token(state, request).session.chat_id)
    return chat.turns if chat else []


def _running(turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.outcome is None]


def _user_text(body: JsonObject) -> str:
    if unknown := sorted(body.keys() - _MESSAGE_KEYS):
        raise invalid(f"Unknown keys in the body: {', '.join(unknown)}")
    text: str | None = body.get("content")
    if text is None:
        from_user = [message for message in body.get("messages", ()) if message["role"] == "user"]
        parts = from_user[-1].get("parts", ()) if from_user else ()
        text = "".join(part.get("text", "") for part in parts if part["type"] == "text")
    if not text.strip():
        raise invalid("The message has no text: send content, or a user message with a text part")
    if len(text) > _MAX_CHARACTERS:
        raise invalid(f"The message is longer than {_MAX_CHARACTERS} characters")
    return text


def _store(state: State, file: ReceivedFile) -> JsonObject:
    if file.name.lower().endswith(_REFUSED_FILES):
        error = {"code": "UNSUPPORTED_FILE_TYPE", "message": "This type of file is not accepted"}
        return {"name": file.name, "status": "ERROR", "error": error}
    attachment_id = new_id()
    state.attachments[attachment_id] = file
    return {"id": attachment_id, "name": file.name, "status": "DONE"}
