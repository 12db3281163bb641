"""Imports that wait until they are needed, and the error for one that needs an extra."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Generic, TypeVar, overload

R = TypeVar("R")


def on_first_use(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """A module `__getattr__` that imports each name from its module in `homes`.

    A name whose home is `<package>.<name>` stands for that submodule itself.
    """

    def load(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = import_module(homes[name])
        return home if homes[name] == f"{package}.{name}" else getattr(home, name)

    return load


class resource_property(Generic[R]):
    """A cached property for a method that imports a resource and builds it on `self._driver`.

    Read from the class, it gives the resource's class, where `functools.cached_property` gives
    itself. That is how `unittest.mock.create_autospec` finds the resource's methods.
    """

    def __init__(self, build: Callable[[Any], R]) -> None:
        self._build = build
        self.__doc__ = build.__doc__

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> type[R]: ...

    @overload
    def __get__(self, instance: object, owner: type | None = None) -> R: ...

    def __get__(self, instance: object, owner: type | None = None) -> R | type[R]:
        if instance is None:
            # A resource only stores its driver, so one can be built without it to learn its class.
            return type(self._build(SimpleNamespace(_driver=None)))
        # Later reads find it in the instance. `setdefault` gives racing threads the same object.
        resource: R = vars(instance).setdefault(self._build.__name__, self._build(instance))
        return resource


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap imports, so that the error for a missing package names the extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {error.name}, which comes with the {extra!r} extra of agent-nexus-sdk. "
            f'In a clone of the SDK, run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
