"""A plan: the differences between a folder and a live agent, which can be shown and applied."""

from __future__ import annotations

import os
from uuid import UUID

from nexus import NexusClient
from nexus.gitops._changes import Change, Progress, counted, one_line
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._files import DOCUMENTS_FOLDER, PROMPT_FILE, SETTINGS_FILE, Ignored
from nexus.gitops._folder import AgentFolder, read_folder
from nexus.gitops._kinds.documents.compare import compare_documents
from nexus.gitops._kinds.documents.live import KnownStamps, read_documents
from nexus.gitops._kinds.documents.write import write_documents
from nexus.gitops._kinds.prompt import (
    Mentionable,
    compare_prompt,
    read_prompt,
    record_hash,
    write_prompt,
)
from nexus.gitops._kinds.settings import compare_settings, read_agent, write_settings
from nexus.gitops._kinds.tools.compare import compare_tools, read_tools, write_tools


def plan(
    client: NexusClient,
    folder: str | os.PathLike[str],
    agent_id: str | UUID,
    *,
    ignored: Ignored | None = None,
) -> Plan:
    """Compare a folder with a live agent. This only reads.

    Args:
        client: A sync client.
        folder: Holds `prompt.md`, and optionally `agent.toml` and documents below `kb/`.
        agent_id: An agent that exists.
        ignored: Whether to `"skip"` or `"include"` files that git ignores. By default they are an
            error, because they may be private or generated.

    Raises:
        GitOpsError: A file cannot be used. The message names it.
        NexusError: The agent is unknown, or a request failed.
    """
    return Plan(Comparison(client, read_folder(folder, ignored), agent_id, known={}))


class Comparison:
    """A folder against its agent at one moment, kind by kind. Making one reads the agent."""

    def __init__(
        self, client: NexusClient, folder: AgentFolder, agent_id: str | UUID, known: KnownStamps
    ) -> None:
        agent = read_agent(client, agent_id)
        self.client = client
        self.folder = folder
        # Spelled as the service spells it, so that stored names do not depend on typing.
        self.agent_id = agent.id
        with trying_to(f"read agent {agent.id}"):
            self.live_documents = read_documents(client, agent.id, known)
            self.live_prompt = read_prompt(client, agent)

        self.documents = compare_documents(folder.documents, self.live_documents)
        self.settings = compare_settings(folder.settings, agent, folder.location / SETTINGS_FILE)
        self.tools = compare_tools(client, folder.tools, read_tools(client, agent.id))
        self.prompt = compare_prompt(
            folder.prompt,
            folder.location / PROMPT_FILE,
            self.live_prompt,
            bool(folder.documents),
            self._mentionables(),
        )
        kinds = self.documents, self.settings, self.tools, self.prompt
        self.changes = [change for kind in kinds for change in kind.changes]
        self.removes_all = bool(self.live_documents.documents) and not folder.documents

    def write(self, report: Progress) -> None:
        """Make the changes. The prompt goes last, since it can mention only what exists."""
        if self.prompt.needs_hash:
            record_hash(self.client, self.agent_id, self.live_prompt, self.prompt.text)
        write_documents(self.client, self.live_documents, self.documents, report)
        write_settings(self.client, self.agent_id, self.settings, report)
        write_tools(self.client, self.agent_id, self.tools, report)
        write_prompt(self.client, self.agent_id, self.prompt, report)

    def _mentionables(self) -> list[Mentionable]:
        found = []
        if self.folder.documents:
            collection = self.live_documents.collection
            created_at = collection.created_at if collection else None
            found.append(Mentionable("the collection", self.live_prompt.marker, created_at))
        for tool in self.tools.listed:
            label, created_at = tool.entry.label, tool.live.created_at if tool.live else None
            found.append(Mentionable(f"the tool {label!r}", f"@{label}", created_at))
        return found


class Plan:
    """What `apply` would change, as `nexus.gitops.plan` found it. It is false if that is nothing.

    `str(plan)` has a line for each change, a unified diff of the prompt, and what is unmanaged.

    Attributes:
        changes: The documents by path, then the settings, the tools and the prompt.
        unmanaged: The kind (`"collection"` or `"tool"`) and name of each thing that the agent has
            and the folder does not manage. These are no changes.
    """

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.changes: list[Change] = list(comparison.changes)
        self.unmanaged: list[tuple[str, str]] = [
            *(("collection", name) for name in comparison.live_documents.other_collections),
            *(("tool", label) for label in comparison.tools.unlisted),
        ]

    def __bool__(self) -> bool:
        return bool(self.changes)

    def __repr__(self) -> str:
        changes = counted(len(self.changes), "change")
        return f"<Plan for agent {self._comparison.agent_id}: {changes}>"

    def __str__(self) -> str:
        same = "No changes." if self.unmanaged else "No changes: the agent matches the folder."
        lines = [str(change) for change in self.changes] or [same]
        if diff := self._comparison.prompt.diff:
            lines += ["", *diff]
        if self._comparison.removes_all:
            lines += ["", "No document would be left, so applying this needs --force."]
        if self.unmanaged:
            lines += ["", "The agent also has these, which the folder does not manage:"]
            lines += [one_line(f"  {kind:<10} {name}") for kind, name in self.unmanaged]
        return "\n".join(lines)

    def apply(self, *, force: bool = False, progress: Progress = lambda line: None) -> list[Change]:
        """Make the agent match the folder as it was planned, and return the changes that were made.

        The agent's lists are read again first, so it is safe to call this late, twice, or after a
        failure. An empty plan makes no request.

        Args:
            force: Allow a run that removes the agent's documents and leaves none.
            progress: Gets a line of text after each step, in the calling thread. An exception from
                it stops the run, like any other failure.

        Raises:
            GitOpsError: The run needs `force`, a document has changed since the plan was made, or
                another run got in the way.
            NexusJobError: The service could not index a document. Nothing live has changed.
            NexusError: A request failed. Another run finishes the work.
        """
        if not self:
            return []
        old = self._comparison
        current = Comparison(old.client, old.folder, old.agent_id, old.live_documents.stamps)
        if current.removes_all and not force:
            raise GitOpsError(
                f"{old.folder.location / DOCUMENTS_FOLDER} has no documents, so this would "
                f"remove the agent's {counted(len(current.documents.changes), 'document')}. Check "
                "the path. If you mean it, use `nexus-gitops apply --force` or `apply(force=True)`."
            )
        current.write(lambda line: progress(one_line(line)))
        return current.changes
