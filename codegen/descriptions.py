"""The rule that everything a user passes has a description. A result's field may go without."""

from collections.abc import Iterable

from codegen.api import GenerationError
from codegen.definitions import Module
from codegen.resources import Resource


def require_descriptions(resources: Iterable[Resource], parameters: Iterable[Module]) -> None:
    """Raise one error that lists every argument and parameter field with no description."""
    missing = [
        f"{resource.accessor}.{method.name}({parameter.name})"
        for resource in resources
        for method in resource.methods
        for parameter in method.parameters
        if not parameter.description
    ]
    missing += [
        f"{definition.name}.{attribute.name}"
        for module in parameters
        for definition in module.definitions
        for attribute in definition.attributes
        if not attribute.description
    ]
    if missing:
        listed = "\n".join(missing)
        raise GenerationError(f"Describe these in openapi/overlay/descriptions:\n{listed}")
