"""What is taken from the body that `useChat` posts: the chat's id, and the last user message.

Nothing else is passed on. Nexus has the history already, and it would trust a `knowledgeIds` or
`images` that a visitor made up.
"""

from __future__ import annotations

import base64
import json
import mimetypes
from typing import Any, Final
from urllib.parse import unquote_to_bytes

import attrs

from nexus._relay.messages import Refusal, Visit

MAX_VALUES: Final = 1_000_000


@attrs.frozen
class Prompt:
    """A message for the chat that the browser calls `page_id`. A file is a name and its content."""

    page_id: str
    text: str
    files: list[tuple[str, bytes]]


def read_prompt(visit: Visit, max_body: int) -> Prompt:
    """The prompt in a request's body."""
    match _parse(_read(visit, max_body)):
        case {"id": str(page_id), "messages": list(messages)}:
            pass
        case _:
            raise Refusal(400, "The body must be a JSON object with an 'id' and 'messages'.")
    if page_id in ("", ".", "..") or "/" in page_id:  # no URL could stop or replay this chat
        raise Refusal(400, "The chat's id must not be empty, '.' or '..', or hold a '/'.")

    texts, files = [], []
    for part in _last_user_parts(messages):
        match part:
            case {"type": "text", "text": str(text)}:
                texts.append(text)
            case {"type": "file", "url": str()}:
                files.append(_file(part))
            case {"type": str(kind)} if kind not in ("text", "file"):
                pass  # the app's own, such as `data-*`
            case _:
                raise Refusal(400, "A part of the message is malformed.")
    if not any(map(str.strip, texts)):
        raise Refusal(400, "The message has no text.")
    return Prompt(page_id, "\n".join(texts), files)


def _read(visit: Visit, max_body: int) -> bytes:
    try:
        declared = int(visit.header("Content-Length") or 0)
    except ValueError:
        raise Refusal(400, "The Content-Length is not a number.") from None
    if declared > max_body or len(body := visit.read(max_body + 1)) > max_body:
        raise Refusal(413, f"This chat and its files are over the limit of {max_body:,} bytes.")
    return body


def _parse(body: bytes) -> object:
    # Each JSON value, and each escape in a `data:` URL, takes some 50 bytes once it is parsed.
    if sum(map(body.count, b"[{,%")) > MAX_VALUES:
        raise Refusal(413, f"This chat is over the limit of {MAX_VALUES:,} JSON values.")
    try:
        return json.loads(body)
    except ValueError:
        raise Refusal(400, "The body is not JSON.") from None
    except RecursionError:
        raise Refusal(400, "The body is nested too deeply.") from None


def _last_user_parts(messages: list[object]) -> list[Any]:
    for message in reversed(messages):
        match message:
            case {"role": "user", "parts": list(parts)}:
                return parts
            case {"role": str(role)} if role != "user":
                pass
            case _:  # to skip it would send an earlier message again
                raise Refusal(400, "A message needs a 'role' and a list of 'parts'.")
    raise Refusal(400, "There is no user message.")


def _file(part: dict[str, Any]) -> tuple[str, bytes]:
    head, comma, data = part["url"].partition(",")
    if not (comma and head.startswith("data:")):  # a visitor's URL is never fetched
        raise Refusal(400, "A file must be sent as a data: URL.")
    try:
        content = unquote_to_bytes(data)
        if head.endswith(";base64"):
            content = base64.b64decode(content, validate=True)
    except ValueError:
        raise Refusal(400, "A file's data: URL is malformed.") from None

    name = part.get("filename")
    if not (name and isinstance(name, str)):  # Nexus tells a file's type by its name
        media_type = head.removeprefix("data:").partition(";")[0]
        name = "file" + (mimetypes.guess_extension(media_type) or "")
    return name.encode(errors="replace").decode(), content  # JSON allows half a surrogate pair
