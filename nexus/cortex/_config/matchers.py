"""Decides whether a hook's matcher fits an event.

The CLI would compare a matcher, case-sensitively, with a runtime id alone. So `WebSearch` would
never fit `web_search`, and the guard would silently never run. We therefore send no matcher: the
CLI calls for every event, and we compare here. A matcher that is plainly a mistake is refused.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from nexus.cortex import _checks as check
from nexus.cortex._config.tool_names import KnownTools, split_list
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
# A plain group around a whole list, as in `^(Read|Write)$`.
_OUTER_GROUP = re.compile(r"\^?\((?:\?i?:|(?!\?))((?:[^()]|\([^()]*\))*)\)\$?")
_NEGATIVE_LOOKAROUND = re.compile(r"\(\?<?!")
_MCP_SERVER = re.compile(r"(?i)(mcp__[a-z\d-]+(?:_[a-z\d-]+)*)(?:__)?")


class Matcher:
    """A list of alternatives, each a name or a regular expression for a whole name."""

    def __init__(self, matcher: object, event: str, tools: KnownTools) -> None:
        text = check.text("HookMatcher.matcher", "" if matcher is None else matcher) or "*"
        self._label = f"The {event} matcher {matcher!r}"
        self._subject, self._tools = _SUBJECT.get(event), tools
        self._patterns = [self._checked(each) for each in _alternatives(text.removeprefix("(?i)"))]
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
        spellings = self._tools.spellings(name)
        if not _NEGATIVE_LOOKAROUND.search(pattern):
            spellings |= self._tools.spellings(self._tools.short_name(name))
            return any(_matches(pattern, each) for each in spellings)
        # To exclude one spelling excludes the tool: `(?!WebSearch).*` must not fit `web_search`.
        without_exclusions = _NEGATIVE_LOOKAROUND.sub("(?=|", pattern)  # `(?=|x)` always holds.
        candidates = [each for each in spellings if _matches(without_exclusions, each)]
        return bool(candidates) and all(_matches(pattern, each) for each in candidates)

    def _checked(self, alternative: str) -> str:
        """The regular expression for one alternative."""
        is_for_tools = self._subject == "tool_name"
        if alternative == "*":
            return ".*"
        if is_for_tools and (names := self._tools.look_up(alternative)):
            return "|".join(map(re.escape, names))
        if server := _MCP_SERVER.fullmatch(alternative):
            return f"{server[1]}(__.*)?"
        # A group may be written as a list too: `Web(Search, Fetch)`.
        pattern = re.sub(r"\s*([|()])\s*", r"\1", re.sub(r",(?!\d*\})", "|", alternative))
        try:
            re.compile(pattern)
        except (re.error, FutureWarning, OverflowError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise CortexError(f"{self._label} is no valid regular expression: {reason}.") from None
        if is_for_tools and self._is_scope(pattern):
            raise CortexError(
                f"{self._label} can never match a name. It does not see the input. "
                'For several tools, list their whole names, as in "Write, Edit".'
            )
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
        parts = re.match(r"[^\w.!]*([A-Za-z][\w-]*)(.*)", pattern)
        if parts is None or parts[2].startswith("*"):  # A wildcard gets an error of its own.
            return False
        name, rest = parts.groups()
        # `mcp__db__(read|write)` goes on with the name, but `mcp__db__query(drop|alter)` does not.
        scope = r"\([^?|_].*\)" if name.count("__") > 1 else r"\([^?|][^|]*\)"
        is_prefix = name.endswith("_") or not re.fullmatch(scope, rest)
        if is_prefix and not self._tools.look_up(name):
            return False
        # A pattern that fits some tool, as `Bash(Output)?` does, has no scope.
        tools = (name, *self._tools.names)
        return not any(self._fits_name(pattern, each) for each in tools)


def _alternatives(text: str) -> Iterator[str]:
    for item in split_list("A matcher", text):
        group = _OUTER_GROUP.fullmatch(item)
        yield from _alternatives(group[1]) if group else [item]


def _matches(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, name, re.IGNORECASE) is not None
