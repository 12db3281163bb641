"""Builds the CLI's environment variables."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._secrets import SecretMasker

_SECRET_NAME = re.compile("(?i)PASSW|PASSPHRASE|TOKEN|SECRET|KEY|CREDENTIAL|_(PAT|PWD|PASS)$")
_URL_PASSWORD = re.compile(r"://[^\s:/]*:([^\s/]+)@")
_FEATURES = "CORTEX_CODE_EXPERIMENTAL_FEATURES"
_DEEPEST_SUBAGENT = 5


def environment(given: dict[str, Any], masker: SecretMasker) -> dict[str, str]:
    """`os.environ` with the changes that the options ask for. Secrets are added to `masker`."""
    env = dict(os.environ)
    for name, value in check.mapping("env", given.get("env", {})).items():
        check.text("A key of env", name)
        if value is None:
            env.pop(name, None)
        else:
            env[name] = check.text(f"env[{name!r}]", value)
    for name, value in (*os.environ.items(), *env.items()):
        masker.add(value if _SECRET_NAME.search(name) else _URL_PASSWORD.findall(value))
    if "cwd" in given:
        env["PWD"] = given["cwd"]  # The inherited value names the caller's directory.
    if given.get("snowflake_sandbox"):
        env["ENABLE_COCO_CNG_SANDBOX"] = "1"
    if "max_subagent_depth" in given:
        env[_FEATURES] = _with_subagent_depth(env.get(_FEATURES, ""), given["max_subagent_depth"])
    return env


def _with_subagent_depth(current: str, depth: Any) -> str:
    if check.positive("max_subagent_depth", depth) > _DEEPEST_SUBAGENT:
        raise CortexError(f"max_subagent_depth must be from 1 to {_DEEPEST_SUBAGENT}, not {depth}.")
    try:
        features = json.loads(current.strip() or "{}")
    except (ValueError, RecursionError):
        features = None
    if not isinstance(features, dict):
        raise CortexError(f"max_subagent_depth needs {_FEATURES} to be unset or a JSON object.")
    return check.to_json(_FEATURES, features | {"maxSubagentDepth": depth})
