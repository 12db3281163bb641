"""Checks `agent.toml` against the keywords of `agents.update`, and compares it with an agent.

A setting that the file does not give is neither compared nor changed, in `[model_config]` too.
"""

from __future__ import annotations

import difflib
import math
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import attrs

from nexus.gitops._changes import Change
from nexus.gitops._errors import GitOpsError
from nexus.models import AgentDetail, ModelConfig
from nexus.params import ModelConfigParam, UpdateAgentBodyParam

_MODEL_KEYS = ("model_name", "model_provider")
_NOT_BLANK = ("first_name", "last_name", "role", *_MODEL_KEYS)
_PROMPT_KEYS = ("prompt", "auto_publish")
_LONGEST_SHOWN = 200


@attrs.frozen
class SettingsWork:
    """The settings that differ, and the keywords of the one `agents.update` that sets them."""

    changes: list[Change]
    keywords: dict[str, Any]


def parse_settings(text: str, path: Path) -> dict[str, Any]:
    """The settings in `text`. Raises `GitOpsError` for any that the service would refuse."""
    try:
        settings = tomllib.loads(text)
    except ValueError as error:
        raise GitOpsError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise GitOpsError(f"{path} is nested too deeply.") from None
    for key in _PROMPT_KEYS:
        if key in settings:
            raise GitOpsError(
                f"{path} cannot set {key}: prompt.md is the prompt that is published."
            )

    config_types = get_type_hints(ModelConfigParam)
    # The provider is also stored in the model's settings, which take only the known ones.
    types = get_type_hints(UpdateAgentBodyParam) | {key: config_types[key] for key in _MODEL_KEYS}
    types = {key: hint for key, hint in types.items() if key not in _PROMPT_KEYS}
    _check_table(settings, types | {"model_config": dict}, path, prefix="")
    config = settings.get("model_config", {})
    _check_table(config, config_types, path, prefix="model_config.")
    for key in _MODEL_KEYS:
        if key in settings and key in config and settings[key] != config[key]:
            raise GitOpsError(f"{path}: {key} and model_config.{key} differ. Remove one of them.")
    return settings


def compare_settings(settings: dict[str, Any], agent: AgentDetail, path: Path) -> SettingsWork:
    """What must change for `agent` to have `settings`, which were read from `path`."""
    changes, keywords = [], {}
    for key, value in settings.items():
        if key == "model_config":
            pairs = {name: (getattr(agent.model_config, name, None), value[name]) for name in value}
            detail = ", ".join(
                f"{name}: {shown}" for name, pair in pairs.items() if (shown := _difference(*pair))
            )
        else:
            detail = _difference(getattr(agent, key), value)
        if detail:
            changes.append(Change("setting", "update", key, detail))
            keywords[key] = value
    # Both `model_config` and the pair of name and provider replace all the model's settings.
    if "model_config" in keywords or all(key in keywords for key in _MODEL_KEYS):
        keywords["model_config"] = _whole_model_config(settings, agent, path)
    return SettingsWork(changes, keywords)


def _whole_model_config(settings: dict[str, Any], agent: AgentDetail, path: Path) -> ModelConfig:
    """The live model settings, with any that this release does not know, under the file's."""
    given = {key: settings[key] for key in _MODEL_KEYS if key in settings}
    given |= settings.get("model_config", {})
    live = agent.model_config.to_dict() if agent.model_config else {}
    config = ModelConfig.from_dict(live)
    for key, value in given.items():
        setattr(config, key, value)
    if missing := [key for key in _MODEL_KEYS if not getattr(config, key)]:
        raise GitOpsError(
            f"{path}: [model_config] needs {' and '.join(missing)}, as the agent has no model yet."
        )
    return config


def _check_table(table: dict[str, Any], types: dict[str, Any], path: Path, prefix: str) -> None:
    for key, value in table.items():
        if key not in types:
            close = difflib.get_close_matches(key.lower(), types, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(types)}."
            raise GitOpsError(f"{path} has the unknown key {prefix}{key}. {advice}")
        if expected := _expected_instead(value, types[key]):
            raise GitOpsError(f"{path}: {prefix}{key} must be {expected}, not {_show(value)}.")
        if key in _NOT_BLANK and not value.strip():
            raise GitOpsError(f"{path}: {prefix}{key} must not be empty.")


def _expected_instead(value: Any, hint: Any) -> str | None:
    """What a value of type `hint` looks like, or `None` if `value` is one."""
    if get_origin(hint) is Literal:
        choices = get_args(hint)
        return None if value in choices else f"one of {', '.join(map(repr, choices))}"
    if hint is float:
        is_number = type(value) in (int, float) and -math.inf < value < math.inf
        return None if is_number else "a number"
    if hint is dict:
        return None if isinstance(value, dict) else "a table"
    return None if isinstance(value, str) else "a string in quotes"


def _difference(live: object, wanted: object) -> str:
    """Both values as text, or an empty string if they are the same."""
    if isinstance(wanted, str):
        # If the service trims a text or stores an empty one as null, each run would set it again.
        is_same = str(live or "").strip() == wanted.strip()
    else:
        is_same = live == wanted
    return "" if is_same else f"{'not set' if live is None else _show(live)} -> {_show(wanted)}"


def _show(value: object) -> str:
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."
