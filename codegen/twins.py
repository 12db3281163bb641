"""Sync modules, written from their async twins in `nexus_async`.

A twin holds no rule, only signatures, docstrings and calls that may block, so replacing words is
enough. Unlike the `unasync` library, this also reaches docstrings and module paths.
"""

import re
from collections.abc import Iterator
from pathlib import Path

_SOURCES = (
    *("_base_client.py", "_client.py", "_driver.py", "_page.py", "_resource.py", "_stream.py"),
    *("chat/_[a-z]*.py", "_jobs/[a-z]*.py"),
)

_REPLACEMENTS = (
    (r"(?m)^.*# async only\n", ""),
    (r"\basync (?=(?:def|with|for)\b)|\bawait ", ""),
    (r"(?m)^from collections\.abc import Awaitable\n", ""),
    (r"\bAwaitable\[(.*)\]", r"\1"),
    (r"\bis_async = True\b", "is_async = False"),
    (r"\bAsyncPaged\b", "SyncPaged"),
    (r"\bAsync(?=[A-Z])", ""),
    (r"\._async_", "._"),
    (r"\bStopAsyncIteration\b", "StopIteration"),
    (r"\b__a(enter|exit|iter|next)__\b", r"__\1__"),
    (r"\(asyncio\.CancelledError, KeyboardInterrupt\)", "KeyboardInterrupt"),
    (r"\bnexus_async\._aiohttp\b", "nexus._requests"),
    (r"\bfrom nexus_async\b", "from nexus"),
    (r"\baiohttp\.ClientSession\b", "requests.Session"),
    (r"\bimport aiohttp\b", "import requests"),
    (r"\bThe async client\b", "The sync client"),
    (r"\btasks and event loops\b", "threads and `fork`"),
    (r"\bacross tasks\b", "across threads"),
)


def render(root: Path, header: str) -> Iterator[tuple[str, str]]:
    """The path and the text of each sync twin."""
    package = root / "nexus_async"
    for source in sorted(path for pattern in _SOURCES for path in package.glob(pattern)):
        path, text = source.relative_to(package).as_posix(), source.read_text(encoding="utf-8")
        for pattern, replacement in _REPLACEMENTS:
            text = re.sub(pattern, replacement, text)
        yield f"nexus/{path}", f"# {header.format(source=f'nexus_async/{path}')}\n{text}"
