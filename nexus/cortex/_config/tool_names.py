"""The two spellings of a tool's name.

The vendor's documents say `WebSearch`, but the CLI compares names with a runtime id, `web_search`.
A rule that used only the first spelling might never apply.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError

_LABEL = "Each of disallowed_tools"
_WORD_BOUNDARY = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def runtime_id(name: str) -> str:
    """`WebSearch` becomes `web_search`. An MCP tool keeps the name that its server gave it."""
    return name if name.startswith("mcp__") else _WORD_BOUNDARY.sub("_", name).lower()


def every_spelling(disallowed_tools: Iterable[object]) -> list[str]:
    """Each tool as typed and as its runtime id, with its scope, as in `bash(rm *)`."""
    spellings = []
    for item in disallowed_tools:
        # Older CLIs do not split "Bash, Write", and would take it for the name of one tool.
        rules = [rule for rule in _split(check.flag_value(_LABEL, item)) if rule]
        for rule in rules or [""]:
            name, bracket, scope = check.flag_value(_LABEL, rule).partition("(")
            if not (name := name.rstrip()):
                raise CortexError(f"{_LABEL} must start with the name of a tool; got {item!r}.")
            spellings += [name + bracket + scope, runtime_id(name) + bracket + scope]
    return list(dict.fromkeys(spellings))


def _split(text: str) -> Iterator[str]:
    """Split at each comma, bar or space that is outside brackets."""
    depth = start = 0
    for token in re.finditer(r"\s*\(|\)|[\s,|]+", text):
        if token[0].endswith("("):
            depth += 1
        elif token[0] == ")":
            depth -= 1
        elif depth == 0:
            yield text[start : token.start()]
            start = token.end()
    if depth:
        raise CortexError(f"{_LABEL} must have balanced brackets; got {text!r}.")
    yield text[start:]
