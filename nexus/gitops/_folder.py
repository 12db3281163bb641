"""An agent's folder, read whole and checked before any request is made."""

from __future__ import annotations

import os
from pathlib import Path

import attrs

from nexus.gitops import _toml
from nexus.gitops._errors import GitOpsError
from nexus.gitops._files import (
    CASES_FILE,
    PROMPT_FILE,
    SETTINGS_FILE,
    DocumentFile,
    Ignored,
    read_files,
)
from nexus.gitops._kinds.settings import check_settings
from nexus.gitops._kinds.tools.entries import ToolEntry, parse_tools


@attrs.frozen
class AgentFolder:
    """What the agent should be.

    Attributes:
        documents: By their path below `kb/`.
        cases: The table in `golden.toml`, if that was asked for and exists.
    """

    location: Path
    prompt: str
    settings: _toml.Table
    tools: list[ToolEntry]
    documents: dict[str, DocumentFile]
    cases: _toml.Table | None


def read_folder(
    location: str | os.PathLike[str], ignored: Ignored | None, *, with_cases: bool = False
) -> AgentFolder:
    """Read a folder, or raise a `GitOpsError` that names the file at fault."""
    folder = Path(location)
    names = [PROMPT_FILE, SETTINGS_FILE, *([CASES_FILE] if with_cases else [])]
    texts, documents = read_files(folder, names, ignored)
    if PROMPT_FILE not in texts:
        raise GitOpsError(f"Cannot read {folder / PROMPT_FILE}: No such file.")
    if not (prompt := texts[PROMPT_FILE].strip()):
        raise GitOpsError(f"{folder / PROMPT_FILE} is empty.")

    settings = _toml.loads(texts.get(SETTINGS_FILE, ""), folder / SETTINGS_FILE)
    check_settings(settings, folder / SETTINGS_FILE)
    tools = parse_tools(settings.pop("tools", []), folder / SETTINGS_FILE)
    cases = _toml.loads(texts[CASES_FILE], folder / CASES_FILE) if CASES_FILE in texts else None
    return AgentFolder(folder, prompt, settings, tools, documents, cases)
