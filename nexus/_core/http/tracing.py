"""OpenTelemetry spans for calls and chat turns. Only a client with a `tracer` imports this.

Traces leave the application, so a span never holds a message, a body, a query or a credential. The
server's error text can quote any of those. A failure is therefore recorded by its class alone.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, get_current_span, use_span

from nexus._core.flow.steps import Flow, Response, Send

T = TypeVar("T")


@contextmanager
def call_span(tracer: Tracer, request: Send) -> Iterator[None]:
    """One span for all the attempts at `request`."""
    attributes = {
        "http.request.method": request.method,
        "url.template": request.route,
        "server.address": urlsplit(request.url).hostname or "",
    }
    name = f"{request.method} {request.route}"
    span = tracer.start_span(name, kind=SpanKind.CLIENT, attributes=attributes)
    with use_span(span, end_on_exit=True, record_exception=False, set_status_on_exception=False):
        try:
            yield
        except BaseException as failure:
            _record_failure(span, failure)
            raise


def note_response(response: Response) -> None:
    """Record an attempt's outcome on the span of its call."""
    span = get_current_span()
    span.set_attribute("http.response.status_code", response.status)
    if response.attempts > 1:
        span.set_attribute("http.request.resend_count", response.attempts - 1)


class TurnSpan:
    """The span of one chat turn, from its message to the end of its stream.

    It is the current span only while the SDK makes a request for the turn. Between two chunks the
    user's code runs, and that must not find itself inside our span.
    """

    def __init__(self, tracer: Tracer, chat_id: Callable[[], str]) -> None:
        """`chat_id` is asked at the end, because a new token can bring a new id."""
        attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.provider.name": "nexus"}
        self._span = tracer.start_span("invoke_agent", kind=SpanKind.CLIENT, attributes=attributes)
        self._began = time.monotonic()
        self._has_chunk = self._has_ended = False
        self.resumes = 0
        self._chat_id = chat_id

    def around(self, flow: Flow[T]) -> Flow[T]:
        """Run `flow` with this span as the parent of its calls."""
        with use_span(self._span, record_exception=False, set_status_on_exception=False):
            return (yield from flow)

    def note_chunk(self) -> None:
        if not self._has_chunk:
            self._has_chunk = True
            self._set("gen_ai.response.time_to_first_chunk", time.monotonic() - self._began)

    def note_finish(self, reason: object) -> None:
        if isinstance(reason, str):
            self._set("gen_ai.response.finish_reasons", [reason])

    def end(self, failure: BaseException | None = None) -> None:
        """End the span. Only the first call counts."""
        if self._has_ended:
            return
        self._set("nexus.resumes", self.resumes)
        if chat_id := self._chat_id():
            self._set("gen_ai.conversation.id", chat_id)
        self._has_ended = True
        _record_failure(self._span, failure)
        self._span.end()

    def _set(self, name: str, value: float | str | list[str]) -> None:
        if not self._has_ended:  # another thread can close the stream while it is being read
            self._span.set_attribute(name, value)

    def __del__(self) -> None:
        self.end()  # a stream that was dropped without being read or closed


def _record_failure(span: Span, failure: BaseException | None) -> None:
    """A cancellation or Ctrl-C is not a failure."""
    if isinstance(failure, GeneratorExit):  # the driver closed the flow, to let this one through
        failure = failure.__context__
    if isinstance(failure, Exception):
        span.set_attribute("error.type", type(failure).__name__)
        span.set_status(StatusCode.ERROR)
