"""Checks on what the user passes in.

An error names the option and the fault, and quotes a value only where it cannot be a secret.
"""

from __future__ import annotations

import inspect
import os
import re
import uuid
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from nexus.cortex._errors import CortexError


def wrong(name: str, wanted: str, value: object) -> CortexError:
    return CortexError(f"{name} must be {wanted}, not {type(value).__name__}.")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, "a string", value)
    return value


def switch(name: str, value: object) -> bool:
    # Strict, because "false" from a settings file is true.
    if not isinstance(value, bool):
        raise wrong(name, "True or False", value)
    return value


def positive(name: str, value: Any, *, whole: bool = True) -> Any:
    if isinstance(value, bool) or not isinstance(value, int if whole else int | float):
        raise wrong(name, "a whole number" if whole else "a number", value)
    if not value > 0:
        raise CortexError(f"{name} must be above zero, not {value}.")
    return value


def choice(name: str, value: Any, literal: Any) -> Any:
    if value not in get_args(literal):
        raise CortexError(f"{name} must be one of {', '.join(get_args(literal))}; got {value!r}.")
    return value


def items(name: str, value: object) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise wrong(name, "a list", value)
    return list(value)


def mapping(name: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise wrong(name, "a dict", value)
    return value


def path(name: str, value: object) -> str:
    """A path, with `~` expanded, since no shell will do that."""
    if not isinstance(value, str | os.PathLike):
        raise wrong(name, "a path", value)
    if not os.fspath(value):
        raise CortexError(f"{name} is empty.")
    return os.path.expanduser(os.fsdecode(value))


def flag_value(name: str, value: object) -> str:
    """A word of the command line that the CLI cannot take for a flag."""
    word = str(value) if isinstance(value, uuid.UUID) else text(name, value).strip()
    if not word:
        raise CortexError(f"{name} is empty.")
    if word.startswith("-"):
        raise CortexError(f'{name} must not start with "-": the CLI would read it as a flag.')
    return word


def is_async(function: object) -> bool:
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))


def callback(name: str, value: Any, *, awaits: bool) -> Any:
    if not callable(value):
        raise wrong(name, "a function", value)
    if is_async(value) and not awaits:
        raise CortexError(f"{name} must be a plain function here, not an `async def`.")
    return value


def permit_bypass(route: str, permitted: bool) -> None:
    if not permitted:
        raise CortexError(
            f"{route} would bypass permissions, which needs "
            "allow_dangerously_skip_permissions=True."
        )


def letters(word: object) -> str:
    """What is left of a name without its case and punctuation."""
    return re.sub("[^a-z]", "", str(word).lower())


def sets_bypass(value: object) -> bool:
    """Whether JSON for the CLI switches to the bypass mode, at any depth."""
    if isinstance(value, Mapping):
        return any(
            (letters(key).endswith("mode") and inner == "bypassPermissions") or sets_bypass(inner)
            for key, inner in value.items()
        )
    return isinstance(value, list | tuple) and any(map(sets_bypass, value))
