"""Gives each hook the id by which the CLI calls it."""

from __future__ import annotations

from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._callbacks import Hook, HookEvent, HookMatcher
from nexus.cortex._config.matchers import translate_matcher


class HookRegistry:
    """The user's hooks.

    Attributes:
        by_event: The `hooks` field of the handshake.
        by_id: The event and the function for each callback id.
    """

    def __init__(self, hooks: object, *, allow_async: bool) -> None:
        self._allow_async = allow_async
        self.by_id: dict[str, tuple[str, Hook]] = {}
        self.by_event: dict[str, list[dict[str, Any]]] = {}
        for event, matchers in check.mapping("hooks", hooks).items():
            check.choice("A key of hooks", event, HookEvent)  # A misspelt event would never run.
            matchers = check.items(f"hooks[{event!r}]", matchers)
            self.by_event[event] = [self._register(event, each) for each in matchers]

    def _register(self, event: str, matcher: object) -> dict[str, Any]:
        if not isinstance(matcher, HookMatcher):
            raise check.wrong_type(f"Each of hooks[{event!r}]", "a HookMatcher", matcher)
        pattern = translate_matcher(matcher.matcher, event)
        ids = []
        for hook in check.items("HookMatcher.hooks", matcher.hooks):
            check.callback("A hook", hook, allow_async=self._allow_async)
            ids.append(f"hook_{len(self.by_id)}")
            self.by_id[ids[-1]] = event, hook
        entry: dict[str, Any] = {"matcher": pattern, "hookCallbackIds": ids}
        if matcher.timeout is not None:
            entry["timeout"] = check.positive("A hook's timeout", matcher.timeout, whole=False)
        return entry
