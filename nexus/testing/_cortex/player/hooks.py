"""Calls the client's hooks, and matches them as strictly as the CLI does."""

from __future__ import annotations

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import ClientChannel
    from .settings import LaunchSettings

_MATCHED_FIELD = {"Notification": "notification_type", "PreCompact": "trigger"}


class HookCaller:
    """Calls the hooks that the client registered in the handshake."""

    def __init__(self, channel: ClientChannel, settings: LaunchSettings) -> None:
        self._channel, self._settings = channel, settings

    def call(self, event: str, fields: dict[str, Any]) -> list[dict[str, Any]]:
        """The output of each matching hook. A hook that fails has no effect."""
        hook_input = {
            "hook_event_name": event,
            "session_id": self._settings.session_id,
            "cwd": os.getcwd(),
            "transcript_path": os.devnull,
            "permission_mode": self._settings.permission_mode,
            **fields,
        }
        request = {"subtype": "hook_callback", "tool_use_id": fields.get("tool_use_id")}
        responses = [
            self._channel.ask({**request, "callback_id": callback_id, "input": hook_input})
            for entry in (self._settings.handshake.get("hooks") or {}).get(event, ())
            if _matches(entry.get("matcher"), event, fields)
            for callback_id in entry["hookCallbackIds"]
        ]
        return [response.get("response") or {} for response in responses]


def event_output(event: str, output: dict[str, Any]) -> dict[str, Any]:
    """A hook's `hookSpecificOutput`, which counts only if it names its event."""
    specific = output.get("hookSpecificOutput")
    return specific if isinstance(specific, dict) and specific.get("hookEventName") == event else {}


def block_reason(output: dict[str, Any]) -> str | None:
    """The reason, if a hook's output blocks with the keys that are not specific to an event."""
    if output.get("decision") == "block" or output.get("continue") is False:
        return str(output.get("reason") or output.get("stopReason") or "Blocked by a hook.")
    return None


def runtime_id(tool_name: str) -> str:
    """The name with which the CLI compares matchers and tool lists, such as `web_search`."""
    if tool_name.startswith("mcp__"):
        return tool_name
    return re.sub(r"([A-Z](?=[A-Z][a-z])|[a-z\d](?=[A-Z]))", r"\1_", tool_name).lower()


def _matches(pattern: str | None, event: str, fields: dict[str, Any]) -> bool:
    if not pattern or pattern == "*":
        return True
    if event in _MATCHED_FIELD:
        subject = fields.get(_MATCHED_FIELD[event]) or ""
    elif "tool_name" in fields:
        subject = runtime_id(fields["tool_name"])
    else:
        return True
    if re.search(r"\(\?[a-zA-Z]", pattern):  # JavaScript has no inline flags and no `(?P<name>`.
        return False
    try:
        return re.fullmatch(pattern, subject) is not None
    except re.error:
        return False
