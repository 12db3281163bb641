"""`nexus.to_dataframe`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

from nexus._core.model import Model
from nexus._core.serde.fields import is_model
from nexus._notebook.columns import alternatives

if TYPE_CHECKING:
    from pandas import DataFrame


def to_dataframe(models: Iterable[Model] | Model, *, of: Any = None) -> DataFrame:
    """A pandas DataFrame with a row for each model. Needs the `notebook` extra.

    Columns are the models' attributes, and a nested model's are `parent.child`.

    Args:
        models: Any results of the SDK, or just one. A page of the sync client gives its items and
            all later ones, and an analytics query its rows.
        of: The models' class, or a union of classes. With it, an empty list has columns too.
    """
    from nexus._notebook.frames import frame_of_models

    if not all(map(is_model, alternatives(of))):
        raise TypeError(f"`of` must be a class from nexus.models, not {of!r}")
    if isinstance(models, Model) and hasattr(models, "_dataframe"):  # a page or a query's result
        return cast("DataFrame", models._dataframe())
    return frame_of_models([models] if isinstance(models, Model) else _rows(models), of)


def _rows(models: Iterable[Model]) -> list[Model]:
    if isinstance(models, str | bytes | Mapping) or not isinstance(models, Iterable):
        raise TypeError(f"to_dataframe takes models, not a {type(models).__name__}")
    rows = list(models)
    # Among models, any other value is a row that the server sent in another shape, so it is kept.
    if rows and not any(isinstance(row, Model) for row in rows):
        raise TypeError(
            f"to_dataframe takes models, and these are of type {type(rows[0]).__name__}. "
            "For plain data, use pandas.DataFrame."
        )
    return rows
