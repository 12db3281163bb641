"""Finds and reads the files of an agent's folder, whatever they mean.

Documents are hashed and not kept in memory. Nothing outside the folder is read: a symbolic link in
a pull request could otherwise put a file of the CI runner into a plan or a knowledge base.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import attrs

from nexus.gitops._changes import counted
from nexus.gitops._errors import GitOpsError, reading
from nexus.gitops._git import check_checkout
from nexus.gitops._stamps import file_digest

PROMPT_FILE = "prompt.md"
SETTINGS_FILE = "agent.toml"
CASES_FILE = "golden.toml"
DOCUMENTS_FOLDER = "kb"

MAX_CHARACTERS = 1_000_000
"""The service's limit for a prompt. It bounds the TOML files too."""

Ignored = Literal["skip", "include"]
"""What to do with the files that git ignores."""

# Git does not keep Windows's "hidden" attribute, so the files that get it are known by their names.
_SKIPPED = re.compile(
    r"""
      \..* | thumbs\.db | desktop\.ini | icon\r     # hidden
    | ~\$.*                                         # Office's lock files
    | .*~ | \#.*\# | .*\.(bak|orig|rej|swp)         # what editors and merges leave behind
    | .*[:\uf03a](zone\.identifier|com\.dropbox\.attrs)  # NTFS streams, as WSL shows them
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_MOST_NAMED = 10


@attrs.frozen
class DocumentFile:
    """A file below `kb/`, and its hash when the folder was read."""

    location: Path
    digest: str


def read_files(
    folder: Path, names: list[str], ignored: Ignored | None
) -> tuple[dict[str, str], dict[str, DocumentFile]]:
    """The text of each of `names` that exists, and the documents by their path below `kb/`."""
    if ignored not in (None, "skip", "include"):
        raise ValueError(f'ignored must be "skip", "include" or None, not {ignored!r}')
    with reading(folder):
        entries = os.listdir(folder)
    names = [*names, DOCUMENTS_FOLDER]
    for name in names:
        _check_spelling(folder, name, entries)
    root, kb = folder.resolve(), folder / DOCUMENTS_FOLDER

    found = [folder / name for name in names if name in entries]
    if kb.is_dir():
        found += _walk(kb, root)
    skipped = _ask_git(folder, names, found, ignored)
    if kb in found and not kb.is_dir():
        _resolve(kb, root)
        raise GitOpsError(f"{kb} must be a folder.")

    files = [path for path in found if path not in skipped]
    texts = {one.name: read_text(one, root) for one in files if not one.is_relative_to(kb)}
    documents: dict[str, DocumentFile] = {}
    for path in files:
        if kb in path.parents and not path.is_dir():
            name = _document_name(path, kb)
            if name in documents:
                raise GitOpsError(
                    f"{path} exists twice, with its accents encoded in two ways. Remove one."
                )
            documents[name] = _read_document(path, root)
    return texts, documents


def read_text(path: Path, root: Path) -> str:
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


def _check_spelling(folder: Path, name: str, entries: list[str]) -> None:
    """Refuse a file that its author expects to be read as `name`, but would be passed over."""
    stem = name.removesuffix(".toml")
    other_formats = [f"{stem}.{suffix}" for suffix in ("yaml", "yml", "json", "toml.txt")]
    for entry in entries:
        # `KB` would work on a laptop that ignores letter case, and be skipped on a Linux runner.
        if entry.lower() == name and name not in entries:
            raise GitOpsError(f"{folder / entry} must be named {name}, in lower case.")
        if stem != name and entry.lower() in other_formats:
            raise GitOpsError(f"{folder / entry} would not be read. It must be TOML, named {name}.")


def _ask_git(
    folder: Path, names: list[str], found: list[Path], ignored: Ignored | None
) -> set[Path]:
    """Check the checkout, and return the files that are to be skipped because git ignores them."""
    root = folder.resolve()
    # Git knows a link and its target as two paths, and either may be ignored.
    sources: dict[Path, set[Path]] = {}
    links: dict[Path, set[Path]] = {folder: set()}
    for path in found:  # a folder comes before what is in it
        itself = path.parent.resolve() / path.name
        links[path] = links[path.parent] | ({itself} if path.is_symlink() else set())
        sources[path] = links[path] | {Path(os.path.realpath(path))}
    paths = {one for group in sources.values() for one in group if root in one.parents}
    tops = paths | {root / name for name in names}

    def is_read(path: Path) -> bool:
        while path not in tops:
            if path == root or _SKIPPED.fullmatch(path.name):
                return False
            path = path.parent
        return True

    ignored_paths = check_checkout(root, paths, is_read)
    files = [path for path in found if sources[path] & ignored_paths and not path.is_dir()]
    if files and ignored is None:
        listed = ", ".join(map(str, files[:_MOST_NAMED]))
        if len(files) > _MOST_NAMED:
            listed += f" and {counted(len(files) - _MOST_NAMED, 'more file')}"
        raise GitOpsError(
            f"Git ignores {listed}. An ignored file may be private, or generated for this agent. "
            "Say which with `--ignored skip` or `--ignored include` (`ignored=` in Python)."
        )
    if ignored == "skip" and folder / PROMPT_FILE in files:
        raise GitOpsError(f"Git ignores {folder / PROMPT_FILE}, which cannot be skipped.")
    return set(files) if ignored == "skip" else set()


def _document_name(path: Path, kb: Path) -> str:
    try:
        # Git's names are UTF-8, whatever the runner's locale says.
        name = os.fsencode(path.relative_to(kb).as_posix()).decode()
    except UnicodeDecodeError:
        raise GitOpsError(f"The name of {str(path)!a} is not UTF-8. Rename it.") from None
    # macOS can spell "é" as two code points, where other systems use one.
    return unicodedata.normalize("NFC", name)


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
    """The files and folders below `top`, but for those that are always skipped."""
    waiting: list[tuple[Path, tuple[Path, ...]]] = [(top, ())]
    while waiting:
        folder, ancestors = waiting.pop()
        target = _resolve(folder, root)
        if any(ancestor.is_relative_to(target) for ancestor in ancestors):
            raise GitOpsError(f"{folder} is a symbolic link to a folder that contains it.")
        with reading(folder):
            for path in sorted(folder.iterdir()):
                if not _SKIPPED.fullmatch(path.name):
                    yield path
                    if path.is_dir():
                        waiting.append((path, (*ancestors, target)))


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
