"""The options `output_type` and `output_format`, which ask for an answer in JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from nexus._core.output import OutputError, OutputType, parse_json
from nexus.cortex._errors import CortexError
from nexus.cortex._secrets import SecretMasker


class OutputReader:
    """The JSON schema for the CLI, and a way to read an answer. Only `output_type` validates it."""

    def __init__(self, given: Mapping[str, Any], masker: SecretMasker) -> None:
        self._masker = masker
        self._type: OutputType | None = None
        self.schema: Mapping[str, Any]
        match given:
            case {"output_type": _, "output_format": _}:
                raise CortexError("Give output_type or output_format, not both.")
            case {"output_type": Mapping()}:
                raise CortexError("output_type must be a type. For a schema, use output_format.")
            case {"output_type": output_type}:
                try:
                    self._type = OutputType(output_type)
                    self.schema = self._type.json_schema()
                except (ImportError, TypeError) as error:
                    raise CortexError(str(error)) from error
            case {"output_format": {"type": "json_schema", "schema": Mapping() as schema}}:
                self.schema = schema
            case _:
                raise CortexError('output_format must be {"type": "json_schema", "schema": {...}}.')

    def read(self, frame: Mapping[str, Any]) -> tuple[Any, str | None]:
        """The answer in a result frame and `None`, or `None` and the reason why it is invalid."""
        try:
            answer = json_answer(frame)
            return answer if self._type is None else self._type.validate(answer), None
        except OutputError as error:
            option = "output_format" if self._type is None else "output_type"
            return None, f"The answer does not fit {option}: {self._masker.mask(str(error))}."


def json_answer(frame: Mapping[str, Any]) -> Any:
    """The answer in a result frame, from its own field or else from the text."""
    if frame.get("structured_output") is not None:
        return frame["structured_output"]
    if not isinstance(frame.get("result"), str):
        raise OutputError("the turn ended without an answer")
    return parse_json(frame["result"])
