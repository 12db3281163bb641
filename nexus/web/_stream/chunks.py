"""The chunks that Nexus publishes, in the form that version 7 of `ai` accepts.

`ai` ignores a key that it does not know, but gives up on the whole answer at an unknown type, an
unknown finish reason, or a field of the wrong type, `null` included. `interop/browser` checks what
gets through against the schema in `ai` itself.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

_FINISH_REASONS: Final = ("stop", "length", "content-filter", "tool-calls", "error", "other")

# Each type's required fields, then its optional ones.
_TOOL: Final = "providerExecuted providerMetadata toolMetadata dynamic"
_SHAPES: Final = {
    kind: (required.split(), optional.split())
    for kind, required, optional in [
        ("start", "", "messageId messageMetadata"),
        ("start-step", "", ""),
        ("text-start", "id", "providerMetadata"),
        ("text-delta", "id delta", "providerMetadata"),
        ("text-end", "id", "providerMetadata"),
        ("reasoning-start", "id", "providerMetadata"),
        ("reasoning-delta", "id delta", "providerMetadata"),
        ("reasoning-end", "id", "providerMetadata"),
        ("reasoning-file", "url mediaType", "providerMetadata"),
        ("tool-input-start", "toolCallId toolName", f"{_TOOL} title"),
        ("tool-input-delta", "toolCallId inputTextDelta", ""),
        ("tool-input-available", "toolCallId toolName input", f"{_TOOL} title"),
        ("tool-input-error", "toolCallId toolName input errorText", f"{_TOOL} title"),
        ("tool-approval-request", "approvalId toolCallId", "reason isAutomatic signature"),
        (
            "tool-approval-response",
            "approvalId approved",
            "reason providerExecuted providerMetadata",
        ),
        ("tool-output-available", "toolCallId output", f"{_TOOL} preliminary"),
        ("tool-output-error", "toolCallId errorText", _TOOL),
        ("tool-output-denied", "toolCallId", ""),
        ("source-url", "sourceId url", "title providerMetadata"),
        ("source-document", "sourceId mediaType title", "filename providerMetadata"),
        ("file", "url mediaType", "providerMetadata"),
        ("custom", "kind", "providerMetadata"),
        ("data-*", "data", "id transient"),
        ("message-metadata", "messageMetadata", ""),
        ("finish-step", "", ""),
        ("finish", "", "finishReason messageMetadata"),
        ("abort", "", "reason"),
        ("error", "errorText", ""),
    ]
}

_ANY_JSON: Final = ("input", "output", "data", "messageMetadata")
_FLAGS: Final = "approved dynamic isAutomatic preliminary providerExecuted transient"
# The check for each field that is not a string.
_CHECKS: Final[dict[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(_ANY_JSON, lambda value: True),
    **dict.fromkeys(_FLAGS.split(), lambda value: isinstance(value, bool)),
    "finishReason": lambda value: value in _FINISH_REASONS,
    "toolMetadata": lambda value: isinstance(value, dict),
    "providerMetadata": lambda value: (
        isinstance(value, dict) and all(isinstance(entry, dict) for entry in value.values())
    ),
}


def acceptable(frame: dict[str, Any]) -> dict[str, Any] | None:
    """`frame` without the optional fields that `ai` would fail on, or `None` if it is unusable."""
    kind = str(frame.get("type"))
    shape = _SHAPES.get("data-*" if kind.startswith("data-") else kind)
    if shape is None:
        return None
    required, optional = shape
    # A null is dropped under an unknown key too, because a later `ai` may know that key.
    chunk = {
        key: value
        for key, value in frame.items()
        if value is not None and (key not in optional or _fits(key, value))
    }
    for key in required:
        if not _fits(key, chunk.setdefault(key, None)):
            return None
    return chunk


def _fits(key: str, value: object) -> bool:
    return _CHECKS[key](value) if key in _CHECKS else isinstance(value, str)
