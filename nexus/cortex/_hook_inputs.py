"""The input of a hook, for each event. Testing `hook_event_name` narrows a `HookInput`."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class _EveryEvent(TypedDict):
    session_id: str
    cwd: str
    transcript_path: str
    permission_mode: NotRequired[str]


class _ToolEvent(_EveryEvent):
    tool_name: str
    """The tool. Its spelling varies, so compare it without regard to case, or use a matcher."""
    tool_input: dict[str, Any]
    tool_use_id: NotRequired[str]
    agent_id: NotRequired[str]
    """Set, with `agent_type`, when a sub-agent makes the call."""
    agent_type: NotRequired[str]


class PreToolUseHookInput(_ToolEvent):
    """The agent is about to call a tool."""

    hook_event_name: Literal["PreToolUse"]


class PostToolUseHookInput(_ToolEvent):
    """A tool call has succeeded."""

    hook_event_name: Literal["PostToolUse"]
    tool_response: Any


class PostToolUseFailureHookInput(_ToolEvent):
    """A tool call has failed."""

    hook_event_name: Literal["PostToolUseFailure"]
    error: str
    is_interrupt: NotRequired[bool]


class PermissionRequestHookInput(_ToolEvent):
    """A tool call needs permission."""

    hook_event_name: Literal["PermissionRequest"]
    permission_suggestions: NotRequired[list[dict[str, Any]]]


class UserPromptSubmitHookInput(_EveryEvent):
    """A prompt has arrived, and the agent has not seen it yet."""

    hook_event_name: Literal["UserPromptSubmit"]
    prompt: str


class StopHookInput(_EveryEvent):
    """The agent is about to end its turn."""

    hook_event_name: Literal["Stop"]
    stop_hook_active: bool


class SubagentStartHookInput(_EveryEvent):
    """A sub-agent starts."""

    hook_event_name: Literal["SubagentStart"]
    agent_id: str
    agent_type: str


class SubagentStopHookInput(_EveryEvent):
    """A sub-agent is about to finish."""

    hook_event_name: Literal["SubagentStop"]
    stop_hook_active: bool
    agent_id: str
    agent_type: str
    agent_transcript_path: str


class PreCompactHookInput(_EveryEvent):
    """The conversation is about to be summarised to save space."""

    hook_event_name: Literal["PreCompact"]
    trigger: str
    custom_instructions: str | None


class NotificationHookInput(_EveryEvent):
    """The CLI has a notice for the user."""

    hook_event_name: Literal["Notification"]
    message: str
    title: NotRequired[str]
    notification_type: str


HookInput: TypeAlias = (
    PreToolUseHookInput
    | PostToolUseHookInput
    | PostToolUseFailureHookInput
    | PermissionRequestHookInput
    | UserPromptSubmitHookInput
    | StopHookInput
    | SubagentStartHookInput
    | SubagentStopHookInput
    | PreCompactHookInput
    | NotificationHookInput
)
