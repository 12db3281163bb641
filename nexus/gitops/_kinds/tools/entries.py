"""An entry of `[[tools]]`, and the checks that need no request."""

from __future__ import annotations

import json
import unicodedata
from pathlib import Path
from typing import Any, get_type_hints

import attrs

from nexus.gitops._errors import GitOpsError
from nexus.gitops._toml import Table, as_table, check_table, entries, without_nulls
from nexus.params import CreateAgentToolBodyParam

TARGETS = ("workflow", "task", "collection")
"""The keys that name what a tool runs. In upper case, each is the type of its tool."""

PLAIN_KEYS = ("description", "icon_url", "icon_type", "is_active", "fire_and_forget")
SCHEMA = "agent_input_schema"

_ID_KEYS = ("toolId", "workflowId", "collectionId")
_TYPES = {
    **get_type_hints(CreateAgentToolBodyParam),
    **dict.fromkeys([SCHEMA, "config"], dict),
    **dict.fromkeys(TARGETS, str),
}
_CONFIG_TYPES = {
    **dict.fromkeys([*_ID_KEYS, "action", "toolCredentialId", "instructions"], str),
    "parameters": Any,
}


@attrs.frozen
class ToolEntry:
    """One table of `[[tools]]`, and the words that locate it in a message."""

    table: Table
    where: str

    @property
    def label(self) -> str:
        """The label, which identifies the tool."""
        return str(self.table["label"]).strip()

    @property
    def target(self) -> str | None:
        """Which of `TARGETS` the entry has."""
        return next((key for key in TARGETS if key in self.table), None)


def parse_tools(array: object, path: Path) -> list[ToolEntry]:
    """The entries of `[[tools]]`. Raises `GitOpsError` for one that is wrong for any agent."""
    by_label: dict[str, ToolEntry] = {}
    for table, where in entries(array, "tools", "label", path):
        entry = parse_tool(table, where)
        if by_label.setdefault(as_read(entry.label), entry) is not entry:
            raise GitOpsError(f"{where}: an earlier entry has the same label.")
    return list(by_label.values())


def parse_tool(table: Table, where: str) -> ToolEntry:
    """One entry, once it is checked."""
    check_table(table, _TYPES, where, not_blank=("label", *TARGETS))
    config, schema = table.get("config", {}), table.get(SCHEMA, {})
    check_table(config, _CONFIG_TYPES, where, prefix="config.", not_blank=_ID_KEYS)
    if "label" not in table:
        raise GitOpsError(f"{where} needs a label.")

    entry = ToolEntry(table, where)
    targets = [key for key in TARGETS if key in table]
    targets += [f"config.{key}" for key in _ID_KEYS if key in config]
    if len(targets) > 1:
        raise GitOpsError(f"{where} has both {targets[0]} and {targets[1]}. Keep one of them.")
    if entry.target and table.get("type", entry.target).lower() != entry.target:
        raise GitOpsError(f"{where} names a {entry.target}, but its type is {table['type']}.")

    try:
        json.dumps([config, schema], allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise GitOpsError(f"{where}: config and {SCHEMA} must be JSON: {error}.") from None
    if schema.keys() == {"properties"} and "type" not in as_table(schema["properties"]):
        raise GitOpsError(
            f'{where}: {SCHEMA} needs type = "object" beside its properties. Without it, the '
            "agent stops replying."
        )
    return entry


def as_read(label: str) -> str:
    """A label without the differences that nobody can see, such as a no-break space."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def id_key(tool_type: str | None) -> str:
    """The key of `config` that holds the id of what a tool of this type runs."""
    return {"WORKFLOW": "workflowId", "COLLECTION": "collectionId"}.get(tool_type or "", "toolId")


def flat(schema: object) -> Table:
    """A schema's arguments by name. The service also takes a JSON Schema, and flattens it."""
    table: Table = without_nulls(as_table(schema))
    has_keywords = isinstance(table.get("required"), list) or "additionalProperties" in table
    is_wrapped = table.get("type") == "object" or ("properties" in table and has_keywords)
    return as_table(table.get("properties")) if is_wrapped else table
