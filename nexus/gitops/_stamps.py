"""The names and hashes that a run stores on the service, in place of a state file.

This is a stored format. Live agents hold what earlier releases wrote, so a change here must still
read it, or their documents would be uploaded again and never deleted.
`docs/reference/gitops.md` describes it.
"""

from __future__ import annotations

import hashlib
import io
import json
import re
from pathlib import Path, PurePosixPath

import attrs

from nexus.models import DocumentDetail

CASE_PREFIX = "nexus-gitops case "

# The variants that `eval` saves the two prompts in. An archived one's successor gets a number.
LIVE_VARIANT = "nexus-gitops live"
FOLDER_VARIANT = "nexus-gitops folder"

# The prefix keeps the keys apart from a document's front matter, which the service merges in.
_AGENT_KEY = "nexus_gitops_agent"
_PATH_KEY = "nexus_gitops_path"
_DIGEST_KEY = "nexus_gitops_sha256"

_UNSAFE_IN_A_NAME = re.compile(r'["\\\x00-\x1f\x7f]')
_LONGEST_STEM = 100
_CHUNK = 64 * 1024


@attrs.frozen
class Stamp:
    """Says which file of which agent a document was uploaded from.

    Attributes:
        path: The path below `kb/`, with `/` and in Unicode's composed form (NFC).
        digest: The file's `file_digest`, or `None` if someone removed it from the metadata.
    """

    agent_id: str
    path: str
    digest: str | None

    @classmethod
    def read(cls, document: DocumentDetail, agent_id: str) -> Stamp | None:
        """The stamp of a document that was uploaded for this agent, else `None`."""
        metadata = document.metadata or {}
        path = metadata.get(_PATH_KEY)
        if metadata.get(_AGENT_KEY) == agent_id and isinstance(path, str):
            return cls(agent_id, path, metadata.get(_DIGEST_KEY))
        # Any edit of the metadata replaces all of it, so the description is a second proof.
        prefix = cls(agent_id, "", None).description
        if (description := document.description or "").startswith(prefix):
            return cls(agent_id, description.removeprefix(prefix), None)
        return None

    @property
    def metadata(self) -> dict[str, str]:
        """The document's metadata."""
        return {_AGENT_KEY: self.agent_id, _PATH_KEY: self.path, _DIGEST_KEY: self.digest or ""}

    @property
    def description(self) -> str:
        """The document's description, which also warns people who see it in the dashboard."""
        return f"Managed by nexus-gitops for agent {self.agent_id}: kb/{self.path}"

    @property
    def name(self) -> str:
        """The document's name. A search finds the id, and the service reads the extension."""
        file = PurePosixPath(_UNSAFE_IN_A_NAME.sub("_", self.path))
        return f"{file.stem[:_LONGEST_STEM]}-{self.agent_id}{file.suffix}".strip()


def collection_name(agent_id: str) -> str:
    """The name of the agent's own collection. Names are unique across the whole service."""
    return "gitops-" + re.sub(r"[^A-Za-z0-9]", "-", agent_id)


def version_description(prompt: str) -> str:
    """The description of the version that holds `prompt`, whose text the service may rewrite."""
    return "nexus-gitops sha256:" + hashlib.sha256(prompt.encode()).hexdigest()


def case_description(question: str, answer: str) -> str:
    """The description of the golden conversation that holds a case of `golden.toml`."""
    digest = hashlib.sha256(json.dumps([question, answer]).encode()).hexdigest()
    return f"{CASE_PREFIX}v1 sha256:{digest}"


def file_digest(path: Path) -> str | None:
    """The SHA-256 of a file, or `None` if it holds nothing but white space.

    A UTF-8 file is hashed without its BOM and with `\\n` for each line end, so that checkouts on
    Windows and Linux agree. Any other file is hashed as it is.
    """
    digest, is_blank = hashlib.sha256(), True
    with path.open("rb") as file, io.TextIOWrapper(file, encoding="utf-8-sig") as text:
        try:
            while chunk := text.read(_CHUNK):
                digest.update(chunk.encode())
                is_blank = is_blank and chunk.isspace()
        except UnicodeDecodeError:
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None if is_blank else digest.hexdigest()
