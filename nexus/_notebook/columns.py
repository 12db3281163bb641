"""Models as columns, for a DataFrame and for an HTML table alike.

The types decide the columns, so a table with no rows has them all. The rows can add just one kind:
where a server sent something else in place of an object, a column of that object's name holds it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from types import NoneType
from typing import Any, Final, Literal, NamedTuple, get_args, get_origin

from nexus._core.model import Model
from nexus._core.serde.fields import fields_of, is_model, is_union

STRAY_ROW: Final = "(row)"
"""The column for a row that is not an object. No field can have this name."""


class Column(NamedTuple):
    """The path to a field, the types that are declared for it, and its value in each row."""

    path: tuple[str, ...]
    kinds: frozenset[Any]
    values: list[Any]

    @property
    def name(self) -> str:
        return ".".join(self.path) or STRAY_ROW


def columns_of(rows: Sequence[object], row_type: Any = None) -> list[Column]:
    """The columns of `row_type`, if it is known, and of each class of model among `rows`."""
    declared = [kind for kind in alternatives(row_type) if is_model(kind)]
    present = filter(is_model, dict.fromkeys(map(type, rows)))
    if not (kinds := [*declared, *present]) and not rows:
        return []
    return list(_flatten((), kinds, list(rows), within=()))


def alternatives(type_form: Any) -> list[Any]:
    """What a value of `type_form` can be, `None` aside. A literal counts as its class."""
    if is_union(type_form):
        return [kind for member in get_args(type_form) for kind in alternatives(member)]
    if get_origin(type_form) is Literal:
        return [type(value) for value in get_args(type_form)]
    return [] if type_form in (None, NoneType) else [type_form]


def _flatten(
    path: tuple[str, ...], kinds: list[Any], values: list[Any], within: tuple[type[Model], ...]
) -> Iterator[Column]:
    # A model inside itself would have columns without end, so there it stays one cell.
    models = tuple(kind for kind in dict.fromkeys(kinds) if is_model(kind) and kind not in within)
    plain = frozenset(kinds).difference(models)
    if not models:
        yield Column(path, plain, values)
        return
    others = [None if type(value) in models else value for value in values]
    if plain or any(value is not None for value in others):
        yield Column(path, plain, others)
    for name, type_by_owner in _fields_among(models).items():
        yield from _flatten(
            (*path, name),
            [kind for type_form in type_by_owner.values() for kind in alternatives(type_form)],
            [getattr(value, name) if type(value) in type_by_owner else None for value in values],
            (*within, *models),
        )


def _fields_among(models: Iterable[type[Model]]) -> dict[str, dict[type[Model], Any]]:
    """Each field that any member of a union has, with its type in each member that has it."""
    fields: dict[str, dict[type[Model], Any]] = {}
    for owner in models:
        for field in fields_of(owner):
            fields.setdefault(field.name, {})[owner] = field.type
        for name, type_form in getattr(owner, "_PROPERTY_COLUMNS", {}).items():
            fields.setdefault(name, {})[owner] = type_form
    return fields
