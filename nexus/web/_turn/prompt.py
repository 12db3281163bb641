"""A message that a browser has posted, and how it compares with a stored one."""

from __future__ import annotations

from typing import Any

import attrs

from nexus.web._hooks import TurnFile
from nexus.web._store.records import StoredMessage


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
