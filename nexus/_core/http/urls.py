"""URLs. Whatever a caller passes stays one value: it never adds a segment, a key or a host."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Final
from urllib.parse import quote, unquote, urlsplit

from nexus._core.serde.values import as_scalar, is_list, type_name
from nexus._core.unset import UNSET, Unset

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
    """A path that a caller wrote out, with or without the API's prefix, as a route."""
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
        for item in _query_items(value)
        if item is not None
    ]
    return "?" + "&".join(pairs) if pairs else ""


def field_text(name: str, value: object) -> str:
    """One value of a query or a form, as the text that the server expects."""
    scalar = as_scalar(name, value)
    if scalar is None:
        raise TypeError(f"{name} must be text, a number, a bool or a time, not {type_name(value)}")
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def comma_separated(name: str, values: Any) -> Any:
    """A query's list as one value, for the routes that do not take a repeated key."""
    if not is_list(values):
        return values
    items = [field_text(name, value) for value in values]
    if any("," in item for item in items):
        raise ValueError(f"An item of {name} has a comma, so the server would read it as two.")
    return ",".join(items)


def flag(name: str, value: object, sent: str) -> str | Unset:
    """The query value `sent` if a flag is on. Truthiness would take `force="false"` for a yes."""
    if value is None or value is UNSET:
        return UNSET
    is_on = as_scalar(name, value)
    if not isinstance(is_on, bool):
        raise TypeError(f"{name} must be True or False, not {type_name(value)}")
    return sent if is_on else UNSET


def _query_items(value: Any) -> Iterable[object]:
    # An iterator is refused: a retry or a later page would find it empty, and lose the filter.
    return value if hasattr(value, "__len__") and is_list(value) else [value]


@functools.lru_cache(maxsize=1024)
def _template(route: str) -> str:
    return _PLACEHOLDER.sub("{}", route)


def _segment(name: str, value: object) -> str:
    if type(value) is str and value.isascii() and value.replace("-", "").isalnum():
        return value  # the usual case: nothing to strip or to encode
    scalar = None if isinstance(value, date) else as_scalar(name, value)
    if type(scalar) not in (str, int):
        raise TypeError(f"{name} must be a str or a UUID, not {type_name(value)}")
    text = str(scalar).removeprefix("\ufeff").strip()  # the first id in a file may carry its BOM
    if text in ("", ".", ".."):  # each would address another route
        raise ValueError(f"{name} must not be blank, '.' or '..'")
    return quote(text, safe="")
