"""The spellings of a tool's name, and the option `disallowed_tools`.

The vendor's documents say `WebSearch`, but the CLI compares names with a runtime id, `web_search`.
A rule that used only the first spelling might never apply.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._function_tools import FUNCTION_PREFIX

# The vendor's documents and its package disagree on the name of this tool, so a rule covers all.
_SQL = ("SQL", "SqlExecute", "SnowflakeSqlExecute")
_BUILT_IN = (
    *("Read", "Write", "Edit", "Glob", "Grep", "Bash", "BashOutput", "KillShell"),
    *("RunSubagent", "AskUserQuestion", "Review", "WebSearch", "WebFetch"),
    *("SnowflakeObjectSearch", "SnowflakeProductDocs", "SnowflakeMultiCortexAnalyst"),
    *("ReflectSemanticModel", "DataDiff", "NotebookExecute", "NotebookEdit"),
    *("EnterPlanMode", "ExitPlanMode", "Memory", *_SQL),
)

_LABEL = "Each of disallowed_tools"
_RULE = re.compile(r"(?P<name>[\w-]+(?:\.[\w-]+)*)\s*(?P<scope>\(.*\))?", re.DOTALL)
_WORD_BOUNDARY = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def runtime_id(name: str) -> str:
    """`WebSearch` becomes `web_search`. An MCP tool keeps the name that its server gave it."""
    return name if name.startswith("mcp__") else _WORD_BOUNDARY.sub("_", name).lower()


class KnownTools:
    """The built-in tools, and the user's `functions`, by their names in the option `tools`."""

    def __init__(self, functions: Iterable[str]) -> None:
        self._by_key: dict[str, tuple[str, ...]] = {}
        for name in functions:
            # The server's name alone stands for all of its functions.
            for key in map(_key, (name, FUNCTION_PREFIX + name, FUNCTION_PREFIX)):
                self._by_key[key] = (*self._by_key.get(key, ()), FUNCTION_PREFIX + name)
        self._by_key |= {_key(name): _SQL if name in _SQL else (name,) for name in _BUILT_IN}
        self.names = {name for names in self._by_key.values() for name in names}

    def look_up(self, name: str) -> tuple[str, ...]:
        """The proper names of the tool that `name` means, or none if it is unknown."""
        return self._by_key.get(_key(name), ())

    def spellings(self, name: str) -> set[str]:
        """The ways to write the name of a tool that the CLI calls, apart from case."""
        aliases = () if name.startswith("mcp__") else self.look_up(name)
        ids = {runtime_id(each) for each in (name, *aliases)}
        return {name, *ids, *(re.sub("(?<!_)_(?!_)", "", each) for each in ids)}

    def short_name(self, name: str) -> str:
        """A function's name without its prefix, unless that would mean a built-in tool."""
        short = name.removeprefix(FUNCTION_PREFIX)
        return short if name in self.look_up(short) else name

    def deny_rules(self, disallowed_tools: Iterable[object]) -> list[str]:
        """Each rule as typed and with each runtime id of its tool, as in `bash(rm *)`."""
        rules = []
        for item in disallowed_tools:
            # Older CLIs do not split "Bash, Write", and would take it for the name of one tool.
            for rule in self._rules_in(check.flag_value(_LABEL, item)) or [""]:
                name, scope = self._parse(check.flag_value(_LABEL, rule))
                ids = map(runtime_id, (name, *self.look_up(name)))
                rules += [each + scope for each in (name, *ids)]
        return list(dict.fromkeys(rules))

    def _rules_in(self, item: str) -> list[str]:
        rules: list[str] = []
        for part in split_list(_LABEL, item):
            is_one_name = self.look_up(part)  # such as "Web Search"
            rules += ["".join(part.split())] if is_one_name else split_list(_LABEL, part, r"\s+")
        return rules

    def _parse(self, rule: str) -> tuple[str, str]:
        if parts := _RULE.fullmatch(rule):
            name, scope = parts["name"], parts["scope"] or ""
            endings = re.findall(r"\w+", scope)  # The group in `Web(Search|Fetch)` is no scope.
            if self.look_up(name) or not any(self.look_up(name + each) for each in endings):
                return name, scope
        raise CortexError(
            f'{_LABEL} must be the name of a tool, with an optional scope as in "Bash(rm *)"; '
            f"got {rule!r}. For a pattern, use the matcher of a PreToolUse hook."
        )


def split_list(label: str, text: str, separator: str = "[,|]") -> Iterator[str]:
    """The items between the separators that are outside brackets. None of them is empty."""
    depth = start = 0
    skipped = r"\[[^]()]*\]|\{[\d,]*\}"  # A character class or a count may contain a separator.
    tokens = rf"{skipped}|(?P<open>\s*\()|(?P<close>\))|(?P<end>{separator}|\Z)"
    for token in re.finditer(tokens, text):
        depth += bool(token["open"]) - bool(token["close"])
        if token["end"] is not None and depth == 0:
            if item := text[start : token.start()].strip():
                yield item
            start = token.end()
    if depth:
        raise CortexError(f"{label} must have balanced brackets; got {text!r}.")


def _key(name: str) -> str:
    """A name without the case and punctuation in which its spellings differ."""
    return re.sub(r"[\s_-]", "", name).lower()
