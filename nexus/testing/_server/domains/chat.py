"""The visitor's side of a chat: turns, history and attachments."""

from __future__ import annotations

from urllib.parse import quote

from nexus.testing._server import answers, listing, people, prompts, transcript
from nexus.testing._server.domains import conversations, traces
from nexus.testing._server.domains.chat_tokens import claims_of
from nexus.testing._server.messages import JsonObject, ReceivedFile, ReceivedRequest, invalid
from nexus.testing._server.routes import handles
from nexus.testing._server.rows import new_id
from nexus.testing._server.state import ConversationRecord, ServerState, TranscriptEntry
from nexus.testing._server.turns import AnswerScript, TurnLog, TurnStream

_MAX_CHARACTERS = 100_000
_MAX_ITEMS = {"knowledgeIds": 50, "images": 10}
_MESSAGE_KEYS = {"content", "messages", "id", "trigger", "messageId", *_MAX_ITEMS}
_REFUSED_FILES = (".bat", ".dll", ".exe", ".msi")
_SILENCE = AnswerScript([{"type": "start"}, {"type": "finish", "finishReason": "stop"}])


@handles("POST /deployments/{id}/chat")
def send(state: ServerState, request: ReceivedRequest, _: str) -> TurnStream:
    body, claims = request.json or {}, claims_of(state, request)
    text = _user_text(body)
    chat = state.chats.get(claims.chat_id) or conversations.add(state, claims)
    files = [_file(state, key) for key in body.get("knowledgeIds", ()) if key in state.attachments]
    transcript.add_user_message(chat, text, files, body.get("images", []))
    people.notify(state, chat, text)
    if chat.row["responseHandling"] == "ON_APPROVAL":
        chat.drafts += 1
    if chat.row["responseHandling"] == "AUTO":
        turn = _answer(state, chat, text)
    elif state.silent_turn == "finish":
        turn = TurnLog(_SILENCE, text, on_end=lambda _: None)
    else:
        return TurnStream(None, done=state.silent_turn == "done")
    chat.turns = [*_running(chat.turns), turn]
    return TurnStream(turn, drop_after=turn.script.drop_after)


@handles("GET /deployments/{id}/chat/stream")
def resume(state: ServerState, request: ReceivedRequest, _: str) -> TurnStream:
    if not (turns := _turns(state, request)):
        return TurnStream(None)
    return TurnStream(turns[-1], after=turns[-1].position(request.headers.get("last-event-id")))


@handles("POST /deployments/{id}/chat/stop")
def stop(state: ServerState, request: ReceivedRequest, _: str) -> JsonObject:
    wanted = (request.json or {}).get("turnId")
    for turn in reversed(_running(_turns(state, request))):
        if wanted in (None, turn.id):
            turn.stop()
            return {"accepted": True, "turnId": turn.id}
    return {"accepted": False, "turnId": None}


@handles("GET /deployments/{id}/chat/status")
def status(state: ServerState, request: ReceivedRequest, _: str) -> JsonObject:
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


@handles("GET /deployments/{id}/chat/messages")
def history(state: ServerState, request: ReceivedRequest, _: str) -> JsonObject:
    limit = listing.number(request, "limit", default=20, least=1)
    chat = state.chats.get(claims_of(state, request).chat_id)
    if chat is None:
        return {"messages": [], "hasMore": False}
    before = listing.argument(request, "before")
    end = len(chat.messages) if before is None else chat.positions.get(before)
    if end is None:
        raise invalid("query.before must be the id of a message in this chat")
    found, has_more = transcript.page_before(chat.messages, end, limit, visible_only=True)
    return {"messages": [_for_visitor(message) for message in found], "hasMore": has_more}


@handles("POST /deployments/{id}/chat/attachments")
def upload_attachments(state: ServerState, request: ReceivedRequest, _: str) -> JsonObject:
    if any(file.field != "files" for file in request.files):
        raise invalid("Attachments must be sent in parts named 'files'")
    results = [_store(state, file) for file in request.files]
    stored = sum(result["status"] == "DONE" for result in results)
    summary = {"total": len(results), "succeeded": stored, "failed": len(results) - stored}
    return {"attachments": results, "summary": summary}


def _answer(state: ServerState, chat: ConversationRecord, text: str) -> TurnLog:
    """Start the agent's turn. When it ends, its answer and its trace are recorded."""
    agent = state.agent_of(chat.claims.deployment_id)
    channel = state.deployments[chat.claims.deployment_id].row["type"]
    prompt = prompts.for_channel(agent.live_prompt if agent else None, channel)
    trace = traces.start(state, chat, agent, prompt)

    def record(turn: TurnLog) -> None:
        transcript.add_answer(chat, agent, turn.frames)
        traces.finish(trace, turn)

    return answers.start(state, text, prompt, on_end=record)


def _turns(state: ServerState, request: ReceivedRequest) -> list[TurnLog]:
    chat = state.chats.get(claims_of(state, request).chat_id)
    return chat.turns if chat else []


def _running(turns: list[TurnLog]) -> list[TurnLog]:
    return [turn for turn in turns if turn.outcome is None]


def _user_text(body: JsonObject) -> str:
    """Check the body of a message, and return its text."""
    if unknown := sorted(body.keys() - _MESSAGE_KEYS):
        raise invalid(f"Unknown keys in the body: {', '.join(unknown)}")
    for key, most in _MAX_ITEMS.items():
        if len(body.get(key, ())) > most:
            raise invalid(f"body.{key} must have at most {most} items")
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


def _for_visitor(message: TranscriptEntry) -> JsonObject:
    row = message.row
    return {
        "id": row["id"],
        "role": "user" if row["role"] == "USER" else "assistant",
        "text": row["content"],
        "parts": message.parts,
        "createdAt": row["createdAt"],
    }


def _file(state: ServerState, attachment_id: str) -> JsonObject:
    file = state.attachments[attachment_id]
    url = f"https://files.example/{attachment_id}/{quote(file.name, '')}"
    return {"id": attachment_id, "name": file.name, "url": url, "contentType": file.content_type}


def _store(state: ServerState, file: ReceivedFile) -> JsonObject:
    if file.name.lower().endswith(_REFUSED_FILES):
        error = {"code": "UNSUPPORTED_FILE_TYPE", "message": "This type of file is not accepted"}
        return {"name": file.name, "status": "ERROR", "error": error}
    attachment_id = new_id()
    state.attachments[attachment_id] = file
    return {"id": attachment_id, "name": file.name, "status": "DONE"}
