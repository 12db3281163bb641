"""Shows the keywords behind `**options` to `inspect.signature`.

Type checkers read `Unpack[SomeTypedDict]`. IPython's completion, `help` and `create_autospec` do
not: they need a real signature.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from nexus._core.unset import UNSET

F = TypeVar("F", bound=Callable[..., Any])


def keywords_of(typed_dict: type, defaults: Mapping[str, object] | None = None) -> Callable[[F], F]:
    """A decorator that lists the keys of `typed_dict` in place of the last parameter."""
    keywords = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=(defaults or {}).get(name, UNSET),
            annotation=getattr(annotation, "__forward_arg__", annotation),
        )
        for name, annotation in typed_dict.__annotations__.items()
    ]

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        *named, _ = signature.parameters.values()
        vars(function)["__signature__"] = signature.replace(parameters=[*named, *keywords])
        return function

    return decorate
