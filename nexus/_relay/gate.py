"""Who may use the routes. Each turn costs money, so whatever is in doubt is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable
from uuid import UUID

from nexus._relay.messages import Refusal, Visit

_ORIGIN = re.compile(r"[a-z][a-z\d+.-]*://([\w.-]+|\[[\da-f:.]+\])(:\d+)?", re.ASCII)


class Gate:
    """Lets in the app's own pages and its own users."""

    def __init__(self, *, anonymous: bool, trusted_origins: Iterable[str]) -> None:
        if not isinstance(anonymous, bool):  # "false", read from the environment, would open it
            raise TypeError(f"anonymous must be True or False, not {anonymous!r}")
        if isinstance(trusted_origins, str):
            raise TypeError("trusted_origins takes a list of origins: put it in [ ].")
        self._anonymous = anonymous
        self._trusted = frozenset(map(_as_browsers_spell_it, trusted_origins))

    def check_origin(self, visit: Visit) -> None:
        """Refuse a request that another site's page made with the visitor's cookies.

        This stands in for a CSRF token, which `ai` does not send. A browser sets at least one of
        the two headers on every POST, and no page can change them.
        """
        site, origin = visit.header("Sec-Fetch-Site"), visit.header("Origin")
        if site is not None:
            is_ours = site in ("same-origin", "none")
        else:  # not by scheme, which an app behind a TLS proxy may not know
            is_ours = origin is None or origin.partition("://")[2] == visit.host.lower()
        if not is_ours and origin not in self._trusted:
            raise Refusal(403, "This chat does not take requests from other sites.")

    def identify(self, visit: Visit) -> str | None:
        """The visitor's user id, or `None` for an anonymous one who is let in."""
        user = visit.user()
        if user is None or user == "":
            if self._anonymous:
                return None
            raise Refusal(401, "Sign in to chat.")
        # Any object has a `str`: that of Django's `AnonymousUser` would sign everybody in.
        if isinstance(user, bool) or not isinstance(user, str | int | UUID):
            raise TypeError(
                "user must return an id (a str, an int or a UUID) or None, "
                f"not {type(user).__name__}"
            )
        return str(user)


def _as_browsers_spell_it(origin: str) -> str:
    text = origin.strip().lower().rstrip("/")
    if not _ORIGIN.fullmatch(text):
        raise ValueError(
            "A trusted origin is a scheme and a host with no path or wildcard, "
            f"such as 'https://app.example.com', not {origin!r}"
        )
    return text.removesuffix(":443" if text.startswith("https:") else ":80")
