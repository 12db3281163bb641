"""A client's configuration, checked once, when the client is built."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Final, NoReturn, TypedDict

import attrs

from nexus._core.flow.callbacks import check_callback
from nexus._core.http.credentials import CREDENTIAL_HEADERS, ORGANIZATION_HEADER, header_value
from nexus._core.http.settings import Settings, cleaned
from nexus._core.http.traffic import Traffic
from nexus._core.process import PerProcess
from nexus._core.signatures import F, keywords_of
from nexus._core.unset import UNSET, Unset
from nexus._version import __version__

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

    from nexus._core.http.observers import ResponseInfo
    from nexus._core.http.retry import RetryNotice
    from nexus.contract import ContractReport, ResponseContract

DEFAULT_MAX_CONNECTIONS: Final = 100

_MAX_SECONDS = 1_000_000  # sockets overflow not far above
_HEADER_NAME = r"(?a)[\w!#$%&'*+.^`|~-]+"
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
        max_retries: The retries after a transient failure. `0` also stops streams from resuming.
            Default: 2.
        max_total_retry_wait: The most that one call waits for retries and rate limits in total.
            Default: 60.
        on_retry: Called with a `RetryNotice` before each retry.
        on_response: Called with a `ResponseInfo` for each HTTP response.
        tracer: An OpenTelemetry tracer, which gets a span for each call and each chat turn.
        default_headers: Sent with every request. A Nexus credential among them is dropped.
        response_contract: What to check responses against: `V1_RESPONSE_CONTRACT`.
        on_response_contract: Called with a `ContractReport` for each successful call.
    """

    timeout: float | None
    stream_idle_timeout: float
    max_retries: int
    max_total_retry_wait: float
    on_retry: Callable[[RetryNotice], object] | None
    on_response: Callable[[ResponseInfo], object] | None
    tracer: Tracer | None
    default_headers: Mapping[str, str] | None
    response_contract: ResponseContract | None
    on_response_contract: Callable[[ContractReport], object] | None


@attrs.frozen(kw_only=True, eq=False, repr=False, slots=False)
class Config:
    """Everything that a flow needs to know about its client. It holds the key, so has no repr."""

    base_url: str
    api_key: str | None
    headers: Mapping[str, str]  # names in lower case
    max_connections: int
    traffic: PerProcess[Traffic]  # shared with every copy
    timeout: float | None = None
    stream_idle_timeout: float = 45.0
    max_retries: int = 2
    max_total_retry_wait: float = 60.0
    on_retry: Callable[[RetryNotice], object] | None = None
    on_response: Callable[[ResponseInfo], object] | None = None
    tracer: Tracer | None = None
    response_contract: ResponseContract | None = None
    on_response_contract: Callable[[ContractReport], object] | None = None

    def __attrs_post_init__(self) -> None:
        if self.timeout is not None:
            check_seconds("timeout", self.timeout)
        check_seconds("stream_idle_timeout", self.stream_idle_timeout)
        check_pause("max_total_retry_wait", self.max_total_retry_wait)
        _check_count("max_retries", self.max_retries, least=0)
        _check_count("max_connections", self.max_connections, least=1)
        check_callback("on_retry", self.on_retry)
        check_callback("on_response", self.on_response)
        check_callback("on_response_contract", self.on_response_contract)
        if self.tracer is not None and not hasattr(self.tracer, "start_span"):
            raise TypeError(
                "tracer must be an OpenTelemetry tracer, as from trace.get_tracer(name), "
                f"not {type(self.tracer).__name__}"
            )

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "A Nexus client cannot be pickled, since that would store its credential. "
            "Build one in each process."
        )

    @classmethod
    def build(cls, settings: Settings, max_connections: int, options: ClientOptions) -> Config:
        """The configuration of a new client."""
        return cls(
            base_url=settings.base_url,
            api_key=settings.api_key,
            headers={"user-agent": f"agent-nexus-sdk/{__version__}", "accept-encoding": "gzip"},
            max_connections=max_connections,
            traffic=PerProcess(partial(Traffic, max_connections)),
        ).with_options(
            UNSET if settings.organization_id is None else settings.organization_id, options
        )

    def with_options(self, organization_id: str | Unset | None, options: ClientOptions) -> Config:
        """A copy with other options. New default headers are added to the existing ones."""
        if unknown := sorted(options.keys() - ClientOptions.__annotations__.keys()):
            known = ", ".join(ClientOptions.__annotations__)
            raise TypeError(f"{unknown[0]!r} is not an option here; the options are {known}")
        changes: dict[str, Any] = dict(options)
        headers = {**self.headers, **_checked_headers(changes.pop("default_headers", None) or {})}
        if organization_id is not UNSET:
            # `None` is refused too: a tenant's missing id must not fall back to another tenant.
            headers[ORGANIZATION_HEADER] = header_value("organization_id", cleaned(organization_id))
        return attrs.evolve(self, headers=headers, **changes)


def lists_client_options(function: F) -> F:
    """A decorator that spells out `**options` in the signature, with their defaults."""
    defaults = {field.name: field.default for field in attrs.fields(Config)}
    return keywords_of(ClientOptions, {**defaults, "default_headers": None})(function)


def check_seconds(name: str, value: object) -> None:
    """Refuse what cannot serve as a time limit."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"{name} must be a number of seconds, not {type(value).__name__}")
    if not 0 < value <= _MAX_SECONDS:
        raise ValueError(f"{name} must be over 0 and at most {_MAX_SECONDS:,} seconds, not {value}")


def check_pause(name: str, value: object) -> None:
    """Refuse what cannot serve as a time to wait. Zero can."""
    if value != 0:
        check_seconds(name, value)


def _check_count(name: str, value: object, *, least: int) -> None:
    if type(value) is not int or value < least:
        raise ValueError(f"{name} must be an int, {least} or more, not {value!r}")


def _checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    if not all(isinstance(name, str) and re.fullmatch(_HEADER_NAME, name) for name in headers):
        raise ValueError("default_headers has a name that HTTP does not allow")
    return {
        name.lower(): header_value(f"default_headers[{name!r}]", value)
        for name, value in headers.items()
        if name.lower() not in _RESERVED_HEADERS
    }
