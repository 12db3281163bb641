"""The settings in `agent.toml`, which are the keywords of `agents.update`.

A setting that the file does not give is neither compared nor changed, in `[model_config]` too. The
one exception is a custom model, which would go on answering in place of the model that is named.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any, get_type_hints
from uuid import UUID

import attrs

from nexus import NexusClient
from nexus.gitops._changes import Change, Progress, difference
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._toml import Table, check_table, expected_instead
from nexus.models import AgentDetail, ModelConfig
from nexus.params import ModelConfigParam, UpdateAgentBodyParam

_MODEL_KEYS = ("model_name", "model_provider")
_NOT_BLANK = ("first_name", "last_name", "role", *_MODEL_KEYS)
_PROMPT_KEYS = ("prompt", "auto_publish")

_CONFIG_TYPES = get_type_hints(ModelConfigParam)
_KEYWORD_TYPES = get_type_hints(UpdateAgentBodyParam)
_TYPES = {
    **{key: hint for key, hint in _KEYWORD_TYPES.items() if key not in _PROMPT_KEYS},
    # The provider is also stored in the model's settings, which take only the known ones.
    "model_provider": _CONFIG_TYPES["model_provider"],
    "model_config": dict,
    "playground_first_message": str,
}


@attrs.frozen
class SettingsWork:
    """The settings that differ, and the keywords of the one `agents.update` that sets them."""

    changes: list[Change]
    keywords: Table


def check_settings(settings: Table, path: Path) -> None:
    """Raise `GitOpsError` for any setting that the service would refuse. `tools` is let through."""
    for key in _PROMPT_KEYS:
        if key in settings:
            raise GitOpsError(
                f"{path} cannot set {key}: prompt.md is the prompt that is published."
            )
    check_table(settings, _TYPES | {"tools": Any}, path, not_blank=_NOT_BLANK)
    config = settings.get("model_config", {})
    check_table(config, _CONFIG_TYPES, path, prefix="model_config.", not_blank=_MODEL_KEYS)
    for key in _MODEL_KEYS:
        if key in settings and key in config and settings[key] != config[key]:
            raise GitOpsError(f"{path}: {key} and model_config.{key} differ. Remove one of them.")


def read_agent(client: NexusClient, agent_id: str | UUID) -> AgentDetail:
    """The agent with its settings. This is the first request of every command."""
    if not isinstance(client, NexusClient):
        raise TypeError(f"client must be a NexusClient, not {type(client).__name__}")
    with trying_to(f"read agent {agent_id}"):
        try:
            return client.agents.get(agent_id)
        except ValueError as error:
            raise GitOpsError(f"{error}.") from None


def compare_settings(settings: Table, agent: AgentDetail, path: Path) -> SettingsWork:
    """What must change for `agent` to have `settings`, which were read from `path`."""
    config = settings.get("model_config", {})
    if {"model", "model_name"} & {*settings, *config}:
        config = config | {"custom_model_id": config.get("custom_model_id")}
        settings = settings | {"model_config": config}

    changes, keywords = [], {}
    for key, value in settings.items():
        if key == "model_config":
            pairs = {name: (getattr(agent.model_config, name, None), value[name]) for name in value}
            detail = ", ".join(
                f"{name}: {shown}" for name, pair in pairs.items() if (shown := difference(*pair))
            )
        else:
            detail = difference(getattr(agent, key), value)
        if detail:
            changes.append(Change("setting", "update", key, detail))
            keywords[key] = value
    # Both `model_config` and the pair of name and provider replace all the model's settings.
    if "model_config" in keywords or all(key in keywords for key in _MODEL_KEYS):
        keywords["model_config"] = _whole_model_config(settings, agent, path)
    return SettingsWork(changes, keywords)


def write_settings(
    client: NexusClient, agent_id: str, work: SettingsWork, report: Progress
) -> None:
    """Change the settings that differ, in one request."""
    if names := ", ".join(change.name for change in work.changes):
        with trying_to(f"set {names} from agent.toml"):
            client.agents.update(agent_id, **work.keywords)
        report(f"Set {names}")


def pull_settings(agent: AgentDetail) -> tuple[Table, list[str]]:
    """An agent's settings as `agent.toml` holds them, and a note on each that is left out."""
    notes = []

    def read(source: object, types: Table) -> Table:
        table = {}
        for key, hint in types.items():
            value = getattr(source, key)
            if value is None or not str(value).strip() or (key, value) == ("model", "DEFAULT"):
                continue
            if expected_instead(value, hint):
                notes.append(f"setting {key}: this release does not know the value {value!r}.")
            else:
                table[key] = value
        return table

    # The name and the provider at the top mirror those in `model_config`, if there is one.
    left = {"model_config", *(_MODEL_KEYS if agent.model_config else ())}
    settings = read(agent, {key: hint for key, hint in _TYPES.items() if key not in left})
    if agent.model_config:
        settings["model_config"] = read(agent.model_config, _CONFIG_TYPES)
    return settings, notes


def _whole_model_config(settings: Table, agent: AgentDetail, path: Path) -> ModelConfig:
    """The live model settings, with any that this release does not know, under the file's."""
    given = {key: settings[key] for key in _MODEL_KEYS if key in settings}
    given |= settings.get("model_config", {})
    live = agent.model_config.to_dict() if agent.model_config else {}
    if "custom_model_id" in given:  # a custom model is detached by leaving the key out
        live.pop("customModelId", None)
        given["custom_model_id"] = given["custom_model_id"] or None
    config = ModelConfig.from_dict(live)
    for key, value in given.items():
        setattr(config, key, value)
    if missing := [key for key in _MODEL_KEYS if not getattr(config, key)]:
        raise GitOpsError(
            f"{path}: [model_config] needs {' and '.join(missing)}, as the agent has no model yet."
        )
    return config
