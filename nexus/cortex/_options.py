"""Every option, declared once for both packages. `_config` turns them into a command line."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict
from uuid import UUID

from nexus.cortex._callbacks import CanUseTool, HookEvent, HookMatcher, Signal
from nexus.cortex._tools import McpServers, Tool

Prompt: TypeAlias = str | Mapping[str, Any]
StrPath: TypeAlias = str | os.PathLike[str]
PermissionMode: TypeAlias = Literal["default", "plan", "autoAcceptPlans", "bypassPermissions"]
Effort: TypeAlias = Literal["minimal", "low", "medium", "high", "xhigh", "max"]
SettingSource: TypeAlias = Literal["user", "project", "local"]


class SystemPromptPreset(TypedDict):
    """The built-in system prompt, with `append` added to it."""

    type: Literal["preset"]
    append: NotRequired[str]


class LocalPlugin(TypedDict):
    """A directory that holds a plugin."""

    type: Literal["local"]
    path: StrPath


class OutputFormat(TypedDict):
    """The JSON schema that a turn's answer must fit."""

    type: Literal["json_schema"]
    schema: Mapping[str, Any]


class AgentDefinition(TypedDict):
    """A sub-agent to which the agent may delegate work."""

    description: str
    prompt: str
    tools: NotRequired[Sequence[str]]
    model: NotRequired[str]


class CommonOptions(TypedDict, total=False):
    """Every option but `output_type`, which `run` declares itself in order to type its result."""

    cli_path: StrPath | None
    """The CLI. By default `CORTEX_CODE_CLI_PATH`, then `PATH`, then the installer's location."""
    cwd: StrPath | None
    """The directory in which the agent works."""
    additional_directories: Sequence[StrPath] | None
    """More directories that the agent may use."""
    env: Mapping[str, str | None] | None
    """Environment variables to add to `os.environ`. A value of `None` removes the variable."""
    user: str | int | None
    """Run the CLI as this OS user, with that user's groups."""
    connection: str | None
    """A connection in `~/.snowflake/connections.toml`."""
    profile: str | None
    """A profile in `~/.snowflake/cortex/profiles/`."""
    setting_sources: Sequence[SettingSource] | None
    """Which settings files to load; `[]` loads none."""
    plugins: Sequence[StrPath | LocalPlugin] | None
    """Directories of plugins."""
    only_explicit_plugins: bool
    """Load no plugins except those that were asked for explicitly. Needs CLI 1.1.87."""
    only_explicit_skills: bool
    """Load no skills except those that were asked for explicitly. Needs CLI 1.1.87."""
    snowflake_sandbox: bool
    """Use the Snowflake sandbox."""
    extra_args: Mapping[str, str | None] | None
    """More flags: `{"k": "v", "f": None}` is `--k v --f`. Other users can see them in `ps`."""

    model: str | None
    """A model's name, or `"auto"`."""
    effort: Effort | None
    """How hard the model thinks."""
    max_turns: int | None
    """How many steps the agent may take before it ends with `error_max_turns`."""
    system_prompt: str | SystemPromptPreset | None
    """A string replaces the built-in system prompt; a preset adds to it."""
    append_system_prompt: str | None
    """Text to add to the system prompt."""
    agents: Mapping[str, AgentDefinition] | None
    """Sub-agents, by name."""
    max_subagent_depth: int | None
    """How many levels deep sub-agents may start other sub-agents, from 1 to 5."""
    output_format: OutputFormat | None
    """Ask for an answer in JSON, which a result has in `output` and `structured_output`."""
    include_partial_messages: bool
    """Also send `stream_event` messages, as the text is written."""

    resume: str | UUID | None
    """The id of a session to continue."""
    resume_session_at: str | UUID | None
    """With `resume`: the id of the last message to keep."""
    continue_: bool
    """Continue the latest session."""
    fork_session: bool
    """With `resume`: work on a copy, under a new id."""
    session_id: str | UUID | None
    """The id to give a new session."""

    permission_mode: PermissionMode | None
    """How tool calls are approved."""
    allow_dangerously_skip_permissions: bool
    """Permit the mode `bypassPermissions`. On its own, this changes nothing."""
    allowed_tools: Sequence[str] | None
    """Tools that run without asking. They are sent as typed, so use runtime ids such as `bash`."""
    disallowed_tools: Sequence[str] | None
    """Tools that never run: names in any spelling, each with an optional scope. No patterns."""
    can_use_tool: CanUseTool | None
    """A function of `(tool_name, input, context)` that returns `Allow()` or `Deny()`."""
    permission_prompt_tool_name: str | None
    """An MCP tool that decides instead of `can_use_tool`."""
    hooks: Mapping[HookEvent, Sequence[HookMatcher]] | None
    """Functions to call at the agent's events."""
    tools: Sequence[Callable[..., Any] | Tool] | None
    """Python functions that the agent may call without asking, as `mcp__python__<name>`."""
    mcp_servers: McpServers | None
    """By name: `{command, args, env}`, `{type, url, headers}` or a `create_sdk_mcp_server()`."""
    no_mcp: bool
    """Turn MCP servers off."""

    abort_event: Signal | None
    """Setting this event interrupts the turn. If the CLI does not stop it, the session closes."""
    stderr: Callable[[str], object] | None
    """A function that gets every line of the CLI's stderr, in order."""
    max_buffer_size: int | None
    """The longest line of output to accept, in bytes. The default is 64 MiB."""
    control_timeout: float | None
    """How many seconds to wait for the response to a control request. The default is 60."""


class Options(CommonOptions, total=False):
    """The keywords of `run`, `query`, `create_session` and `fork_session`.

    A value of `None` is the same as leaving the option out.
    """

    output_type: Any
    """A type that pydantic can validate. A result then has the validated answer in `output`."""
