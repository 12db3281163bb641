"""Decides whether a hook's matcher fits an event.

The CLI would compare a matcher, case-sensitively, with a runtime id alone. So `WebSearch` would
never fit `web_search`, and the guard would silently never run. We therefore send no matcher: the
CLI calls for every event, and we compare here. A matcher that is a slip of some kind is refused.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._config.tool_names import BUILT_IN_TOOLS, KnownTools, split_list
from nexus.cortex._errors import CortexError

# The field of the hook's input that a matcher is compared with. Other events ignore the matcher.
_SUBJECT = {
    "PreToolUse": "tool_name",
    "PermissionRequest": "tool_name",
    "PostToolUse": "tool_name",
    "PostToolUseFailure": "tool_name",
    "SubagentStart": "agent_type",
    "SubagentStop": "agent_type",
    "Notification": "notification_type",
    "PreCompact": "trigger",
}
# An escape, a character class, a count, or the start of a special group.
_REGEX_SYNTAX = re.compile(r"\\[\w.-]|\[[^]]*\]|\{[\d,]*\}|\(\?(?:<?[=!]|P<\w+>)")


class Matcher:
    """A list of alternatives, each a name or a regular expression for a whole name."""

    def __init__(self, matcher: object, event: str, tools: KnownTools) -> None:
        text = check.text("HookMatcher.matcher", "" if matcher is None else matcher) or "*"
        self._label = f"The {event} matcher {matcher!r}"
        self._subject, self._tools = _SUBJECT.get(event), tools
        self._patterns = [
            self._checked(each) for each in split_list("A matcher", text.removeprefix("(?i)"))
        ]
        if not self._patterns:
            raise CortexError(f"{self._label} can never match a name.")

    def fits(self, hook_input: Mapping[str, Any]) -> bool:
        if self._subject is None or ".*" in self._patterns:
            return True
        name = hook_input.get(self._subject)
        if self._subject == "tool_name":
            check.text("The hook's tool_name", name)  # A guard then denies the call.
        return any(self._fits_name(pattern, str(name or "")) for pattern in self._patterns)

    def _fits_name(self, pattern: str, name: str) -> bool:
        """Whether some spelling of `name` fits, and no lookaround excludes one that would."""
        # Without the second rule, `(?!WebSearch).*` would fit that tool as `web_search`.
        never_excludes = re.sub(r"\(\?<?!", "(?=|", pattern)
        fitting = [each for each in self._tools.spellings(name) if _matches(never_excludes, each)]
        return bool(fitting) and all(_matches(pattern, each) for each in fitting)

    def _checked(self, alternative: str) -> str:
        """The regular expression for one alternative."""
        is_for_tools = self._subject == "tool_name"
        if alternative == "*":
            return ".*"
        if is_for_tools and (names := self._tools.look_up(alternative)):
            return "|".join(names)
        pattern = re.sub(r"\s*([|()])\s*", r"\1", re.sub(r",(?!\d*\})", "|", alternative))
        try:
            re.compile(pattern)
        except (re.error, FutureWarning, OverflowError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise CortexError(f"{self._label} is no valid regular expression: {reason}.") from None
        if is_for_tools and self._is_scope(pattern):
            raise CortexError(f"{self._label} can never match a name. It does not see the input.")
        literal = _REGEX_SYNTAX.sub(".", pattern)
        if re.search(r"[\w-]\*", literal):
            raise CortexError(f'{self._label} has a wildcard. For "any text", write ".*", not "*".')
        if re.search(r"[^\w.:|()*+?^$-]", literal):
            raise CortexError(
                f"{self._label} can never match a name. "
                'Write a name, a list such as "Write, Edit", or a regular expression.'
            )
        return pattern

    def _is_scope(self, pattern: str) -> bool:
        """Whether a tool's name is followed by something else, as in `Bash(rm)` or `Bash.*rm`."""
        first = re.match(r"[^\w.!]*([A-Za-z][\w-]*)(.*)", pattern)
        if first is None or first[2].startswith("*"):  # That is a wildcard.
            return False
        name, rest = first.groups()
        names = self._tools.look_up(name)
        has_argument = not name.endswith("_") and re.fullmatch(r"\([^?|][^|]*\)", rest)
        return bool(names or has_argument) and not any(
            self._fits_name(pattern, each) for each in (*(names or [name]), *BUILT_IN_TOOLS)
        )


def _matches(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, name, re.IGNORECASE) is not None
