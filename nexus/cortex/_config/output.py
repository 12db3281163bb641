"""The option `output_type`. This is the only place that imports pydantic, and only when asked."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from nexus.cortex._errors import CortexError
from nexus.cortex._secrets import SecretMasker

_PROBLEMS_SHOWN = 10


class OutputValidator:
    """The JSON schema of the user's type, and a way to read an answer as that type."""

    def __init__(self, output_type: Any, masker: SecretMasker) -> None:
        try:
            import pydantic
        except ImportError:
            raise CortexError(
                "output_type needs pydantic, which comes with the 'pydantic' extra."
            ) from None
        if isinstance(output_type, Mapping | str):
            raise CortexError("output_type must be a type. For a JSON schema, use output_format.")
        try:
            self._adapter = pydantic.TypeAdapter(output_type)
            self.schema = self._adapter.json_schema()
        except Exception as error:  # Depending on the type, pydantic raises unrelated classes.
            raise CortexError(f"output_type cannot be used: {error}") from error
        self._invalid, self._masker = pydantic.ValidationError, masker

    def validate(self, frame: Mapping[str, Any]) -> tuple[Any, str | None]:
        """The answer in a result frame and `None`, or `None` and the reason why it is invalid."""
        # Validating JSON rather than Python values lets strict types read dates, tuples and enums.
        structured, text = frame.get("structured_output"), frame.get("result")
        if structured is not None:
            text = json.dumps(structured)
        if not isinstance(text, str):
            return None, "The turn ended without an answer to read as output_type."
        try:
            return self._adapter.validate_json(text), None
        except self._invalid as error:
            # pydantic's own text quotes a shortened input, which could show half of a secret.
            problems = [
                f"{'.'.join(map(str, each['loc'])) or 'the answer'}: {each['msg']}"
                for each in error.errors()[:_PROBLEMS_SHOWN]
            ]
            reasons = self._masker.mask("; ".join(problems))
            return None, f"The answer does not fit output_type. {reasons}"
