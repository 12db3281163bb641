"""Gives each hook the id by which the CLI calls it."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from nexus.cortex import _checks as check
from nexus.cortex._callbacks import Hook, HookEvent, HookMatcher
from nexus.cortex._config.matchers import Matcher
from nexus.cortex._config.tool_names import KnownTools
from nexus.cortex._errors import CortexError

GUARD_EVENTS = ("PreToolUse", "PermissionRequest", "UserPromptSubmit")

_GUARD_TIMEOUT = 60.0
# The CLI may run the tool when its own timeout passes, so our denial must arrive well before that.
_CLI_TIMEOUT_MARGIN = 30.0


@frozen
class RegisteredHook:
    """`timeout` is set only for a guard. The CLI times the other hooks."""

    event: str
    function: Hook
    matcher: Matcher
    timeout: float | None


class HookRegistry:
    """The user's hooks.

    Attributes:
        by_event: The `hooks` field of the handshake.
        by_id: The hook for each callback id.
    """

    def __init__(self, hooks: object, tools: KnownTools, *, allow_async: bool) -> None:
        self._tools, self._allow_async = tools, allow_async
        self.by_id: dict[str, RegisteredHook] = {}
        self.by_event: dict[str, list[dict[str, Any]]] = {}
        for event, matchers in check.mapping("hooks", hooks).items():
            check.choice("A key of hooks", event, HookEvent)  # A misspelt event would never run.
            matchers = check.items(f"hooks[{event!r}]", matchers)
            self.by_event[event] = [self._register(event, each) for each in matchers]

    def _register(self, event: str, given: object) -> dict[str, Any]:
        if not isinstance(given, HookMatcher):
            raise check.wrong_type(f"Each of hooks[{event!r}]", "a HookMatcher", given)
        matcher = Matcher(given.matcher, event, self._tools)
        if not (functions := check.items("HookMatcher.hooks", given.hooks)):
            raise CortexError(f"A {event} HookMatcher has no hooks, so it would do nothing.")
        entry: dict[str, Any] = {"matcher": None, "hookCallbackIds": []}
        if given.timeout is not None:
            entry["timeout"] = check.positive("A hook's timeout", given.timeout, whole=False)
        timeout = None
        if event in GUARD_EVENTS:
            timeout = given.timeout or _GUARD_TIMEOUT
            entry["timeout"] = timeout + _CLI_TIMEOUT_MARGIN
        for function in functions:
            check.callback("A hook", function, allow_async=self._allow_async)
            entry["hookCallbackIds"].append(callback_id := f"hook_{len(self.by_id)}")
            self.by_id[callback_id] = RegisteredHook(event, function, matcher, timeout)
        return entry
