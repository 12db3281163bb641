"""The keyword options of the clients, as users see them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

    from nexus._core.http.observers import ResponseInfo
    from nexus._core.http.retry import RetryNotice
    from nexus.contract import ContractReport, ResponseContract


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
