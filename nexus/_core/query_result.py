"""The base class of the analytics query results, which the generator names."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

from nexus._core.model import Model
from nexus.errors import NexusError, NexusJobError

if TYPE_CHECKING:
    from pandas import DataFrame


class QueryResult(Model):
    """The rows of a query. Status 200 does not show that the query worked or is complete."""

    __slots__ = ()

    def to_dataframe(self) -> DataFrame:
        """The rows as a pandas DataFrame, under the query's own column names.

        Raises `NexusJobError` if the query failed, and warns if the server cut the rows short.
        The rows are already here, so this is not awaited. Needs the `notebook` extra.
        """
        return self._dataframe()

    def _dataframe(self: Any) -> DataFrame:
        """Call this directly from a public function: the warning names that function's caller."""
        from nexus._notebook.frames import frame_of_records

        if self.error:
            raise NexusJobError(f"The query failed: {self.error}", last=self)
        if not isinstance(self.rows, list):
            raise NexusError("The response to the query holds neither a list of rows nor an error.")
        if self.truncated:
            warnings.warn(
                f"The server cut the result short: these are only its first {len(self.rows)} rows.",
                stacklevel=3,
            )
        fields = self.fields if isinstance(self.fields, list) else []
        names = [getattr(field, "name", None) for field in fields]
        return frame_of_records(self.rows, [name for name in names if isinstance(name, str)])
