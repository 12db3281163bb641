"""Where a client's key, URL and organization come from.

An argument comes first, then a profile of the vendor CLI's login, then the environment.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from nexus._core.http.credentials import header_value
from nexus._core.http.urls import normalize_base_url
from nexus._core.record import record
from nexus._core.serde.values import plain_text
from nexus.errors import NexusError

DEFAULT_BASE_URL: Final = "https://api.nexusgpt.io"


@record
class Settings:
    """Which service a client talks to, and as whom. It holds the key, so it has no repr."""

    base_url: str
    api_key: str | None = None
    organization_id: str | None = None


def keyless_settings(base_url: str | None) -> Settings:
    """The settings of a client that holds no API key, and looks for none."""
    if base_url is None:
        base_url = _environment("NEXUS_BASE_URL") or DEFAULT_BASE_URL
    return Settings(normalize_base_url(cleaned(base_url)))


def keyed_settings(
    api_key: str | None, base_url: str | None, organization_id: str | None, profile: str | None
) -> Settings:
    """The settings of a full client."""
    # A key from elsewhere must not be sent to the URL of a profile that the caller did not name.
    if profile is None and api_key is None and _environment("NEXUS_API_KEY") is None:
        profile = _environment("NEXUS_PROFILE")
    login = Settings("") if profile is None else _read_profile(cleaned(profile))

    if api_key is None:
        api_key = login.api_key or _environment("NEXUS_API_KEY")
    if api_key is None:
        raise NexusError("No API key: pass api_key= or set NEXUS_API_KEY.")
    if base_url is None:
        base_url = login.base_url or None
    if organization_id is None:
        organization_id = login.organization_id or _environment("NEXUS_ORGANIZATION_ID")
    service = keyless_settings(base_url).base_url
    return Settings(service, header_value("api_key", cleaned(api_key)), organization_id)


def cleaned(setting: Any) -> Any:
    """A setting without what its file put around it: an editor's BOM, or an env file's quotes."""
    if not isinstance(setting := plain_text(setting), str):
        return setting  # its own check names the type
    text = setting.removeprefix("\ufeff").strip()
    return text[1:-1] if text[:1] in ("'", '"') and text.endswith(text[0]) else text


def _environment(name: str) -> str | None:
    return cleaned(os.environ.get(name, "")) or None


def _read_profile(name: object) -> Settings:
    if not isinstance(name, str):
        raise TypeError(f"profile must be a str, not {type(name).__name__}")
    path = Path.home() / ".nexus-mcp" / "config.json"
    logins = _read_logins(path, name)
    if name not in logins:
        names = ", ".join(map(repr, sorted(logins))) or "none"
        raise ValueError(f"There is no profile {name!r} in {path}. Its profiles are: {names}.")
    if not logins[name].api_key:
        raise ValueError(f"The profile {name!r} in {path} has no apiKey.")
    return logins[name]


def _read_logins(path: Path, wanted: str) -> dict[str, Settings]:
    """The file holds keys. So no error here quotes it, or keeps it in a variable or a cause."""
    try:
        return {
            name: Settings(login.get("baseUrl") or "", login.get("apiKey"), login.get("orgId"))
            for name, login in json.loads(path.read_bytes())["profiles"].items()
            if isinstance(login, Mapping)
        }
    except FileNotFoundError:
        problem = "does not exist. Log in with the vendor's CLI first"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    except json.JSONDecodeError as error:
        problem = f"is not JSON. {error.msg}: line {error.lineno}, column {error.colno}"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        problem = 'is not JSON with an object named "profiles"'
    raise ValueError(f"Cannot use the profile {wanted!r}: {path} {problem}.")
