"""A progress bar."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nexus._lazy import needs_extra

if TYPE_CHECKING:
    from tqdm import tqdm


def progress_bar(total: int | None, unit: str, *, done: int = 0, note: str = "") -> tqdm[Any]:
    # Not `tqdm.auto`: it warns in each kernel that lacks ipywidgets, and a text bar shows anywhere.
    with needs_extra("notebook"):
        from tqdm import tqdm
    return tqdm(total=total, unit=f" {unit}", initial=done, postfix=note)
