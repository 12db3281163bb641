"""What the user's callbacks take and return."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias

from attrs import frozen


class Signal(Protocol):
    """A `threading.Event` in `nexus.cortex`, an `asyncio.Event` in `nexus_async.cortex`."""

    def is_set(self) -> bool:
        """Whether it has been set."""

    def set(self) -> None:
        """Set it."""

    @property
    def wait(self) -> Callable[..., Any]:
        """`wait(timeout=None)`: it blocks in a plain function, and is awaited in an async one."""


@frozen
class Allow:
    """Lets a tool call run.

    Attributes:
        updated_input: The input to use instead, such as the answers to `AskUserQuestion`.
        updated_permissions: Rules to keep, such as those in `context.permission_suggestions`.
    """

    updated_input: Mapping[str, Any] | None = None
    updated_permissions: Sequence[Mapping[str, Any]] | None = None


@frozen
class Deny:
    """Refuses a tool call.

    Attributes:
        message: The reason, which the agent reads.
        interrupt: Whether to end the turn as well.
    """

    message: str | None = None
    interrupt: bool = False


@frozen(kw_only=True)
class ToolPermissionContext:
    """What `can_use_tool` is told besides the call. `signal` is set once no answer is wanted."""

    signal: Signal
    tool_use_id: str | None = None
    blocked_path: str | None = None
    decision_reason: str | None = None
    agent_id: str | None = None
    permission_suggestions: list[dict[str, Any]] | None = None


@frozen(kw_only=True)
class HookContext:
    """What a hook is told besides its input. `signal` is set once no answer is wanted."""

    signal: Signal


PermissionResult: TypeAlias = Allow | Deny
CanUseTool: TypeAlias = Callable[
    [str, dict[str, Any], ToolPermissionContext], PermissionResult | Awaitable[PermissionResult]
]
HookOutput: TypeAlias = Mapping[str, Any] | None
Hook: TypeAlias = Callable[
    [dict[str, Any], str | None, HookContext], HookOutput | Awaitable[HookOutput]
]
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
        matcher: A pattern that the CLI matches, as `"Write|Edit"` for tools. `None` matches all.
        hooks: Functions of `(input, tool_use_id, context)` that return a dict or `None`.
        timeout: The seconds for which the CLI waits for each.
    """

    matcher: str | None = None
    hooks: Sequence[Hook] = ()
    timeout: float | None = None
