"""Turns an agent's tools into entries of `[[tools]]`, which name what they run."""

from __future__ import annotations

from nexus import NexusClient
from nexus.errors import NexusNotFoundError
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._kinds.tools.compare import compare_tools
from nexus.gitops._kinds.tools.entries import PLAIN_KEYS, SCHEMA, TARGETS, flat, id_key, parse_tool
from nexus.gitops._toml import Table, as_table, dumps, without_nulls
from nexus.models import AgentToolConfig

_DEFAULTS = {"is_active": True, "fire_and_forget": False}


def pull_tools(client: NexusClient, tools: list[AgentToolConfig]) -> tuple[list[str], list[str]]:
    """The TOML of each entry, and a note on each tool or parameter that is left out."""
    texts, notes = [], []
    for tool in tools:
        where = f"tool {tool.label!r}"
        try:
            table, fixed = _entry(client, tool, where)
            # What `plan` would refuse, such as a draft or a doubled label, is left out.
            compare_tools(client, [parse_tool(table, where)], tools)
            texts.append(dumps(table, "[[tools]]"))
        except GitOpsError as error:
            notes.append(str(error))
        except ValueError as error:
            notes.append(f"{where}: {error}.")
        else:
            notes += [f"parameter {name!r} of {where}: its value may be secret." for name in fixed]
    return texts, notes


def _entry(client: NexusClient, tool: AgentToolConfig, where: str) -> tuple[Table, list[str]]:
    """A tool's table, and the names of the parameters that it lacks because they have a value."""
    target, config = tool.type.lower(), without_nulls(as_table(tool.config))
    if target not in TARGETS:
        raise GitOpsError(f"{where}: its type is {tool.type}.")
    name, default_schema = _read_target(client, target, config.get(id_key(tool.type)), where)

    table: Table = {"label": tool.label, target: name}
    for key in PLAIN_KEYS:
        if (value := getattr(tool, key)) not in (None, "", _DEFAULTS.get(key)):
            table[key] = value
    if flat(tool.agent_input_schema) != flat(default_schema):
        table[SCHEMA] = without_nulls(as_table(tool.agent_input_schema))

    parameters = as_table(config.get("parameters"))
    fixed = [key for key, one in parameters.items() if as_table(one).get("handler") != "prompt"]
    kept = {
        "instructions": config.get("instructions"),
        "parameters": {key: one for key, one in parameters.items() if key not in fixed},
    }
    if kept := {key: value for key, value in kept.items() if value}:
        table["config"] = kept
    return table, fixed


def _read_target(
    client: NexusClient, target: str, target_id: str | None, where: str
) -> tuple[str, object]:
    """The name of what a tool runs, and the schema that a new tool for it would get."""
    try:
        with trying_to(f"read the {target} of the {where}"):
            if target_id and target == "workflow":
                workflow = client.workflows.get(target_id)
                return workflow.name, workflow.agent_input_schema
            if target_id and target == "task":
                return client.skills.get_task(target_id).name, {}
            if target_id:
                return client.skills.get_collection(target_id).name, {}
    except NexusNotFoundError:
        pass
    raise GitOpsError(f"{where}: its {target} does not exist.")
