"""Reads the body of a request, and checks what is taken from it.

Of the body that `useChat` posts, that is the chat's id and the last user message. Nexus has the
history already, and it would trust a `knowledgeIds` or `images` that a visitor made up.
"""

from __future__ import annotations

import base64
import hashlib
import io
import json
import math
import mimetypes
import re
from collections.abc import ValuesView
from typing import Any, Final
from urllib.parse import unquote_to_bytes

from nexus.web._http import Refusal, WebRequest
from nexus.web._runtime import Runtime
from nexus.web._store.records import column_text, new_id
from nexus.web._turn.prompt import PostedFile, Prompt

_MAX_VALUES: Final = 1_000_000  # each takes some 50 bytes once it is parsed, however short it is
_MAX_DEPTH: Final = 60
_MAX_PARTS: Final = 1_000
_MAX_NAME_BYTES: Final = 2_000  # an id, a file's name or a media type
_MAX_TEXT_BYTES: Final = 2 * 2**20  # far more than Nexus takes, so Nexus decides what is too long
_MAX_TITLE: Final = 200
_MAX_COMMENT: Final = 2_000

_NOT_JSON: Final = "The body is not JSON."
_TOO_DEEP: Final = "The body is nested too deeply."
_UNUSABLE_ID: Final = re.compile(r"\A\.{0,2}\Z|[/\x00\ud800-\udfff]")
# By the standard, the first comma ends the header. But browsers leave the commas of a recording's
# type unescaped, as in `video/webm;codecs=vp8,opus;base64,`. So that form is tried first.
_DATA_URL: Final = re.compile(
    r"data:(?P<type>[^;,]*+)(?:(?>; ?codecs=[^;]*|;[^;,]*)*?(?P<base64>; ?base64)|[^,]*+),",
    re.IGNORECASE,
)


async def read_body(runtime: Runtime, request: WebRequest, max_body: int) -> bytes:
    """The request's body. Reading stops as soon as it is over the limit."""
    try:
        declared = int(request.header("Content-Length") or 0)
    except ValueError:
        raise Refusal(400, "The Content-Length is not a number.") from None
    if declared > max_body:
        raise _too_large(max_body)
    body = io.BytesIO()

    def write(piece: bytes) -> None:
        if body.tell() + len(piece) > max_body:
            raise _too_large(max_body)
        body.write(piece)

    await runtime.call(request.copy_body, write)
    return body.getvalue()


def parse_title(body: bytes) -> str:
    match _json(body):
        case {"title": str(given)} if 0 < len(title := column_text(given).strip()) <= _MAX_TITLE:
            return title
    raise Refusal(400, f"The body must have a 'title' of 1 to {_MAX_TITLE} characters.")


def parse_feedback(body: bytes) -> dict[str, Any] | None:
    """The feedback as an answer's metadata has it, or `None` to remove it."""
    match _json(body):
        case {"rating": "up" | "down" | None as rating, **others}:
            comment = others.get("comment")
        case _:
            raise Refusal(400, "The body must have a 'rating' of 'up', 'down' or null.")
    if not isinstance(comment, str | None) or len(comment or "") > _MAX_COMMENT:
        raise Refusal(400, f"The comment must be text of at most {_MAX_COMMENT:,} characters.")
    return rating and {"rating": rating, "comment": comment and column_text(comment)}


def parse_prompt(body: bytes) -> Prompt:
    match _json(body):
        case {"id": str(page_id), "messages": list(messages), **others}:
            message = _last_user_message(messages)
        case _:
            raise Refusal(400, "The body must be a JSON object with an 'id' and 'messages'.")
    if _UNUSABLE_ID.search(_name(page_id, "The chat's id")):  # no URL could name this chat
        raise Refusal(
            400, "The chat's id must be printable text with no '/', and not empty, '.' or '..'."
        )
    if len(message["parts"]) > _MAX_PARTS:
        raise Refusal(400, f"The message has more than {_MAX_PARTS:,} parts.")
    parts = [part for part in map(_part, message["parts"]) if part]
    stored = [part for part in parts if isinstance(part, dict)]
    _check_storable([*stored, message.get("metadata")])
    if not any(part["type"] == "text" and part["text"].strip() for part in stored):
        raise Refusal(400, "The message has no text.")
    return Prompt(
        page_id,
        _name(message.get("id"), "The message's id") or new_id(),
        parts,
        message.get("metadata"),
        regenerates=others.get("trigger") == "regenerate-message",
    )


