"""Who may use the routes, and whose chats they see. Whatever is in doubt is refused."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from typing import Final
from uuid import UUID

from nexus._core.log import logger
from nexus.web._hooks import UserId
from nexus.web._http import Refusal, WebRequest

VISITOR_COOKIE: Final = "nexus_visitor"

_VISITOR_ID: Final = re.compile(r"[\w-]{43}", re.ASCII)
_YEAR: Final = 365 * 24 * 3600
_ORIGIN: Final = re.compile(r"[a-z][a-z\d+.-]*://([\w.-]+|\[[\da-f:.]+\])(:\d+)?", re.ASCII)


class Gate:
    """Lets in the app's own pages, and gives each anonymous visitor an identity."""

    def __init__(self, trusted_origins: Iterable[str]) -> None:
        if isinstance(trusted_origins, str):
            raise TypeError("trusted_origins takes a list of origins: put it in [ ].")
        self._trusted = frozenset(map(_normalized_origin, trusted_origins))

    def check_origin(self, request: WebRequest) -> None:
        """Refuse a request that another site's page made with the visitor's cookies.

        This replaces a CSRF token, which `ai` does not send. A browser sets at least one of the
        two headers on every request but a GET, and no page can change them.
        """
        site, origin = request.header("Sec-Fetch-Site"), request.header("Origin")
        if site is not None:
            is_ours = site in ("same-origin", "none")
        else:
            is_ours = origin is None or _is_origin_of(request, origin)
        if not is_ours and origin not in self._trusted:
            logger.warning(
                "Refused a chat request from the origin %.200r to %.200r. If that page is yours, "
                "add its origin to trusted_origins, or make your proxy pass on the Host header.",
                origin,
                f"{'https' if request.is_secure else 'http'}://{request.host}",
            )
            raise Refusal(403, "This chat does not take requests from other sites.")

    def visitor(self, request: WebRequest) -> tuple[str, str | None]:
        """An anonymous visitor's id and, if it is new, the `Set-Cookie` value that keeps it."""
        if _VISITOR_ID.fullmatch(known := request.cookie(VISITOR_COOKIE) or ""):
            return known, None
        if self._is_from_trusted_site(request):  # a browser would not send a Lax cookie from there
            policy = "SameSite=None; Secure; Partitioned"
        else:
            policy = "SameSite=Lax; Secure" if _is_https(request) else "SameSite=Lax"
        new = secrets.token_urlsafe(32)
        return new, f"{VISITOR_COOKIE}={new}; Max-Age={_YEAR}; Path=/; HttpOnly; {policy}"

    def _is_from_trusted_site(self, request: WebRequest) -> bool:
        site, origin = request.header("Sec-Fetch-Site"), request.header("Origin")
        if origin is None or origin not in self._trusted:
            return False
        if site is not None:
            return site == "cross-site"
        return _is_https(request) and not _is_origin_of(request, origin)


def checked_user(user: object) -> UserId | None:
    """What the app's `user` function returned, as an id or `None`."""
    if user is None or user == "":
        return None
    # Not `str(user)`: the text of Django's `AnonymousUser` would sign everybody in as one user.
    if isinstance(user, bool) or not isinstance(user, str | int | UUID):
        raise TypeError(
            f"user must return an id (a str, an int or a UUID) or None, not {type(user).__name__}"
        )
    return user


def _is_origin_of(request: WebRequest, origin: str) -> bool:
    """The scheme is not compared, because an app behind a TLS proxy may not know its own."""
    return origin.partition("://")[2] == request.host.lower()


def _is_https(request: WebRequest) -> bool:
    """These headers need no trust: a visitor who forges them only loses their own cookie."""
    origin = request.header("Origin") or ""
    is_forwarded = request.header("X-Forwarded-Proto") == "https"
    return request.is_secure or is_forwarded or origin.startswith("https:")


def _normalized_origin(origin: str) -> str:
    """`origin` as a browser spells it in the `Origin` header."""
    text = origin.strip().lower().rstrip("/")
    if not _ORIGIN.fullmatch(text):
        raise ValueError(
            "A trusted origin is a scheme and a host with no path or wildcard, "
            f"such as 'https://app.example.com', not {origin!r}"
        )
    return text.removesuffix(":443" if text.startswith("https:") else ":80")
