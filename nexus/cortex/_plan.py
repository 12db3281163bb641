"""Turns options into a command line and a handshake, and refuses bad ones before any process.

Prompts and the settings of external MCP servers never go on the command line, which every user of
the machine can read.
"""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._callbacks import Hook, HookEvent, HookMatcher
from nexus.cortex._errors import CortexError
from nexus.cortex._framing import to_json
from nexus.cortex._mcp import Servers, definitions
from nexus.cortex._options import Effort, Options, PermissionMode, SettingSource

_VALUES = ("model", "connection", "profile", "resume", "resume_session_at", "session_id")
_SWITCHES = ("continue_", "fork_session", "no_mcp", "include_partial_messages", "snowflake_sandbox")
_MODE_FLAGS = {
    "plan": "--plan",
    "autoAcceptPlans": "--auto-accept-plans",
    "bypassPermissions": "--dangerously-allow-all-tool-calls",
}


class Plan:
    """Checked options. `awaits` says whether callbacks and prompts may be async."""

    def __init__(self, options: Mapping[str, Any], *, awaits: bool) -> None:
        _refuse_unknown(options)
        given = {name: value for name, value in options.items() if value is not None}
        self.awaits = awaits

        safety = "allow_dangerously_skip_permissions"
        self.may_bypass = check.switch(safety, given.get(safety, False))
        self.structured = "output_format" in given
        self.max_buffer_size: int = check.positive(
            "max_buffer_size", given.get("max_buffer_size", 64 << 20)
        )
        self.control_timeout: float = check.positive(
            "control_timeout", given.get("control_timeout", 60), whole=False
        )

        self.can_use_tool = given.get("can_use_tool")
        self.on_stderr = given.get("stderr")
        self.abort_event = given.get("abort_event")
        if "can_use_tool" in given:
            check.callback("can_use_tool", self.can_use_tool, awaits=awaits)
        if "stderr" in given:
            check.callback("stderr", self.on_stderr, awaits=awaits)
        if "abort_event" in given and not hasattr(self.abort_event, "is_set"):
            raise check.wrong("abort_event", "an Event", self.abort_event)

        self.hooks: dict[str, tuple[str, Hook]] = {}  # callback id -> (event, function)
        self.servers = Servers(awaits=awaits)
        servers = self.servers.add(given.get("mcp_servers", {}))
        self._own_servers = {key: servers.pop(key) for key in self.servers.in_process}
        self.external_servers = servers
        self.initialize = dict(self._handshake(given))
        to_json(self.initialize, "agents, hooks or a tool's schema")
        to_json(servers, "mcp_servers")

        self.user = given.get("user")
        self.env = _environment(given)
        self.cwd = os.path.abspath(check.path("cwd", given["cwd"])) if "cwd" in given else None
        self.cli_path = _cli_path(given, self.env)
        self.arguments = [*self._flags(given), *self._permission_flags(given)]
        for key, value in check.mapping("extra_args", given.get("extra_args", {})).items():
            self.arguments += self._extra_flag(key, value)

    def permission_mode(self, mode: object) -> Any:
        """`mode`, if it is one and may be used."""
        if check.choice("permission_mode", mode, PermissionMode) == "bypassPermissions":
            check.permit_bypass('The mode "bypassPermissions"', self.may_bypass)
        return mode

    def guard(self, route: str, value: object) -> None:
        """Refuse JSON for the CLI that would bypass permissions without the safety flag."""
        if check.sets_bypass(value):
            check.permit_bypass(route, self.may_bypass)

    def _flags(self, given: dict[str, Any]) -> Iterator[str]:
        yield from ("--output-format", "stream-json", "--input-format", "stream-json")
        if self.cwd:
            yield from ("--workdir", self.cwd)
        for name in _VALUES:
            if name in given:
                yield from (_flag(name), check.flag_value(name, given[name]))
        for name in _SWITCHES:
            if check.switch(name, given.get(name, False)):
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
        if "settingSources" in self.initialize:
            yield from ("--setting-sources", ",".join(self.initialize["settingSources"]))
        if self._own_servers:
            yield from ("--mcp-config", to_json({"mcpServers": self._own_servers}, "mcp_servers"))
        match given.get("output_format"):
            case None:
                pass
            case {"type": "json_schema", "schema": Mapping() as schema}:
                yield from ("--json-schema", to_json(schema, "output_format"))
            case _:
                raise CortexError('output_format must be {"type": "json_schema", "schema": {...}}.')

    def _permission_flags(self, given: dict[str, Any]) -> Iterator[str]:
        if flag := _MODE_FLAGS.get(self.permission_mode(given.get("permission_mode", "default"))):
            yield flag
        for name in ("allowed_tools", "disallowed_tools"):
            for item in check.items(name, given.get(name, ())):
                yield from (_flag(name), check.flag_value(f"Each of {name}", item))
        name = "permission_prompt_tool_name"
        if "can_use_tool" in given and name in given:
            raise CortexError(f"Give can_use_tool or {name}, not both.")
        if "can_use_tool" in given or name in given:
            yield from (
                "--permission-prompt-tool",
                check.flag_value(name, given.get(name, "stdio")),
            )

    def _extra_flag(self, key: object, value: object) -> list[str]:
        name = check.text("A key of extra_args", key).removeprefix("--")
        # Parsers take other spellings of a flag, and prefixes of it, so this errs on the wide side.
        if re.search(
            "^danger|^bypass|dangerously|bypasspermissions", check.letters(f"{name} {value}")
        ):
            check.permit_bypass("extra_args", self.may_bypass)
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise CortexError('A key of extra_args is one flag\'s name, as in {"name": "value"}.')
        if check.letters(name) in ("inputformat", "outputformat"):
            raise CortexError(f"extra_args must not set {name}: the SDK needs stream-json.")
        if check.letters(name) == "permissionprompttool" and self.can_use_tool is not None:
            raise CortexError(f"Give can_use_tool or extra_args[{key!r}], not both.")
        if value is None:
            return [f"--{name}"]
        return [f"--{name}", check.flag_value(f"extra_args[{key!r}]", value)]

    def _handshake(self, given: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        hooks = check.mapping("hooks", given.get("hooks", {}))
        yield "hooks", {event: self._register(event, hooks[event]) for event in hooks} or None
        if "can_use_tool" in given:
            yield "sdkManagedPermissions", True
        yield from _system_prompts(given)
        if "setting_sources" in given:
            sources = check.items("setting_sources", given["setting_sources"])
            label = "Each of setting_sources"
            yield "settingSources", [check.choice(label, each, SettingSource) for each in sources]
        if "agents" in given:
            agents = check.mapping("agents", given["agents"])
            for name, agent in agents.items():
                for key in ("description", "prompt"):
                    label = f"agents[{name!r}]"
                    check.text(f"{label}[{key!r}]", check.mapping(label, agent).get(key))
                check.items(f"agents[{name!r}]['tools']", agent.get("tools") or ())
            self.guard("agents", agents)
            yield "agents", agents
        if own := self.servers.in_process:
            yield "mcpServers", self._own_servers
            yield "sdkMcpServers", list(own)
            yield "sdkMcpToolDefinitions", {key: definitions(own[key]) for key in own}

    def _register(self, event: str, matchers: object) -> list[dict[str, Any]]:
        # A misspelt event would be a guard that never runs.
        check.choice("A key of hooks", event, HookEvent)
        label, entries = f"hooks[{event!r}]", []
        for matcher in check.items(label, matchers):
            if not isinstance(matcher, HookMatcher):
                raise check.wrong(f"Each of {label}", "a HookMatcher", matcher)
            if matcher.matcher is not None:
                check.text("HookMatcher.matcher", matcher.matcher)
            ids = []
            for hook in check.items("HookMatcher.hooks", matcher.hooks):
                ids.append(f"hook_{len(self.hooks)}")
                self.hooks[ids[-1]] = event, check.callback("A hook", hook, awaits=self.awaits)
            entry: dict[str, Any] = {"matcher": matcher.matcher, "hookCallbackIds": ids}
            if matcher.timeout is not None:
                entry["timeout"] = check.positive("A hook's timeout", matcher.timeout, whole=False)
            entries.append(entry)
        return entries


def _flag(option: str) -> str:
    return "--" + option.rstrip("_").replace("_", "-")


def _refuse_unknown(options: Mapping[str, Any]) -> None:
    for name in options:
        if name not in Options.__annotations__:
            near = difflib.get_close_matches(name, Options.__annotations__, n=1)
            hint = f" Did you mean {near[0]!r}?" if near else " See cortex.Options."
            raise TypeError(f"Unknown option {name!r}.{hint}")


def _system_prompts(given: dict[str, Any]) -> Iterator[tuple[str, str]]:
    additions = [given.get("append_system_prompt")]
    match given.get("system_prompt"):
        case None:
            pass
        case str(whole):
            yield "systemPrompt", whole
        case {"type": "preset"} as preset:
            additions.insert(0, preset.get("append"))
        case _:
            raise CortexError(
                'system_prompt must be a string or {"type": "preset", "append": ...}.'
            )
    if texts := [check.text("append_system_prompt", each) for each in additions if each]:
        yield "appendSystemPrompt", "\n".join(texts)


def _environment(given: dict[str, Any]) -> dict[str, str]:
    env = {**os.environ, **check.mapping("env", given.get("env", {}))}
    if given.get("snowflake_sandbox"):
        env["ENABLE_COCO_CNG_SANDBOX"] = "1"
    return {
        check.text("A key of env", name): check.text(f"env[{name!r}]", value)
        for name, value in env.items()
        if value is not None
    }


def _cli_path(given: dict[str, Any], env: Mapping[str, str]) -> str | None:
    """The CLI as the user named it: an absolute path, or a bare name to look for."""
    named = given.get("cli_path", env.get("CORTEX_CODE_CLI_PATH", "").strip() or None)
    if named is None:
        return None
    path = check.path("cli_path", named)
    is_bare = isinstance(named, str) and not os.path.dirname(path)  # `Path("./x")` drops its dot
    return path if is_bare else os.path.abspath(path)


def fork_options(
    session_id: object, up_to_message_id: object, options: Mapping[str, Any]
) -> dict[str, Any]:
    """The options that make the CLI copy a session."""
    resume = check.flag_value("session_id", session_id)
    at = up_to_message_id or options.get("resume_session_at")
    return {**options, "resume": resume, "fork_session": True, "resume_session_at": at}
