"""The checked options of one CLI. A bad option is refused here, before any process starts."""

from __future__ import annotations

import difflib
import os
from collections.abc import Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._config.arguments import command_line
from nexus.cortex._config.bypass import BypassPolicy
from nexus.cortex._config.environment import environment
from nexus.cortex._config.handshake import initialize_request
from nexus.cortex._config.hooks import HookRegistry
from nexus.cortex._config.output import OutputReader
from nexus.cortex._config.servers import McpRegistry
from nexus.cortex._config.tool_names import KnownTools
from nexus.cortex._function_tools import FUNCTION_PREFIX
from nexus.cortex._options import Options
from nexus.cortex._secrets import SecretMasker


class CliConfig:
    """Checked options. `allow_async` says whether callbacks and prompts may be async.

    Attributes:
        features: The features in use that only some versions of the CLI support.
    """

    def __init__(self, options: Mapping[str, Any], *, allow_async: bool) -> None:
        _refuse_unknown(options)
        given = {name: value for name, value in options.items() if value is not None}
        # Some of these lists are read twice, and the user may have passed an iterator.
        for name in given.keys() & {"allowed_tools", "disallowed_tools", "setting_sources"}:
            given[name] = check.items(name, given[name])
        self.allow_async = allow_async
        self.masker = SecretMasker()

        safety = "allow_dangerously_skip_permissions"
        self.bypass = BypassPolicy(check.boolean(safety, given.get(safety, False)))
        self.max_buffer_size: int = check.positive(
            "max_buffer_size", given.get("max_buffer_size", 64 << 20)
        )
        self.control_timeout: float = check.positive(
            "control_timeout", given.get("control_timeout", 60), whole=False
        )

        for name in given.keys() & {"can_use_tool", "stderr"}:
            check.callback(name, given[name], allow_async=allow_async)
        self.can_use_tool = given.get("can_use_tool")
        self.on_stderr = given.get("stderr")
        self.abort_event = given.get("abort_event")
        if "abort_event" in given and not hasattr(self.abort_event, "is_set"):
            raise check.wrong_type("abort_event", "an Event", self.abort_event)

        expects_json = "output_type" in given or "output_format" in given
        self.output = OutputReader(given, self.masker) if expects_json else None

        self.servers = McpRegistry(given.get("tools", ()), self.masker, allow_async=allow_async)
        self.external_servers = self.servers.add(given.get("mcp_servers", {}))
        in_process = self.servers.references()
        for key in in_process:
            self.external_servers.pop(key, None)

        tools = KnownTools(self.servers.functions)
        self.hooks = HookRegistry(given.get("hooks", {}), tools, allow_async=allow_async)
        denied = given["disallowed_tools"] = tools.deny_rules(given.get("disallowed_tools", ()))
        functions = [FUNCTION_PREFIX + name for name in self.servers.functions]
        approved = [name for name in functions if name not in denied]
        given["allowed_tools"] = [*given.get("allowed_tools", ()), *approved]

        if "cwd" in given:
            given["cwd"] = os.path.abspath(check.path("cwd", given["cwd"]))
        self.cwd: str | None = given.get("cwd")
        self.user = given.get("user")
        self.env = environment(given, self.masker)
        self.cli_path = _cli_path(given, self.env)
        self.initialize = initialize_request(given, self.hooks, self.servers, self.bypass)
        schema = self.output and self.output.schema
        self.arguments = command_line(given, in_process, schema, self.bypass)

        in_use = {
            "can_use_tool": self.can_use_tool is not None,
            "disallowed_tools": denied,
            "hooks": self.hooks.by_id,
            "in-process tools": in_process,
            "only_explicit_plugins": given.get("only_explicit_plugins"),
            "only_explicit_skills": given.get("only_explicit_skills"),
        }
        self.features = [feature for feature, value in in_use.items() if value]


def fork_options(
    session_id: object, up_to_message_id: object, options: Mapping[str, Any]
) -> dict[str, Any]:
    """The options that make the CLI copy a session."""
    resume = check.flag_value("session_id", session_id)
    at = up_to_message_id or options.get("resume_session_at")
    return {**options, "resume": resume, "fork_session": True, "resume_session_at": at}


def _refuse_unknown(options: Mapping[str, Any]) -> None:
    known = Options.__optional_keys__
    for name in options:
        if name not in known:
            near = difflib.get_close_matches(name, known, n=1)
            hint = f" Did you mean {near[0]!r}?" if near else " See cortex.Options."
            raise TypeError(f"Unknown option {name!r}.{hint}")


def _cli_path(given: dict[str, Any], env: Mapping[str, str]) -> str | None:
    """The CLI as the user named it: an absolute path, or a bare name to look for."""
    named = given.get("cli_path", env.get("CORTEX_CODE_CLI_PATH", "").strip() or None)
    if named is None:
        return None
    path = check.path("cli_path", named)
    # A `Path` is never a bare name, because `Path("./x")` drops its leading dot.
    is_bare = isinstance(named, str) and not os.path.dirname(path)
    return path if is_bare else os.path.abspath(path)
