"""Every option, declared once for both packages. `_plan` says what each one does."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict
from uuid import UUID

from nexus.cortex._callbacks import CanUseTool, HookEvent, HookMatcher, Signal
from nexus.cortex._mcp import McpServers

StrPath: TypeAlias = str | os.PathLike[str]
PermissionMode: TypeAlias = Literal["default", "plan", "autoAcceptPlans", "bypassPermissions"]
Effort: TypeAlias = Literal["minimal", "low", "medium", "high", "max"]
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
    """A sub-agent to which the agent may hand work."""

    description: str
    prompt: str
    tools: NotRequired[Sequence[str]]
    model: NotRequired[str]


class Options(TypedDict, total=False):
    """The keywords of `query`, `create_session` and `fork_session`. `None` means left out."""

    cli_path: StrPath | None
    """The CLI. Else `CORTEX_CODE_CLI_PATH`, `cortex` on `PATH`, or `~/.local/bin/cortex`."""
    cwd: StrPath | None
    """The directory in which the agent works."""
    additional_directories: Sequence[StrPath] | None
    """More directories that it may use."""
    env: Mapping[str, str | None] | None
    """Variables laid over `os.environ`; `None` removes one."""
    user: str | int | None
    """The OS user, with that user's groups, as whom the CLI runs."""
    connection: str | None
    """A connection in `~/.snowflake/connections.toml`."""
    profile: str | None
    """A profile in `~/.snowflake/cortex/profiles/`."""
    setting_sources: Sequence[SettingSource] | None
    """Which settings files to load; `[]` loads none."""
    plugins: Sequence[StrPath | LocalPlugin] | None
    """Directories of plugins."""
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
    output_format: OutputFormat | None
    """Asks for an answer in JSON, found in a result's `structured_output`."""
    include_partial_messages: bool
    """Also send `stream_event` messages, as the text is written."""

    resume: str | UUID | None
    """The id of a session to go on with."""
    resume_session_at: str | UUID | None
    """With `resume`: the id of the last message to keep."""
    continue_: bool
    """Go on with the latest session."""
    fork_session: bool
    """With `resume`: work on a copy, under a new id."""
    session_id: str | UUID | None
    """The id to give a new session."""

    permission_mode: PermissionMode | None
    """How tool calls are approved."""
    allow_dangerously_skip_permissions: bool
    """Permits `bypassPermissions`; alone it changes nothing."""
    allowed_tools: Sequence[str] | None
    """Tools that run without asking."""
    disallowed_tools: Sequence[str] | None
    """Tools that never run."""
    can_use_tool: CanUseTool | None
    """Decides on a tool call: `(tool_name, input, context)` to `Allow()` or `Deny()`."""
    permission_prompt_tool_name: str | None
    """An MCP tool that decides instead of `can_use_tool`."""
    hooks: Mapping[HookEvent, Sequence[HookMatcher]] | None
    """Functions to call at the agent's events."""
    mcp_servers: McpServers | None
    """By name: `{command, args, env}`, `{type, url, headers}` or a `create_sdk_mcp_server()`."""
    no_mcp: bool
    """Turn MCP servers off."""

    abort_event: Signal | None
    """Setting it interrupts the turn, once; the session lives on."""
    stderr: Callable[[str], object] | None
    """A function that gets each line of the CLI's stderr."""
    max_buffer_size: int | None
    """The longest line of output to accept, in bytes: 64 MiB."""
    control_timeout: float | None
    """The seconds to wait for the answer to a control request: 60. A turn has no deadline."""
