"""Columns to pandas.

A column gets a dtype only if that dtype holds every one of its values exactly. Otherwise it is
`object`, with the values as they came. pandas is never left to guess, as it would turn a missing
value into a float and `True` into 1.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from datetime import UTC, datetime
from typing import Any, Final

from nexus._core.model import Model
from nexus._core.serde.fields import fields_of
from nexus._lazy import needs_extra
from nexus._notebook.columns import STRAY_ROW, columns_of
from nexus.errors import NexusError

with needs_extra("notebook"):
    import pandas

_INT64: Final = range(-(2**63), 2**63)
_EXACT_AS_FLOAT: Final = range(-(2**53), 2**53 + 1)
_FIRST_TIME: Final = datetime.min.replace(tzinfo=UTC)
_LAST_TIME: Final = datetime.max.replace(tzinfo=UTC)


def frame_of_models(rows: Sequence[object], row_type: Any) -> pandas.DataFrame:
    """A row for each model, with the dtypes that its fields declare."""
    series = {c.name: _series(c.values, c.kinds) for c in columns_of(rows, row_type)}
    return pandas.DataFrame(series, index=pandas.RangeIndex(len(rows)))


def frame_of_records(rows: Sequence[object], names: Sequence[str]) -> pandas.DataFrame:
    """A row for each free-form map. Nothing is declared, so the values decide each dtype."""
    records = [row if isinstance(row, dict) else {STRAY_ROW: row} for row in rows]
    series = {}
    for name in dict.fromkeys([*names, *(key for record in records for key in record)]):
        values = [record.get(name) for record in records]
        series[name] = _series(values, {type(value) for value in values if value is not None})
    return pandas.DataFrame(series, index=pandas.RangeIndex(len(rows)))


def frame_of_columns(columns: Mapping[str, tuple[list[Any], type]], index: Any) -> pandas.DataFrame:
    """The values and the type of each column, under `index` if there is one."""
    frame = pandas.DataFrame({name: _series(v, {kind}) for name, (v, kind) in columns.items()})
    return frame if index is None else frame.set_axis(index)


def _series(values: list[Any], kinds: Set[Any]) -> pandas.Series[Any]:
    dtype = _dtype([value for value in values if value is not None], kinds)
    if dtype == "object":
        try:
            values = [_cell(value) for value in values]
        except RecursionError:
            raise NexusError("A value is nested too deeply to be put in a table.") from None
    series: pandas.Series[Any] = pandas.Series(values, dtype=dtype)
    return series


def _dtype(values: list[Any], kinds: Set[Any]) -> str:
    found = set(map(type, values))
    if kinds == {str} and found <= kinds:
        return "string[python]"  # Arrow's strings refuse lone surrogates, which JSON allows
    if kinds == {bool} and found <= kinds:
        return "boolean"
    if kinds == {datetime} and found <= kinds and all(map(_fits_utc, values)):
        return "datetime64[us, UTC]"  # nanoseconds would end in the year 2262
    if kinds == {int} and found <= kinds and all(value in _INT64 for value in values):
        return "Int64"
    if float in kinds and found | set(kinds) <= {int, float}:
        is_exact = all(value in _EXACT_AS_FLOAT for value in values if type(value) is int)
        return "float64" if is_exact else "object"
    return "object"


def _cell(value: Any) -> Any:
    """A copy of `value` with dicts for models, because `to_csv` would write their short reprs."""
    if isinstance(value, Model):
        return {field.name: _cell(getattr(value, field.name)) for field in fields_of(type(value))}
    if isinstance(value, dict):
        return {key: _cell(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cell(item) for item in value]
    if isinstance(value, datetime) and _fits_utc(value):
        return value.astimezone(UTC)
    return value


def _fits_utc(moment: datetime) -> bool:
    """Some systems write "never" as the first or last day there is, and an offset overflows it."""
    return moment.tzinfo is not None and _FIRST_TIME <= moment <= _LAST_TIME
