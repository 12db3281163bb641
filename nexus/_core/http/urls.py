"""URLs. Whatever a caller passes stays one value: it never adds a segment, a key or a host."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Mapping
from datetime import date
from typing import Final
from urllib.parse import quote, unquote, urlsplit
from uuid import UUID

from nexus._core.serde.jsontext import scalar_text
from nexus._core.unset import UNSET

API_PREFIX: Final = "/api/public/v1"

_PLACEHOLDER = re.compile(r"\{[^}]*\}")
_URL_SYNTAX = "/%:@!$&'()*+,;=?"  # kept in text that is already part of a URL
_HOST = re.compile(r"([\w.-]+|\[[\da-f:.]+\])(:\d+)?", re.ASCII)


def normalize_base_url(url: object) -> str:
    """The scheme, host and any path prefix of `url`. Errors omit it: it may hold a password."""
    if not isinstance(url, str):
        raise TypeError(f"base_url must be a str, not {type(url).__name__}")
    try:
        parts = urlsplit(url.strip())
        host = parts.netloc.lower().encode("idna").decode() if parts.port != 0 else ""
    except ValueError:
        raise ValueError("base_url has a malformed host or port") from None
    if parts.scheme not in ("http", "https"):
        raise ValueError("base_url must start with a scheme: https:// or http://")
    if not _HOST.fullmatch(host) or parts.query or parts.fragment:
        raise ValueError(
            "base_url must be a host with an optional port and path, "
            "and no user, password, query or fragment"
        )
    prefix = parts.path.rstrip("/").removesuffix(API_PREFIX)
    return f"{parts.scheme}://{host}{quote(prefix, safe=_URL_SYNTAX)}"


def normalize_path(path: str) -> str:
    """A path that a caller spelled out, with or without the API's prefix, as a route."""
    parts = urlsplit(path.strip(), allow_fragments=False)
    if parts.scheme or parts.netloc or parts.query:
        raise ValueError("path must be a route such as '/agents', with no host; use query= for ?…")
    if {".", ".."} & set(unquote(parts.path).split("/")):
        raise ValueError("path must not have a '.' or '..' segment")
    return quote(f"/{parts.path.lstrip('/')}".removeprefix(API_PREFIX), safe=_URL_SYNTAX)


def fill_route(route: str, parameters: Mapping[str, object]) -> str:
    """`route` with each placeholder, in order, replaced by one encoded segment."""
    return _template(route).format(*map(_segment, parameters.keys(), parameters.values()))


def query_string(query: Mapping[str, object]) -> str:
    """`?a=1&b=2`, or nothing if no value is given."""
    pairs = [
        f"{quote(name, safe='')}={quote(field_text(name, item), safe='')}"
        for name, value in query.items()
        if value is not UNSET
        for item in (value if isinstance(value, list | tuple | set | frozenset) else [value])
        if item is not None
    ]
    return "?" + "&".join(pairs) if pairs else ""


def field_text(name: str, value: object) -> str:
    """One value of a query or a form, spelled as the server reads it."""
    match value:
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case int() | float():
            if not math.isfinite(value):
                raise ValueError(f"{name} must be a finite number, not {value}")
            return str(value)
        case date() | UUID():
            return scalar_text(value)
    raise TypeError(f"{name} must be text, a number, a bool or a time, not {type(value).__name__}")


@functools.lru_cache(maxsize=1024)
def _template(route: str) -> str:
    return _PLACEHOLDER.sub("{}", route)


def _segment(name: str, value: object) -> str:
    if type(value) is str and value.isascii() and value.replace("-", "").isalnum():
        return value  # the usual case: nothing to strip or to encode
    if isinstance(value, bool) or not isinstance(value, str | UUID | int):
        raise TypeError(f"{name} must be a str or a UUID, not {type(value).__name__}")
    text = field_text(name, value).removeprefix("\ufeff").strip()  # a file's first id has its BOM
    if text in ("", ".", ".."):  # each would address another route
        raise ValueError(f"{name} must not be blank, '.' or '..'")
    return quote(text, safe="")
