"""A client's options, checked once, when the client is built."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Final, NoReturn, TypedDict

import attrs

from nexus._core.flow.callbacks import check_callback
from nexus._core.http.credentials import CREDENTIAL_HEADERS, header_value
from nexus._core.http.urls import normalize_base_url
from nexus._version import __version__
from nexus.errors import NexusError

if TYPE_CHECKING:
    from nexus._core.http.retry import RetryNotice
    from nexus.contract import ContractReport, ResponseContract

DEFAULT_BASE_URL: Final = "https://api.nexusgpt.io"

_MAX_SECONDS = 1_000_000  # sockets overflow not far above
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# Each request sets these for itself.
_RESERVED_HEADERS = {
    *CREDENTIAL_HEADERS,
    *("accept-encoding", "content-length", "content-type", "transfer-encoding"),
}


class ClientOptions(TypedDict, total=False):
    """The options that every client and `with_options` take. Durations are seconds.

    Attributes:
        timeout: One deadline for every operation. `None`, the default, gives each its own.
        stream_idle_timeout: The silence after which a stream counts as cut. Default: 45.
        max_retries: Further tries after a passing failure. `0` also turns resuming off. Default: 2.
        max_total_retry_wait: The most that one call waits between its tries in all. Default: 60.
        on_retry: Called with a `RetryNotice` before each such wait.
        default_headers: Sent with every request. A Nexus credential among them is dropped.
        response_contract: What to check answers against: `V1_RESPONSE_CONTRACT`.
        on_response_contract: Called with a `ContractReport` for each successful call.
    """

    timeout: float | None
    stream_idle_timeout: float
    max_retries: int
    max_total_retry_wait: float
    on_retry: Callable[[RetryNotice], object] | None
    default_headers: Mapping[str, str] | None
    response_contract: ResponseContract | None
    on_response_contract: Callable[[ContractReport], object] | None


@attrs.frozen(kw_only=True, eq=False, repr=False, slots=False)
class Config:
    """Everything that a flow needs to know of its client. It holds the key, so it has no repr."""

    base_url: str
    api_key: str | None = None
    headers: Mapping[str, str]  # names in lower case
    timeout: float | None = None
    stream_idle_timeout: float = 45.0
    max_retries: int = 2
    max_total_retry_wait: float = 60.0
    on_retry: Callable[[RetryNotice], object] | None = None
    response_contract: ResponseContract | None = None
    on_response_contract: Callable[[ContractReport], object] | None = None

    def __attrs_post_init__(self) -> None:
        if self.timeout is not None:
            check_seconds("timeout", self.timeout)
        check_seconds("stream_idle_timeout", self.stream_idle_timeout)
        check_pause("max_total_retry_wait", self.max_total_retry_wait)
        if type(self.max_retries) is not int or self.max_retries < 0:
            raise ValueError(f"max_retries must be an int, 0 or more, not {self.max_retries!r}")
        check_callback("on_retry", self.on_retry)
        check_callback("on_response_contract", self.on_response_contract)

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A Nexus client cannot be pickled, since that would store its credential. "
            "Build one in each process."
        )

    def with_options(self, options: ClientOptions) -> Config:
        """A copy with `options` laid over it. Default headers add to those already there."""
        if unknown := sorted(options.keys() - ClientOptions.__annotations__.keys()):
            known = ", ".join(ClientOptions.__annotations__)
            raise TypeError(f"{unknown[0]!r} is not an option here; the options are {known}")
        changes: dict[str, Any] = dict(options)
        headers = _checked_headers(changes.pop("default_headers", None) or {})
        return attrs.evolve(self, headers={**self.headers, **headers}, **changes)


def keyless_config(base_url: str | None, options: ClientOptions) -> Config:
    """The configuration of a client that holds no API key, and looks for none."""
    if base_url is None:
        base_url = _environment("NEXUS_BASE_URL") or DEFAULT_BASE_URL
    headers = {"user-agent": f"agent-nexus-sdk/{__version__}", "accept-encoding": "gzip"}
    config = Config(base_url=normalize_base_url(_unwrapped(base_url)), headers=headers)
    return config.with_options(options)


def keyed_config(
    api_key: str | None, base_url: str | None, organization_id: str | None, options: ClientOptions
) -> Config:
    """The configuration of a full client. The environment fills in what is `None`."""
    if api_key is None:
        api_key = _environment("NEXUS_API_KEY")
    if api_key is None:
        raise NexusError("No API key: pass api_key= or set NEXUS_API_KEY.")
    if organization_id is None:
        organization_id = _environment("NEXUS_ORGANIZATION_ID")
    config = keyless_config(base_url, options)
    headers = dict(config.headers)
    if organization_id is not None:
        headers["organization-id"] = header_value("organization_id", _unwrapped(organization_id))
    return attrs.evolve(
        config, api_key=header_value("api_key", _unwrapped(api_key)), headers=headers
    )


def check_seconds(name: str, value: object) -> None:
    """Refuse what cannot serve as a time limit."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"{name} must be a number of seconds, not {type(value).__name__}")
    if not 0 < value <= _MAX_SECONDS:
        raise ValueError(f"{name} must be over 0 and at most {_MAX_SECONDS:,} seconds, not {value}")


def check_pause(name: str, value: object) -> None:
    """Refuse what cannot serve as a time to wait, which may be none."""
    if value != 0:
        check_seconds(name, value)


def _environment(name: str) -> str | None:
    return _unwrapped(os.environ.get(name, "")) or None


def _unwrapped(setting: str) -> str:
    """A setting less what its file put around it: an editor's BOM, or an env file's quotes."""
    if not isinstance(setting, str):
        return setting  # its own check names the type
    text = setting.removeprefix("\ufeff").strip()
    return text[1:-1] if text[:1] in ("'", '"') and text.endswith(text[0]) else text


def _checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    if not all(isinstance(name, str) and _HEADER_NAME.fullmatch(name) for name in headers):
        raise ValueError("default_headers has a name that HTTP does not allow")
    return {
        name.lower(): header_value(f"default_headers[{name!r}]", value)
        for name, value in headers.items()
        if name.lower() not in _RESERVED_HEADERS
    }
