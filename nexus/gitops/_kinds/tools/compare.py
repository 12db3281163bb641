"""Compares the entries of `[[tools]]` with the agent's tools, and writes those that differ."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from nexus import NexusClient
from nexus.errors import NexusNotFoundError
from nexus.gitops._changes import Change, Progress, difference
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._kinds.tools.entries import PLAIN_KEYS, SCHEMA, ToolEntry, as_read, flat, id_key
from nexus.gitops._toml import Table, as_table, without_nulls
from nexus.models import AgentToolConfig, CollectionSummary, TaskSummary, WfSummary


@attrs.frozen
class ToolWork:
    """What one entry needs.

    Attributes:
        live: The tool with its label, or `None` if it is to be made.
        keywords: Those of `agents.tools.create` or `update`. Empty if nothing differs.
    """

    entry: ToolEntry
    live: AgentToolConfig | None
    keywords: Table

    @property
    def change(self) -> Change:
        """The line of the plan."""
        target = self.entry.target
        runs = f"runs the {target} {self.entry.table[target]!r}" if target else ""
        if self.live is None:
            return Change("tool", "add", self.entry.label, runs)
        details = []
        for key, value in self.keywords.items():
            old = getattr(self.live, key)
            if key == "config":
                for name in (one for one in value if value[one] != as_table(old).get(one)):
                    is_named = runs and name == id_key(self.keywords["type"])
                    details.append(runs if is_named else f"config.{name}")
            elif key == SCHEMA:
                details.append(key)
            elif shown := difference(old, value):
                details.append(f"{key}: {shown}")
        return Change("tool", "update", self.entry.label, ", ".join(details))


@attrs.frozen
class ToolsWork:
    """What each listed tool needs, and the labels of the live tools that are not listed."""

    listed: list[ToolWork]
    unlisted: list[str]

    @property
    def changes(self) -> list[Change]:
        """A change for each tool that is to be made or updated."""
        return [tool.change for tool in self.listed if tool.keywords]


def read_tools(client: NexusClient, agent_id: str) -> list[AgentToolConfig]:
    """The agent's tools."""
    with trying_to(f"read the tools of agent {agent_id}"):
        return client.agents.tools.list(agent_id)


def compare_tools(
    client: NexusClient, entries: list[ToolEntry], tools: list[AgentToolConfig]
) -> ToolsWork:
    """What must change for an agent with `tools` to match `entries`. This looks up their names."""
    labels = {as_read(entry.label) for entry in entries}
    unlisted = [tool.label for tool in tools if as_read(tool.label) not in labels]
    return ToolsWork([_compare(client, entry, _find(entry, tools)) for entry in entries], unlisted)


def write_tools(client: NexusClient, agent_id: str, work: ToolsWork, report: Progress) -> None:
    """Make or update each tool that needs it, in one request each."""
    for tool in (tool for tool in work.listed if tool.keywords):
        label = tool.entry.label
        with trying_to(f"write the tool {label!r}"):
            if tool.live:
                client.agents.tools.update(agent_id, tool.live.id, **tool.keywords)
            else:
                client.agents.tools.create(agent_id, label=label, **tool.keywords)
        report(f"{'Updated' if tool.live else 'Added'} the tool {label!r}")


def _find(entry: ToolEntry, tools: list[AgentToolConfig]) -> AgentToolConfig | None:
    found = [tool for tool in tools if as_read(tool.label) == as_read(entry.label)]
    if len(found) > 1:
        raise GitOpsError(f"{entry.where}: the agent has {len(found)} tools with this label.")
    if found and found[0].type == "MEMORY":
        raise GitOpsError(f"{entry.where}: a MEMORY tool cannot be written.")
    return found[0] if found else None


def _compare(client: NexusClient, entry: ToolEntry, live: AgentToolConfig | None) -> ToolWork:
    table = entry.table
    keywords = {
        key: table[key]
        for key in PLAIN_KEYS
        if key in table and (live is None or difference(getattr(live, key), table[key]))
    }

    tool_type, given = table.get("type", live.type if live else None), table.get("config", {})
    if entry.target:
        tool_type = entry.target.upper()
        given = given | {id_key(tool_type): _look_up(client, entry.target, entry)}
    key, old = id_key(tool_type), as_table(live.config if live else None)
    is_new_type = live is None or live.type != tool_type
    if is_new_type:
        if not tool_type or key not in given:
            raise GitOpsError(
                f"{entry.where}: the agent has no such tool, so the entry needs a workflow, a task "
                f"or a collection, or else a type and config.{key}."
            )
        old = {name: old[name] for name in old.keys() & {"instructions"}}  # the rest is the type's
    config = _merged(old, given)
    if without_nulls(config) != without_nulls(old):
        keywords |= {"type": tool_type, "config": config}

    schema = table.get(SCHEMA)
    is_workflow = tool_type == "WORKFLOW"
    inputs = _workflow_inputs(client, given[key], entry) if is_workflow and key in given else None
    if live is None or is_new_type or (is_workflow and config.get(key) != old.get(key)):
        keywords[SCHEMA] = (inputs or {}) if schema is None else schema
    elif flat(schema) and flat(schema) != flat(live.agent_input_schema):
        keywords[SCHEMA] = schema
    elif schema == {} and "config" in keywords:
        keywords[SCHEMA] = {}  # the service derives it from the new parameters
    if inputs is not None and (unknown := flat(keywords.get(SCHEMA)).keys() - flat(inputs).keys()):
        raise GitOpsError(f"{entry.where}: the workflow has no input {min(unknown)!r}.")
    return ToolWork(entry, live, keywords)


def _look_up(client: NexusClient, target: str, entry: ToolEntry) -> str:
    """The id of the workflow, task or collection that has exactly the entry's name for it."""
    name = entry.table[target].strip()
    rows: Iterable[WfSummary | TaskSummary | CollectionSummary]
    with trying_to(f"look up the {target} {name!r}"):
        if target == "workflow":
            rows = client.workflows.list(search=name, limit=100)
        elif target == "task":
            rows = client.skills.list_tasks(search=name, limit=100)
        else:
            rows = client.skills.list_collections(search=name, limit=100)
        similar = {row.id: row.name for row in rows}
    ids = [key for key in similar if similar[key].strip() == name]
    if len(ids) > 1:
        raise GitOpsError(f"{entry.where}: {len(ids)} {target}s are named {name!r}.")
    if not ids:
        advice = f" Did you mean {min(similar.values(), key=len)!r}?" if similar else ""
        raise GitOpsError(f"{entry.where}: no {target} is named {name!r}.{advice}")
    return ids[0]


def _workflow_inputs(client: NexusClient, workflow_id: str, entry: ToolEntry) -> Table:
    """The schema of a workflow, which must be published."""
    try:
        with trying_to(f"read the workflow {workflow_id}"):
            workflow = client.workflows.get(workflow_id)
    except NexusNotFoundError:
        raise GitOpsError(f"{entry.where}: no workflow has the id {workflow_id}.") from None
    if workflow.status != "PUBLISHED":
        raise GitOpsError(
            f"{entry.where}: the workflow {workflow.name!r} is not published "
            f"({workflow.status}), so the tool would never run."
        )
    return as_table(workflow.agent_input_schema)


def _merged(base: Table, over: Table) -> Table:
    """`over` on top of `base`, at every depth: a parameter that is not given keeps its value."""
    return base | {
        key: _merged(as_table(base.get(key)), value) if isinstance(value, dict) else value
        for key, value in over.items()
    }
