"""The base class of the analytics query results, which the generator names."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from nexus._core.model import Model
from nexus.errors import NexusError, NexusJobError

if TYPE_CHECKING:
    from pandas import DataFrame


class QueryResult(Model):
    """The rows of a query. A failed or cut one is a 200 too, and must not pass for a whole one."""

    __slots__ = ()

    def to_dataframe(self) -> DataFrame:
        """The rows as a pandas DataFrame, under the query's own column names.

        Raises `NexusJobError` if the query failed, and warns if the server cut the rows short.
        The rows are already here, so this is not awaited. Needs the `notebook` extra.
        """
        return frame_of_query(self)


def frame_of_query(result: Any) -> DataFrame:
    """Call it straight from a public function: the warning is laid at that function's caller."""
    from nexus._notebook.frames import frame_of_records

    if result.error:
        raise NexusJobError(f"The query failed: {result.error}", last=result)
    if not isinstance(result.rows, list):
        raise NexusError("The answer to the query holds neither a list of rows nor an error.")
    if result.truncated:
        warnings.warn(
            f"The server cut the result short: these are only its first {len(result.rows)} rows.",
            stacklevel=3,
        )
    fields = result.fields if isinstance(result.fields, list) else []
    names = [getattr(field, "name", None) for field in fields]
    return frame_of_records(result.rows, [name for name in names if isinstance(name, str)])
