"""Refuses every route to the mode `bypassPermissions` unless the user has permitted it."""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import frozen

from nexus.cortex import _checks as check
from nexus.cortex._errors import CortexError
from nexus.cortex._options import PermissionMode


@frozen
class BypassPolicy:
    """`is_permitted` is the option `allow_dangerously_skip_permissions`."""

    is_permitted: bool

    def check_mode(self, mode: object) -> str:
        """Return `mode` if it is a permission mode that may be used."""
        if check.choice("permission_mode", mode, PermissionMode) == "bypassPermissions":
            self._require_permission('The mode "bypassPermissions"')
        return str(mode)

    def check_json(self, route: str, value: object) -> None:
        """Check JSON for the CLI, in which a mode may be set at any depth."""
        if _sets_bypass(value):
            self._require_permission(route)

    def check_flag(self, name: str, value: object) -> None:
        """Check a flag from `extra_args`."""
        # Argument parsers accept prefixes and other spellings of a flag, so this matches widely.
        if re.search("^danger|^bypass|dangerously|bypasspermissions", letters(f"{name} {value}")):
            self._require_permission("extra_args")

    def _require_permission(self, route: str) -> None:
        if not self.is_permitted:
            raise CortexError(
                f"{route} would bypass permissions, which needs "
                "allow_dangerously_skip_permissions=True."
            )


def letters(name: object) -> str:
    """A name in lower case and without punctuation, so that its spellings compare equal."""
    return re.sub("[^a-z]", "", str(name).lower())


def _sets_bypass(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(
            (letters(key).endswith("mode") and inner == "bypassPermissions") or _sets_bypass(inner)
            for key, inner in value.items()
        )
    return isinstance(value, list | tuple) and any(map(_sets_bypass, value))
