"""Typed output: reading what a task, a workflow or Cortex returned as the user's `output_type`.

pydantic is imported only when an `OutputType` is made, so `parse_json` works without it.
"""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping
from typing import Any

_PROBLEMS_SHOWN = 10

# The start or end of a Markdown code fence. It begins or ends its line, so it cannot be a part of a
# JSON string.
_FENCE = re.compile(
    r"(?<![`~])(?:`{3,}|~{3,})[\w+-]*[ \t\r]*$|^[ \t]*(?:`{3,}|~{3,})[ \t]*(?:json)?",
    re.MULTILINE | re.IGNORECASE,
)


class OutputError(ValueError):
    """The output is not what was asked for. Only a validator's own words can quote it."""


def parse_json(text: str) -> Any:
    """The JSON value that `text` is, or that a Markdown code fence in it holds."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text)
    values = []
    for block in _FENCE.split(text)[1::2]:
        with contextlib.suppress(ValueError, RecursionError):
            values.append(json.loads(block))
    if len(values) > 1:
        raise OutputError("it has JSON in several code fences")
    if not values:
        raise OutputError("it is not JSON")
    return values[0]


class OutputType:
    """The user's type. Making one raises `ImportError` without pydantic, or `TypeError`."""

    def __init__(self, output_type: Any) -> None:
        try:
            import pydantic
        except ImportError:
            raise ImportError(
                "output_type needs pydantic, which comes with the 'pydantic' extra."
            ) from None
        if isinstance(output_type, Mapping | str):
            raise TypeError("output_type must be a type, not a JSON schema or a type's name.")
        try:
            self._adapter = pydantic.TypeAdapter(output_type)
            self._adapter.core_schema["type"]  # raises if the type names an undefined class
        except Exception as error:  # Depending on the type, pydantic raises unrelated classes.
            raise TypeError(f"output_type cannot be used: {error}") from error
        self._invalid = pydantic.ValidationError

    def json_schema(self) -> dict[str, Any]:
        """The type's JSON schema. Raises `TypeError` if it has none."""
        try:
            return self._adapter.json_schema()
        except Exception as error:
            raise TypeError(f"output_type cannot be used: {error}") from error

    def read(self, output: object) -> Any:
        """`output` as the type. Text that does not fit as it is gets parsed as JSON."""
        try:
            return self.validate(output)
        except OutputError as misfit:
            if not isinstance(output, str):
                raise
            try:
                value = parse_json(output)
            except OutputError as not_json:
                if output != output.strip():  # a label and a line break, say
                    return self.read(output.strip())
                raise OutputError(f"{not_json}, and as text: {misfit}") from None
        return self.validate(value)

    def validate(self, value: object) -> Any:
        """A JSON value as the type."""
        try:
            # Given JSON text, strict types read dates, tuples and enums too.
            return self._adapter.validate_json(json.dumps(value))
        except self._invalid as error:
            # pydantic's own text quotes a shortened input, which could show half of a secret.
            problems = [
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}".removeprefix(": ")
                for each in error.errors()[:_PROBLEMS_SHOWN]
            ]
        except Exception as error:  # say, from a validator that expects a dict and gets text
            problems = [f"a validator raised {error!r}"]
        raise OutputError("; ".join(problems))
