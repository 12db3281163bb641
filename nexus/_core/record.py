"""The decorator for internal classes that only carry values."""

from typing import TypeVar, dataclass_transform

import attrs

C = TypeVar("C", bound=type)


@dataclass_transform(eq_default=False)
def record(cls: C) -> C:
    """Give `cls` only an `__init__`. A repr could show a credential, and methods slow imports."""
    return attrs.define(cls, slots=False, eq=False, repr=False, match_args=False)
