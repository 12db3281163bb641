"""An Alembic plugin that keeps autogenerate away from the chat tables.

Autogenerate drops each table that is not in the app's metadata. Alembic 1.18 and later load this
module through an entry point while they are being imported, so it imports nothing heavy.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    from alembic.runtime.plugins import Plugin
    from alembic.util import PriorityDispatchResult

_TABLES: Final = {"nexus_chats", "nexus_messages", "nexus_schema"}


def setup(plugin: Plugin) -> None:
    """Alembic calls this once."""
    from alembic.util import DispatchPriority

    plugin.add_autogenerate_comparator(
        _hide_chat_tables, "autogenerate", priority=DispatchPriority.FIRST
    )


def _hide_chat_tables(context: Any, _: object) -> PriorityDispatchResult:
    """Add to the `include_object` filter of this run, before anything is compared."""
    from alembic.util import PriorityDispatchResult

    include_object = context.run_object_filters

    def include(item: Any, name: str | None, kind: str, *more: object) -> bool:
        # Where the store has never been, a table with one of these names is the app's own.
        is_ours = (
            kind == "table"
            and name in _TABLES
            and context.inspector.has_table("nexus_schema", item.schema)
        )
        return not is_ours and include_object(item, name, kind, *more)

    context.run_object_filters = include
    return PriorityDispatchResult.CONTINUE


class _IterableModule(ModuleType):
    """Up to 1.20.0, Alembic takes an entry point for a list of modules, and later for a module."""

    def __iter__(self) -> Iterator[ModuleType]:
        yield self


sys.modules[__name__].__class__ = _IterableModule
