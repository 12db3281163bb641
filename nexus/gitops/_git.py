"""Asks git whether the files on disk are the ones that were committed and reviewed.

A checkout can lack files, and a run would then delete their documents. It can also hold ignored
files, which a run would make public. All paths here are absolute, with no link among their parents.
"""

from __future__ import annotations

import os
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import attrs

from nexus.gitops._errors import GitOpsError, reading

_SUBMODULE_MODE = "160000"
_LINK_MODE = "120000"
_SPARSE_TAG = "S"
# Git sets these for a hook. They would point every command at the hook's own repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@attrs.frozen
class _Tracked:
    """A row of `git ls-files -t --stage`."""

    path: Path
    tag: str
    mode: str
    object_id: str


def check_checkout(root: Path, paths: set[Path], is_read: Callable[[Path], bool]) -> set[Path]:
    """Raise if the checkout is incomplete, and return those of `paths` that git ignores.

    Args:
        root: The agent's folder.
        paths: The files, folders and links in it that a run reads.
        is_read: Whether a run would read a path, which need not exist.
    """
    folders = {one for path in paths for one in (path, *path.parents) if root in one.parents}
    repositories = {folder for folder in folders if _is_clone(folder)}
    if any(os.path.lexists(folder / ".git") for folder in (root, *root.parents)):
        repositories.add(root)

    # Each path is a matter for the nearest repository above it.
    by_repository = defaultdict(set)
    for path in paths | repositories:
        if owner := next((one for one in path.parents if one in repositories), None):
            by_repository[owner].add(path)

    ignored: set[Path] = set()
    for repository in repositories:
        untracked = by_repository[repository]
        for entry in _tracked(repository):
            untracked.discard(entry.path)
            if is_read(entry.path):
                _check_entry(repository, entry)
        ignored |= _ignored(repository, untracked)
    # Git cannot see into an ignored clone, but everything in it is ignored too.
    clones = ignored & repositories
    return {path for path in paths if path in ignored or not clones.isdisjoint(path.parents)}


def _is_clone(folder: Path) -> bool:
    """Whether it has a repository of its own. A submodule's `.git` is a file that points to it."""
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git" / "HEAD")


def _check_entry(repository: Path, entry: _Tracked) -> None:
    path = entry.path
    with reading(path):
        if entry.tag == _SPARSE_TAG and not os.path.lexists(path):
            raise GitOpsError(f"{path} is left out of this sparse checkout. Check out all of it.")
        if entry.mode == _SUBMODULE_MODE and not any(one.name != ".git" for one in path.glob("*")):
            raise GitOpsError(
                f"{path} is a submodule that is not checked out. Run `git submodule update --init "
                "--recursive`, or give actions/checkout `submodules: recursive`."
            )
        is_unlinked = entry.mode == _LINK_MODE and path.is_file() and not path.is_symlink()
        if is_unlinked and path.read_bytes() == _git(repository, "cat-file", "-p", entry.object_id):
            raise GitOpsError(
                f"{path} is a symbolic link that git checked out as a text file. Run `git config "
                "core.symlinks true` and check it out again, or commit a copy in its place."
            )


def _tracked(repository: Path) -> Iterator[_Tracked]:
    for row in _split(_git(repository, "ls-files", "-z", "-t", "--stage")):
        fields, _, name = row.partition("\t")
        tag, mode, object_id, _stage = fields.split()
        yield _Tracked(repository / name, tag, mode, object_id)


def _ignored(repository: Path, paths: set[Path]) -> set[Path]:
    # Without "./", git would read a leading colon as a pathspec's magic.
    names = os.fsencode("".join(f"./{one.relative_to(repository).as_posix()}\0" for one in paths))
    output = _git(repository, "check-ignore", "-z", "--stdin", "--no-index", stdin=names)
    return {repository / name for name in _split(output)}


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _git(folder: Path, command: str, *arguments: str, stdin: bytes = b"") -> bytes:
    problem = f"{folder} is in a git repository, but git cannot say which files belong to it"
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        result = subprocess.run(
            ["git", command, *arguments], cwd=folder, env=env, input=stdin, capture_output=True
        )
    except OSError as error:
        raise GitOpsError(f"{problem}: {error.strerror}. Install git.") from error
    # `check-ignore` exits with 1, and prints nothing, if no path is ignored.
    found_none = command == "check-ignore" and result.returncode == 1 and not result.stderr
    if result.returncode and not found_none:
        reason = " ".join(result.stderr.decode(errors="replace").split())
        raise GitOpsError(f"{problem}: {reason or f'it exited with {result.returncode}'}")
    return result.stdout
