"""Writes a live agent into a folder, so that an agent made in the dashboard can be kept in git."""

from __future__ import annotations

import os
from pathlib import Path
from uuid import UUID

import attrs

from nexus import NexusClient
from nexus.gitops import _toml
from nexus.gitops._changes import one_line
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._files import PROMPT_FILE, SETTINGS_FILE, read_text
from nexus.gitops._kinds.prompt import pull_prompt, read_prompt
from nexus.gitops._kinds.settings import pull_settings, read_agent
from nexus.gitops._kinds.tools.compare import read_tools
from nexus.gitops._kinds.tools.pull import pull_tools
from nexus.gitops._stamps import collection_name


@attrs.frozen
class PullResult:
    """What `pull` did. `str(result)` is what the command prints.

    Attributes:
        written: The files that were made or replaced.
        left_out: A line for each thing that the agent has and the folder lacks, with the reason.
    """

    written: list[Path]
    left_out: list[str]

    def __str__(self) -> str:
        lines = [f"Wrote {path}" for path in self.written] or ["No file has changed."]
        if self.left_out:
            lines += ["", "Left out:", *(f"  {note}" for note in self.left_out)]
        return "\n".join(map(one_line, lines))


def pull(
    client: NexusClient,
    folder: str | os.PathLike[str],
    agent_id: str | UUID,
    *,
    force: bool = False,
) -> PullResult:
    """Write an agent's live prompt, settings and tools into a folder. The agent is only read.

    Args:
        client: A sync client.
        folder: Gets `prompt.md` and `agent.toml`, and is made if need be. `kb/` is left alone.
        agent_id: An agent that has a prompt.
        force: Replace a file that exists and differs.

    Raises:
        GitOpsError: A file differs, or the agent has no prompt. Nothing has been written.
        NexusError: The agent is unknown, or a request failed.
    """
    agent = read_agent(client, agent_id)
    live_tools = read_tools(client, agent.id)
    with trying_to(f"read agent {agent.id}"):
        prompt = pull_prompt(read_prompt(client, agent), live_tools)
        collections = client.agent_collections.list(agent.id)
    if not prompt:
        raise GitOpsError(f"Agent {agent.id} has no prompt. Write {PROMPT_FILE}, and apply it.")
    settings, setting_notes = pull_settings(agent)
    tools, tool_notes = pull_tools(client, live_tools)
    collection_notes = [
        f"collection {collection.name!r}: it stays attached, but its documents are not in kb/."
        for collection in collections
        if collection.name != collection_name(agent.id)
    ]

    config = settings.pop("model_config", None)
    tables = [_toml.dumps(settings), *([_toml.dumps(config, "[model_config]")] if config else [])]
    texts = {
        Path(folder, PROMPT_FILE): f"{prompt}\n",
        Path(folder, SETTINGS_FILE): "\n".join([*tables, *tools]),
    }
    changed = [path for path, text in texts.items() if not _holds(path, text)]
    if not force and (existing := [str(path) for path in changed if os.path.lexists(path)]):
        raise GitOpsError(
            f"The agent differs from {' and '.join(existing)}. To replace what is there, use "
            "`nexus-gitops pull --force` or `force=True`."
        )
    for path in changed:
        _replace(path, texts[path])
    return PullResult(changed, [*setting_notes, *tool_notes, *collection_notes])


def _holds(path: Path, text: str) -> bool:
    """Whether a file already means `text`. If so, its comments and its layout are kept."""
    try:
        present = read_text(path, path.parent.resolve())
        if path.name == SETTINGS_FILE:
            return _toml.loads(present, path) == _toml.loads(text, path)
    except GitOpsError:
        return False
    return present.strip() == text.strip()


def _replace(path: Path, text: str) -> None:
    """Write all of the file or none of it, and never through a symbolic link."""
    scratch = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.write_bytes(text.encode())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise GitOpsError(f"Cannot write {path}: {error.strerror or error}.") from error
