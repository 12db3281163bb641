"""Docstrings as source code: escaped, wrapped to the line length, and in Google's style."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable

from codegen.methods import Method

_LINE_LENGTH = 100
_QUOTES = '"""'
_INDENT = " " * 4


def docstring(paragraphs: Iterable[str | None], indent: int, sections: Iterable[str] = ()) -> str:
    """A docstring for code that is indented by `indent`, without the first line's indentation.

    The paragraphs are wrapped, and empty ones are left out. The sections follow as they are.
    """
    first, *rest = [_escaped(paragraph) for paragraph in paragraphs if paragraph]
    width = _LINE_LENGTH - indent
    blocks = [*(_wrapped(paragraph, width) for paragraph in rest), *sections]
    if not blocks and len(first) + 2 * len(_QUOTES) <= width:
        return _QUOTES + first + _QUOTES
    # ruff moves the closing quotes up if the text is one line, so this paragraph leaves them room.
    text = "\n\n".join([_wrapped(_QUOTES + first, width - len(_QUOTES)), *blocks])
    return textwrap.indent(f"{text}\n{_QUOTES}", " " * indent).lstrip()


def method_docstring(method: Method, is_async: bool) -> str:
    """The docstring of a resource's method, on the sync or the async client."""
    indent, sections = 8, []
    if method.parameters:
        width = _LINE_LENGTH - indent - len(_INDENT)
        entries = (_escaped(f"{each.name}: {each.description}") for each in method.parameters)
        sections.append(_section("Args", "\n".join(_wrapped(e, width, _INDENT) for e in entries)))
    if method.example:
        code = _awaited(method.example) if is_async else method.example
        sections.append(_section("Example", f"```python\n{_escaped(code)}```"))
    warning = method.warning and f"Warning: {method.warning}"
    return docstring([method.summary, warning, method.details], indent, sections)


def _awaited(code: str) -> str:
    """An example for the async client. Examples loop directly over a call only if it is paged."""
    code = re.sub(r"\bfor (?=\w+ in client\.)", "async for ", code)
    return re.sub(r"\bclient\.", "await client.", code)


def _section(title: str, body: str) -> str:
    return f"{title}:\n{textwrap.indent(body, _INDENT)}"


def _escaped(text: str) -> str:
    return re.sub(r'(\\|"(?=""|\Z))', r"\\\1", text)


def _wrapped(text: str, width: int, hanging: str = "") -> str:
    return textwrap.fill(
        text, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
