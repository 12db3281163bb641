"""Reads the CLI's response to `mcp_set_servers`, to find the servers that it did not start."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from nexus.cortex._secrets import SecretMasker


def missing_servers(
    names: Iterable[str], report: Mapping[str, Any], masker: SecretMasker
) -> str | None:
    """A sentence for each server that `report` does not confirm, or `None` if it confirms all."""
    added, errors = report.get("added"), report.get("errors") or {}
    problems = []
    for name in names:
        # A server can be listed as added and still have failed to connect.
        has_failed = name in errors if isinstance(errors, Mapping) else True
        if has_failed:
            reason = masker.mask(errors[name] if isinstance(errors, Mapping) else errors)
            problems.append(f"The MCP server {name!r} did not start: {reason}")
        elif not isinstance(added, list) or name not in added:
            problems.append(f"The CLI did not confirm the MCP server {name!r}. It may be too old.")
    return "\n".join(problems) or None
