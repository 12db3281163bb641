"""A page as an HTML table: bounded in size, with secrets hidden and all text escaped."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from html import escape
from typing import Any, Final

from nexus._core.reprs import HIDDEN, brief, is_secret
from nexus._notebook.columns import Column, columns_of

_MAX_ROWS: Final = 20
_MAX_TEXT: Final = 80
# Jupyter would typeset whatever stands between two dollar signs. Its versions differ in the class.
_NO_MATH: Final = "tex2jax_ignore mathjax_ignore"


def html_table(items: Sequence[object], item_type: Any, *, has_more: bool) -> str:
    """The first of `items`, under the columns that their DataFrame has."""
    shown = items[:_MAX_ROWS]
    columns = columns_of(shown, item_type)
    header = _row("th", [column.name for column in columns])
    body = "".join(
        _row("td", [_text(column, column.values[index]) for column in columns])
        for index in range(len(shown))
    )
    more = " There may be later pages: to_dataframe() loads them." if has_more else ""
    return (
        f'<div class="{_NO_MATH}" style="overflow-x: auto">'
        f"<table><thead>{header}</thead><tbody>{body}</tbody></table>"
        f"<p>Rows shown: {len(shown)} of this page's {len(items)}.{more}</p></div>"
    )


def _row(tag: str, texts: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"


def _text(column: Column, value: object) -> str:
    if any(is_secret(name, value) for name in column.path):
        return HIDDEN
    if isinstance(value, str):
        text = value if len(value) <= _MAX_TEXT else value[:_MAX_TEXT] + "…"
        return text.encode(errors="replace").decode()  # a kernel cannot send a lone surrogate
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return "" if value is None else brief(value)
