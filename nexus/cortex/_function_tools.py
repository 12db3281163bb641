"""Makes a tool of a plain function, for the option `tools`. pydantic reads its signature."""

from __future__ import annotations

import inspect
import re
import typing
from collections.abc import Callable
from typing import Any

from nexus._core.output import OutputError, OutputType
from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._tools import Tool

FUNCTION_SERVER = "python"
FUNCTION_PREFIX = f"mcp__{FUNCTION_SERVER}__"


def function_tool(function: Any, *, allow_async: bool) -> Tool:
    if isinstance(function, Tool):
        return function
    if isinstance(function, str):
        raise CortexError(
            f"tools takes Python functions, not names such as {function!r}. "
            "To choose among the built-in tools, use allowed_tools and disallowed_tools."
        )
    check.callback("Each of tools", function, allow_async=allow_async)
    name = getattr(function, "__name__", "")
    if isinstance(function, type) or not re.fullmatch(r"\w+", name, re.ASCII):
        raise CortexError("Each of tools must be a function from `def`, with a name in ASCII.")
    try:
        parameters = list(inspect.signature(function).parameters.values())
        arguments_type = OutputType(_argument_collector(function, parameters))
        schema = arguments_type.json_schema()
    except ImportError:
        raise CortexError("tools needs pydantic, which comes with the 'pydantic' extra.") from None
    except (NameError, TypeError, ValueError) as error:
        raise CortexError(f"{name} cannot be a tool: {error.__cause__ or error}") from None
    check.to_json(f"The schema of {name}", schema)
    positional = [each.name for each in parameters if each.kind is each.POSITIONAL_ONLY]

    def handler(arguments: Any) -> Any:
        try:
            values = arguments_type.validate(arguments)
        except OutputError as error:
            raise CortexError(f"Invalid arguments: {error}.") from None
        return function(*[values.pop(each) for each in positional], **values)

    return Tool(name, inspect.getdoc(function) or "", schema, handler)


def _argument_collector(
    function: Callable[..., Any], parameters: list[inspect.Parameter]
) -> Callable[..., dict[str, Any]]:
    """A function that takes `parameters` by name, and returns their values.

    pydantic validates a function's arguments by calling it. With this one, an error from inside
    the user's function is not mistaken for a bad argument.
    """
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters):
        raise TypeError("the agent cannot see what *args or **kwargs take.")

    def collect(**values: Any) -> dict[str, Any]:
        return values

    by_name = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    collect.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    collect.__annotations__ = {
        each.name: each.annotation for each in parameters if each.annotation is not each.empty
    }
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    collect.__annotations__ = typing.get_type_hints(collect, namespace, include_extras=True)
    return collect