def _json(body: bytes) -> Any:
    if sum(map(body.count, b"[{,%")) > _MAX_VALUES:  # a percent escape costs as much as a value
        raise Refusal(413, f"This chat is over the limit of {_MAX_VALUES:,} JSON values.")
    try:
        return json.loads(body)
    except ValueError:
        raise Refusal(400, _NOT_JSON) from None
    except RecursionError:
        raise Refusal(400, _TOO_DEEP) from None


def _last_user_message(messages: list[Any]) -> dict[str, Any]:
    for message in reversed(messages):
        match message:
            case {"role": "user", "parts": list()}:
                return dict(message)
            case {"role": str(role)} if role != "user":
                continue
        # To skip a malformed message would send an earlier one again.
        raise Refusal(400, "A message needs a 'role' and a list of 'parts'.")
    raise Refusal(400, "There is no user message.")


def _part(part: Any) -> dict[str, Any] | PostedFile | None:
    match part:
        case {"type": "text", "text": str(text)}:
            return {"type": "text", "text": text}
        case {"type": "file", "url": str()}:
            return _file(part)
        case {"type": str(kind)} if kind not in ("text", "file"):
            return dict(part) if kind.startswith("data-") else None
    raise Refusal(400, "A part of the message is malformed.")


def _file(part: dict[str, Any]) -> PostedFile:
    """Any URL but a `data:` URL is refused, and never fetched."""
    name = _name(part.get("filename"), "A file's name")
    name = name.encode(errors="replace").decode()  # JSON allows half a surrogate pair
    media_type = _name(part.get("mediaType"), "A file's type")
    if not part["url"]:
        return PostedFile(name, media_type, None)
    if (header := _DATA_URL.match(part["url"])) is None:
        raise Refusal(400, "A file must be sent as a data: URL.")
    try:
        content = unquote_to_bytes(part["url"][header.end() :])
        content = base64.b64decode(content, validate=True) if header["base64"] else content
    except ValueError:
        raise Refusal(400, "A file's data: URL is malformed.") from None
    return PostedFile(
        name or "file" + (mimetypes.guess_extension(header["type"]) or ""),  # Nexus goes by that
        media_type or header["type"][:255] or "application/octet-stream",
        content,
        hashlib.sha256(content).hexdigest(),
    )


def _name(value: object, what: str) -> str:
    """A short string of the body. It is empty if the value is not a string."""
    if not isinstance(value, str):
        return ""
    if len(value.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise Refusal(400, f"{what} is longer than {_MAX_NAME_BYTES:,} bytes.")
    return value


def _check_storable(values: list[Any]) -> None:
    level = values
    for _ in range(_MAX_DEPTH + 2):  # a part is two levels above its data's items
        lists = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for each in lists if isinstance(each, list | ValuesView) for item in each]
    if level:
        raise Refusal(400, _TOO_DEEP)
    try:
        text = json.dumps(values, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    except ValueError:  # NaN, which Python reads and a browser does not
        raise Refusal(400, _NOT_JSON) from None
    if len(text.encode(errors="replace")) > _MAX_TEXT_BYTES:
        raise Refusal(400, "The message is too long.")


def _too_large(max_body: int) -> Refusal:
    megabytes = max_body * 3 / 4 / 1e6  # base64 makes a file a third larger
    if megabytes < 0.1:
        return Refusal(413, f"This chat and its files are over the limit of {max_body:,} bytes.")
    largest = math.floor(megabytes) if megabytes >= 10 else math.floor(megabytes * 10) / 10
    return Refusal(413, f"This is too large to send. Files can be up to {largest:g} MB in all.")
