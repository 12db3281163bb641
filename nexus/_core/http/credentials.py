"""Which headers carry a credential, what may go into a header, and how secrets stay out of text.

No error message here repeats the value that it refuses, because that value may be a secret.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from nexus._core.serde.values import plain_text, type_name

API_KEY_HEADER: Final = "api-key"
TOKEN_HEADER: Final = "x-chat-session-token"
CREDENTIAL_HEADERS: Final = (API_KEY_HEADER, TOKEN_HEADER)
ORGANIZATION_HEADER: Final = "organization-id"

_SHORTEST_SECRET = 8  # anything shorter is a placeholder, and would match innocent text


def fits_header(text: str) -> bool:
    """Whether `text` would arrive unchanged, and could not end its header."""
    return text.isascii() and text.isprintable()


def header_value(name: str, value: object) -> str:
    """`value` without the white space that files and terminals add. `name` is for the error."""
    if type(value) is not str and not isinstance(value := plain_text(value), str):
        raise TypeError(f"{name} must be a str, not {type_name(value)}")
    text = value.strip()
    if not text:
        raise ValueError(f"{name} is blank")
    if not fits_header(text):
        raise ValueError(
            f"{name} holds a line break, a control character or a character outside ASCII, "
            "so it cannot be sent in an HTTP header"
        )
    return text


def redact(text: str, sent: Mapping[str, str]) -> str:
    """`text` without the credential among the `sent` headers, which a peer may have echoed."""
    for name in CREDENTIAL_HEADERS:
        if len(secret := sent.get(name, "")) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[redacted]")
    return text
