"""The default of every optional argument, as distinct from `None`, which can mean JSON `null`."""

import enum
from typing import Final, Literal


class Unset(enum.Enum):
    """The type of `UNSET`, for annotations."""

    UNSET = enum.auto()

    def __bool__(self) -> Literal[False]:
        return False

    def __repr__(self) -> str:
        return "UNSET"


UNSET: Final = Unset.UNSET
"""Stands for an argument that was left out, and so is not sent."""
