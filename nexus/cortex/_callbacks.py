"""What the user's callbacks take and return."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias

from attrs import frozen

from nexus.cortex._secrets import MaskedRepr


class Signal(Protocol):
    """A `threading.Event` in `nexus.cortex`, an `asyncio.Event` in `nexus_async.cortex`."""

    def is_set(self) -> bool:
        """Whether the event has been set."""

    def set(self) -> None:
        """Set the event."""

    @property
    def wait(self) -> Callable[..., Any]:
        """`wait(timeout=None)`: it blocks in a plain function, and is awaited in an async one."""


@frozen
class Allow:
    """Lets a tool call run, or a prompt pass.

    Attributes:
        updated_input: The input to use instead. A `PreToolUse` hook can change any tool's input.
            `can_use_tool` and `PermissionRequest` hooks can change only that of `AskUserQuestion`
            and `ExitPlanMode`; for another tool, a change denies the call.
        updated_permissions: Rules to save, such as those in `context.permission_suggestions`.
            A `PreToolUse` hook cannot set them.
    """

    updated_input: Mapping[str, Any] | None = None
    updated_permissions: Sequence[Mapping[str, Any]] | None = None


@frozen
class Deny:
    """Refuses a tool call or a prompt.

    Attributes:
        message: The reason, which the agent reads.
        interrupt: Whether to end the turn as well.
    """

    message: str | None = None
    interrupt: bool = False


@frozen(kw_only=True, repr=False)
class ToolPermissionContext(MaskedRepr):
    """Details of a permission request. `signal` is set when the CLI stops waiting for it."""

    signal: Signal
    tool_use_id: str | None = None
    blocked_path: str | None = None
    decision_reason: str | None = None
    agent_id: str | None = None
    permission_suggestions: list[dict[str, Any]] | None = None


@frozen(kw_only=True)
class HookContext:
    """The third argument of a hook. `signal` is set once the hook's result is of no use."""

    signal: Signal


PermissionResult: TypeAlias = Allow | Deny | Mapping[str, Any]
CanUseTool: TypeAlias = Callable[
    [str, dict[str, Any], ToolPermissionContext], PermissionResult | Awaitable[PermissionResult]
]
HookOutput: TypeAlias = Allow | Deny | Mapping[str, Any] | None
# The input is `Any` so that a hook may declare its own event's type, `HookInput` or a plain dict.
Hook: TypeAlias = Callable[[Any, str | None, HookContext], HookOutput | Awaitable[HookOutput]]
HookEvent: TypeAlias = Literal[
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "Notification",
    "PermissionRequest",
]


@frozen
class HookMatcher:
    """Hooks for one event.

    Attributes:
        matcher: A tool's name, a list such as `"Write, Edit"`, or a regular expression for the
            whole name. Any spelling fits. `None`, `""` and `"*"` match everything. `Notification`
            matches its `notification_type` instead, `PreCompact` its `trigger`, and the events of
            a sub-agent its `agent_type`.
        hooks: One or more functions of `(input, tool_use_id, context)` that return a dict or
            `None`. The hooks of `PreToolUse`, `PermissionRequest` and `UserPromptSubmit` are
            guards, and may also return `Allow()` or `Deny()`.
        timeout: How many seconds each hook may take. A guard that takes longer denies, after 60
            seconds by default.
    """

    matcher: str | None = None
    hooks: Sequence[Hook] = ()
    timeout: float | None = None
