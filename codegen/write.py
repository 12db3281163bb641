"""Puts generated files in place. Only a file that says it was generated is ever deleted."""

from collections.abc import Mapping
from pathlib import Path

from codegen.render import MARK


def write(root: Path, files: Mapping[str, str]) -> list[Path]:
    """Write `files` below `root`, delete stale ones beside them, and return all that changed."""
    wanted = {root / path: text.encode() for path, text in files.items()}
    changed = []
    for directory in sorted({path.parent for path in wanted}):
        directory.mkdir(parents=True, exist_ok=True)
        for path in sorted(directory.iterdir()):
            if path.is_file() and path not in wanted and _is_generated(path):
                path.unlink()
                changed.append(path)
    for path, content in wanted.items():
        if not path.exists() or path.read_bytes() != content:
            path.write_bytes(content)
            changed.append(path)
    return changed


def _is_generated(path: Path) -> bool:
    return MARK.encode() in path.read_bytes().partition(b"\n")[0]
