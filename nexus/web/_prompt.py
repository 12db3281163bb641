"""What is taken from the body that `useChat` posts: the chat's id, and the last user message.

Nothing else is passed on. Nexus has the history already, and it would trust a `knowledgeIds` or
`images` that a visitor made up.
"""

from __future__ import annotations

import hashlib
import mimetypes
import re
from functools import partial
from typing import Any, Final, Literal

import attrs

from nexus._core.flow.steps import Flow
from nexus.web._body import SMALL_BODY
from nexus.web._data_urls import decode_data_url
from nexus.web._hooks import TurnFile
from nexus.web._http import Refusal
from nexus.web._outline import Outline
from nexus.web._state import StoredMessage, new_id
from nexus.web._steps import Invoke

_MAX_PARTS: Final = 1_000
_MAX_NAME_BYTES: Final = 2_000  # an id, a file's name or a media type
_MAX_TEXT_BYTES: Final = 2 * 2**20  # far more than Nexus takes, so Nexus decides what is too long
_UNUSABLE_ID: Final = re.compile(r"\A\.{0,2}\Z|[/\x00\ud800-\udfff]")


@attrs.frozen
class PostedFile:
    """A file part. It has no `content` if it came from the history, where its URL is empty."""

    name: str
    media_type: str
    content: bytes | None = attrs.field(repr=False)
    digest: str = ""

    @property
    def part(self) -> dict[str, str]:
        """The file as the history gives it."""
        return {"type": "file", "mediaType": self.media_type, "filename": self.name, "url": ""}


@attrs.frozen
class Prompt:
    """A message for the chat that the browser calls `page_id`.

    The page's own `data-*` parts and `metadata` are for the history only. Nexus never gets them.
    """

    page_id: str
    message_id: str
    parts: list[dict[str, Any] | PostedFile]
    metadata: Any
    regenerates: bool

    @property
    def uploads(self) -> list[tuple[TurnFile, bytes]]:
        """The files that came with their content."""
        return [
            (TurnFile(part.name, part.media_type, len(part.content)), part.content)
            for part in self.parts
            if isinstance(part, PostedFile) and part.content is not None
        ]

    def as_stored(self, earlier: StoredMessage | None) -> StoredMessage:
        """The message for the history, given the stored message with the same id, if any.

        A file without content is kept only if `earlier` has it: otherwise the agent never saw it.
        """
        known = earlier.files if earlier else []
        parts, digests = [], []
        for part in self.parts:
            if isinstance(part, dict):
                parts.append(part)
            elif part.content is not None:
                parts.append(part.part)
                digests.append(part.digest)
            elif same := next((file for file in known if file[0] == part.part), None):
                known.remove(same)
                parts.append(part.part)
                digests.append(same[1])
        content: dict[str, Any] = {"id": self.message_id, "role": "user", "parts": parts}
        metadata = {} if self.metadata is None else {"metadata": self.metadata}
        return StoredMessage(content | metadata, digests)

    def repeats(self, earlier: StoredMessage | None) -> bool:
        """Whether this is `earlier`, posted again. A page may change the metadata on a retry."""
        if self.regenerates or earlier is None or earlier.content["id"] != self.message_id:
            return False
        posted = self.as_stored(earlier)
        return (posted.content["parts"], posted.files) == (earlier.content["parts"], earlier.files)


def parse_prompt(body: bytes) -> Flow[Prompt]:
    """The prompt in a request's body. A large body is not parsed on an event loop."""
    if len(body) <= SMALL_BODY:
        return _parse(body)
    prompt: Prompt = yield Invoke(partial(_parse, body))
    return prompt


def _parse(body: bytes) -> Prompt:
    outline = Outline(body)
    fields = outline.fields("messages", _may_be_the_users)
    page_id = _name(outline, fields.get("id"), "The chat's id")
    if page_id is None or not isinstance(fields.get("messages"), list):
        raise Refusal(400, "The body must be a JSON object with an 'id' and 'messages'.")
    if _UNUSABLE_ID.search(page_id):  # no URL could stop or replay this chat
        raise Refusal(
            400,
            "The chat's id must be printable text with no '/', and not empty, '.' or '..'.",
        )

    message = _checked_message(outline, fields["messages"])
    return Prompt(
        page_id,
        _name(outline, message.get("id"), "The message's id") or new_id(),
        _parts(outline, message["parts"]),
        outline.restored(message.get("metadata")),
        regenerates=fields.get("trigger") == "regenerate-message",
    )


def _may_be_the_users(message: object) -> bool:
    """A malformed message counts, because to skip it would send an earlier message again."""
    match message:
        case {"role": str(role)}:
            return role == "user"
    return True


def _checked_message(outline: Outline, messages: list[Any]) -> dict[str, Any]:
    match messages:
        case []:
            raise Refusal(400, "There is no user message.")
        case [{"role": "user", "parts": list(parts)} as message]:
            if len(parts) > _MAX_PARTS:
                raise Refusal(400, f"The message has more than {_MAX_PARTS:,} parts.")
            kept = [part for part in parts if _kind(outline, part) in ("text", "data")]
            if outline.size([kept, message.get("metadata")]) > _MAX_TEXT_BYTES:
                raise Refusal(400, "The message is too long.")
            return dict(message)
    raise Refusal(400, "A message needs a 'role' and a list of 'parts'.")


def _kind(outline: Outline, part: object) -> Literal["text", "file", "data", "other"]:
    match part:
        case {"type": "text", "text": str()}:
            return "text"
        case {"type": "file", "url": str()}:
            return "file"
        case {"type": str(name)} if name not in ("text", "file"):
            return "data" if next(outline.pieces(name), "").startswith("data-") else "other"
    raise Refusal(400, "A part of the message is malformed.")


def _parts(outline: Outline, posted: list[Any]) -> list[dict[str, Any] | PostedFile]:
    parts: list[dict[str, Any] | PostedFile] = []
    has_text = False
    for part in posted:
        match _kind(outline, part):
            case "text":
                text = outline.text(part["text"])
                parts.append({"type": "text", "text": text})
                has_text = has_text or bool(text.strip())
            case "file":
                parts.append(_file(outline, part))
            case "data":
                parts.append(outline.restored(part))
    if not has_text:
        raise Refusal(400, "The message has no text.")
    return parts


def _file(outline: Outline, part: dict[str, Any]) -> PostedFile:
    name = _name(outline, part.get("filename"), "A file's name") or ""
    name = name.encode(errors="replace").decode()  # JSON allows half a surrogate pair
    media_type = _name(outline, part.get("mediaType"), "A file's type") or ""
    if not part["url"]:
        return PostedFile(name, media_type, None)
    url_type, content = decode_data_url(outline.pieces(part["url"]))
    return PostedFile(
        name or "file" + (mimetypes.guess_extension(url_type) or ""),  # Nexus goes by the extension
        media_type or url_type[:255] or "application/octet-stream",
        content,
        hashlib.sha256(content).hexdigest(),
    )


def _name(outline: Outline, value: object, what: str) -> str | None:
    """A short string of the body, or `None` if the value is not a string."""
    if not isinstance(value, str):
        return None
    if outline.size(value) > _MAX_NAME_BYTES:
        raise Refusal(400, f"{what} is longer than {_MAX_NAME_BYTES:,} bytes.")
    return outline.text(value)
