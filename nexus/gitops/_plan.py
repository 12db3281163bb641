"""A plan: the differences between a folder and a live agent, which can be shown and applied."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from nexus import NexusClient
from nexus.gitops._changes import Change, counted
from nexus.gitops._documents import compare_documents
from nexus.gitops._errors import GitOpsError
from nexus.gitops._folder import DOCUMENTS_FOLDER, SETTINGS_FILE, AgentFolder, read_folder
from nexus.gitops._live import LiveAgent, read_agent
from nexus.gitops._prompt import compare_prompt
from nexus.gitops._settings import compare_settings
from nexus.gitops._writer import AgentWriter


def plan(client: NexusClient, folder: str | os.PathLike[str], agent_id: str | UUID) -> Plan:
    """Compare a folder with a live agent. This only reads.

    Args:
        client: A sync client.
        folder: Holds `prompt.md`, and optionally `agent.toml` and documents below `kb/`.
        agent_id: An agent that exists.

    Raises:
        GitOpsError: A file cannot be used. The message names it.
        NexusError: The agent is unknown, or a request failed.
    """
    if not isinstance(client, NexusClient):
        raise TypeError(f"client must be a NexusClient, not {type(client).__name__}")
    wanted = read_folder(Path(folder))
    return Plan(client, wanted, read_agent(client, agent_id, known={}))


class Plan:
    """What `apply` would change, as `nexus.gitops.plan` found it. It is false if that is nothing.

    `str(plan)` has a line for each change, and a unified diff of the prompt.

    Attributes:
        changes: The documents by path, then the settings, then the prompt.
    """

    def __init__(self, client: NexusClient, folder: AgentFolder, live: LiveAgent) -> None:
        self._client = client
        self._folder = folder
        self._live = live
        self._documents = compare_documents(folder.documents, live)
        self._settings = compare_settings(
            folder.settings, live.detail, folder.location / SETTINGS_FILE
        )
        self._prompt = compare_prompt(folder, live)
        self._removes_all = bool(live.documents) and not folder.documents
        self.changes: list[Change] = [*self._documents.changes, *self._settings.changes]
        if self._prompt:
            self.changes.append(self._prompt.change)

    def __bool__(self) -> bool:
        return bool(self.changes)

    def __repr__(self) -> str:
        return f"<Plan for agent {self._live.detail.id}: {counted(len(self.changes), 'change')}>"

    def __str__(self) -> str:
        if not self:
            return "No changes: the agent matches the folder."
        lines = [str(change) for change in self.changes]
        if self._prompt and (diff := self._prompt.diff()):
            lines += ["", *diff]
        if self._removes_all:
            lines += ["", "No document would be left, so applying this needs --force."]
        return "\n".join(lines)

    def apply(
        self, *, force: bool = False, progress: Callable[[str], object] = lambda line: None
    ) -> list[Change]:
        """Make the agent match the folder as it was planned, and return the changes that were made.

        The agent's lists are read again first, so it is safe to call this late, twice, or after a
        failure. An empty plan makes no request.

        Args:
            force: Allow a run that removes the agent's documents and leaves none.
            progress: Gets a line of text after each step, in the calling thread. An exception from
                it stops the run, like any other failure.

        Raises:
            GitOpsError: The run needs `force`, or a document has changed since the plan was made.
            NexusJobError: The service could not index a document. Nothing live has changed.
            NexusError: A request failed. Another run finishes the work.
        """
        if not self:
            return []
        live = read_agent(self._client, self._live.detail.id, known=self._live.stamps)
        current = Plan(self._client, self._folder, live)
        current._write(force, progress)
        return current.changes

    def _write(self, force: bool, progress: Callable[[str], object]) -> None:
        if self._removes_all and not force:
            raise GitOpsError(
                f"{self._folder.location / DOCUMENTS_FOLDER} has no documents, so this would "
                f"remove the agent's {counted(len(self._documents.changes), 'document')}. Check "
                "the path. If you mean it, use `nexus-gitops apply --force` or `apply(force=True)`."
            )
        writer = AgentWriter(self._client, self._live, progress)
        writer.write_documents(self._documents)
        if self._settings.changes:
            writer.write_settings(self._settings)
        if self._prompt:
            writer.publish(self._prompt.text)
