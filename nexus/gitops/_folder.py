"""Reads and checks an agent's folder, before any request is made.

Documents are hashed and not kept in memory. Nothing outside the folder is read: a symbolic link in
a pull request could otherwise put a file of the CI runner into a plan or a knowledge base.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from nexus.gitops._errors import GitOpsError, reading
from nexus.gitops._settings import parse_settings
from nexus.gitops._stamps import file_digest

PROMPT_FILE = "prompt.md"
SETTINGS_FILE = "agent.toml"
DOCUMENTS_FOLDER = "kb"

MAX_CHARACTERS = 1_000_000
"""The service's limit for a prompt. It bounds the settings file too."""

# Git does not keep Windows's "hidden" attribute, so the files that get it are known by their names:
# Explorer's own, and the lock file that Office keeps beside an open document.
_HIDDEN = re.compile(r"\.|~\$|(thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


@attrs.frozen
class DocumentFile:
    """A file below `kb/`, and its hash when the folder was read."""

    location: Path
    digest: str


@attrs.frozen
class AgentFolder:
    """What the agent should be. `documents` is keyed by the path below `kb/`."""

    location: Path
    prompt: str
    settings: dict[str, Any]
    documents: dict[str, DocumentFile]


def read_folder(folder: Path) -> AgentFolder:
    """Read the whole folder, or raise a `GitOpsError` that names the file at fault."""
    with reading(folder):
        entries = set(os.listdir(folder))
    for name in {PROMPT_FILE, SETTINGS_FILE, DOCUMENTS_FOLDER} - entries:
        # `KB` would work on a laptop that ignores letter case, and be skipped on a Linux runner.
        if miscased := [entry for entry in entries if entry.lower() == name]:
            raise GitOpsError(f"{folder / miscased[0]} must be named {name}, in lower case.")
    root = folder.resolve()

    prompt = _read_text(folder / PROMPT_FILE, root).strip()
    if not prompt:
        raise GitOpsError(f"{folder / PROMPT_FILE} is empty.")
    settings = {}
    if SETTINGS_FILE in entries:
        settings = parse_settings(_read_text(folder / SETTINGS_FILE, root), folder / SETTINGS_FILE)
    documents = {}
    if DOCUMENTS_FOLDER in entries:
        documents = _read_documents(folder / DOCUMENTS_FOLDER, root)
    return AgentFolder(folder, prompt, settings, documents)


def _read_text(path: Path, root: Path) -> str:
    """The text as its author sees it, whatever line ends or BOM the editor wrote."""
    try:
        with reading(path), _regular_file(path, root).open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise GitOpsError(f"{path} is not UTF-8. Save it as UTF-8.") from None
    if "\0" in text:  # English text in UTF-16 without a BOM decodes, with NULs between its letters
        raise GitOpsError(f"{path} is not UTF-8 text: it has a NUL character. Save it as UTF-8.")
    if len(text) > MAX_CHARACTERS:
        raise GitOpsError(f"{path} has more than {MAX_CHARACTERS:,} characters.")
    return text


def _read_documents(kb: Path, root: Path) -> dict[str, DocumentFile]:
    documents: dict[str, DocumentFile] = {}
    for path in _walk(kb, root):
        try:
            # Git's names are UTF-8, whatever the runner's locale says.
            name = os.fsencode(path.relative_to(kb).as_posix()).decode()
        except UnicodeDecodeError:
            raise GitOpsError(f"The name of {str(path)!a} is not UTF-8. Rename it.") from None
        # macOS can spell "é" as two code points, where other systems use one.
        name = unicodedata.normalize("NFC", name)
        if name in documents:
            raise GitOpsError(
                f"{path} exists twice, with its accents encoded in two ways. Remove one of them."
            )
        documents[name] = _read_document(path, root)
    return dict(sorted(documents.items()))


def _read_document(path: Path, root: Path) -> DocumentFile:
    location = _regular_file(path, root)
    with reading(path), location.open("rb") as file:
        if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise GitOpsError(f"{path} is a Git LFS pointer, not the document. Run `git lfs pull`.")
        digest = file_digest(location)
    if digest is None:
        raise GitOpsError(f"{path} is empty. Give it some content, or remove it.")
    return DocumentFile(location, digest)


def _walk(top: Path, root: Path) -> Iterator[Path]:
    """Everything below `top` that is neither a folder nor hidden."""
    waiting: list[tuple[Path, tuple[Path, ...]]] = [(top, ())]
    while waiting:
        folder, ancestors = waiting.pop()
        target = _resolve(folder, root)
        if any(ancestor.is_relative_to(target) for ancestor in ancestors):
            raise GitOpsError(f"{folder} is a symbolic link to a folder that contains it.")
        with reading(folder):
            for path in sorted(folder.iterdir()):
                if _HIDDEN.match(path.name):
                    continue
                if path.is_dir():
                    waiting.append((path, (*ancestors, target)))
                else:
                    yield path


def _regular_file(path: Path, root: Path) -> Path:
    target = _resolve(path, root)
    if not target.is_file():  # reading a named pipe would wait for ever
        raise GitOpsError(f"{path} is not a regular file.")
    return target


def _resolve(path: Path, root: Path) -> Path:
    with reading(path):
        target = Path(os.path.realpath(path, strict=True))
    if not target.is_relative_to(root):
        raise GitOpsError(f"{path} is a symbolic link that leaves the agent's folder.")
    return target
