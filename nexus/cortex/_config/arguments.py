"""Builds the CLI's command line.

Every user of the machine can read a command line, so prompts and the settings of external MCP
servers never go on it. No value may start with "-", because the CLI would read it as a flag.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._config.bypass import BypassPolicy, letters
from nexus.cortex._errors import CortexError
from nexus.cortex._options import Effort

_VALUES = ("model", "connection", "profile", "resume", "resume_session_at", "session_id")
_SWITCHES = (
    "continue_",
    "fork_session",
    "no_mcp",
    "include_partial_messages",
    "snowflake_sandbox",
    "only_explicit_plugins",
    "only_explicit_skills",
)
_MODE_FLAGS = {
    "plan": "--plan",
    "autoAcceptPlans": "--auto-accept-plans",
    "bypassPermissions": "--dangerously-allow-all-tool-calls",
}


def command_line(
    given: dict[str, Any], in_process_servers: dict[str, Any], schema: object, bypass: BypassPolicy
) -> list[str]:
    """The arguments for the options in `given`, without the name of the program."""
    arguments = [*_general_flags(given), *_permission_flags(given, bypass)]
    if schema is not None:
        arguments += ["--json-schema", check.to_json("The output's schema", schema)]
    if in_process_servers:
        config = check.to_json("mcp_servers", {"mcpServers": in_process_servers})
        arguments += ["--mcp-config", config]
    for key, value in check.mapping("extra_args", given.get("extra_args", {})).items():
        arguments += _extra_flag(key, value, given, bypass)
    return arguments


def _flag(option: str) -> str:
    return "--" + option.rstrip("_").replace("_", "-")


def _general_flags(given: dict[str, Any]) -> Iterator[str]:
    yield from ("--output-format", "stream-json", "--input-format", "stream-json")
    if "cwd" in given:
        yield from ("--workdir", given["cwd"])
    for name in _VALUES:
        if name in given:
            yield from (_flag(name), check.flag_value(name, given[name]))
    for name in _SWITCHES:
        if check.boolean(name, given.get(name, False)):
            yield _flag(name)
    if "max_turns" in given:
        yield from ("--max-turns", str(check.positive("max_turns", given["max_turns"])))
    if "effort" in given:
        yield from ("--effort", check.choice("effort", given["effort"], Effort))
    for name, flag in (("additional_directories", "--add-dir"), ("plugins", "--plugin-dir")):
        for item in check.items(name, given.get(name, ())):
            if name == "plugins" and isinstance(item, Mapping) and item.get("type") == "local":
                item = item.get("path")
            label = f"Each of {name}"
            yield from (flag, check.flag_value(label, check.path(label, item)))
    if "setting_sources" in given:
        yield from ("--setting-sources", ",".join(given["setting_sources"]))


def _permission_flags(given: dict[str, Any], bypass: BypassPolicy) -> Iterator[str]:
    if flag := _MODE_FLAGS.get(bypass.check_mode(given.get("permission_mode", "default"))):
        yield flag
    # Allowed tools stay as typed: another spelling could approve more than the user meant.
    for item in given["allowed_tools"]:
        yield from ("--allowed-tools", check.flag_value("Each of allowed_tools", item))
    for item in given["disallowed_tools"]:
        yield from ("--disallowed-tools", item)
    name = "permission_prompt_tool_name"
    if "can_use_tool" in given and name in given:
        raise CortexError(f"Give can_use_tool or {name}, not both.")
    if "can_use_tool" in given or name in given:
        yield from ("--permission-prompt-tool", check.flag_value(name, given.get(name, "stdio")))


def _extra_flag(
    key: object, value: object, given: dict[str, Any], bypass: BypassPolicy
) -> list[str]:
    name = check.text("A key of extra_args", key).removeprefix("--")
    bypass.check_flag(name, value)
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise CortexError('A key of extra_args is one flag\'s name, as in {"name": "value"}.')
    if letters(name) in ("inputformat", "outputformat"):
        raise CortexError(f"extra_args must not set {name}: the SDK needs stream-json.")
    if letters(name) == "permissionprompttool" and "can_use_tool" in given:
        raise CortexError(f"Give can_use_tool or extra_args[{key!r}], not both.")
    if value is None:
        return [f"--{name}"]
    return [f"--{name}", check.flag_value(f"extra_args[{key!r}]", value)]
