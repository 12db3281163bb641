"""Imports that wait until they are needed, and what to say when one needs an extra."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """A module `__getattr__` that takes each name from its home module, or is that module."""

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = import_module(homes[name])
        return home if homes[name] == f"{package}.{name}" else getattr(home, name)

    return load


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around imports: turn a missing package into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {error.name}, which comes with the {extra!r} extra of agent-nexus-sdk. "
            f'In a clone of the SDK, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
