"""`on_response`, and spans as the OpenTelemetry SDK and its instrumentors see them."""

import contextlib
import gc
import subprocess
import sys

import pytest
from opentelemetry.instrumentation.aiohttp_client import AioHttpClientInstrumentor
from opentelemetry.instrumentation.requests import RequestsInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import StatusCode, get_current_span

from nexus import NexusApiError, NexusError, NexusJobError, NexusTimeoutError
from tests.support.turns import DONE, TOKEN, ask, events_of, frames_of, resuming, sse
from tests.support.wire import FIN, HOLD, ok, refusal

FRAMES = frames_of("private ", "words")
CUT = sse(*events_of(FRAMES)[:3], end=FIN)
CHAT = "/deployments/{deploymentId}/chat"


def test_on_response_sees_each_attempt_and_no_credential(connect, wire, waits):
    seen = []
    echo = {"X-Request-Id": "r1", "X-Echo": "nxs_test_key"}
    wire.script(refusal(503), [0.02, *ok({}, headers=echo)])
    connect(wire.url, on_response=seen.append).agents.get("a1")
    assert [(i.method, i.route, i.path, i.status, i.attempt) for i in seen] == [
        ("GET", "/agents/{agentId}", "/agents/a1", 503, 1),
        ("GET", "/agents/{agentId}", "/agents/a1", 200, 2),
    ]
    assert seen[1].headers["x-request-id"] == "r1"
    assert seen[1].elapsed >= 0.02
    assert "nxs_test_key" not in repr(seen)


def test_on_response_sees_pages_polls_and_resumes(api, wire, waits):
    seen, retries = [], []
    api = api.with_options(on_response=seen.append, on_retry=retries.append)
    wire.script(
        *(ok([{"id": str(page)}], {"page": page, "totalPages": 2}) for page in (1, 2)),
        *(ok({"status": status}) for status in ("PROCESSING", "READY")),
        *(CUT, refusal(429, 0), resuming(FRAMES)),
    )
    list(api.agents.list())
    api.documents.wait("d1", interval=0)
    ask(api).final_message()
    assert [(info.route, info.attempt) for info in seen] == [
        *[("/agents", 1)] * 2,
        *[("/documents/{documentId}", 1)] * 2,
        *[(CHAT, 1), (f"{CHAT}/stream", 1), (f"{CHAT}/stream", 2)],
    ]
    assert [notice.path for notice in retries] == ["/deployments/d1/chat/stream"]


def test_an_observer_that_raises_is_only_logged(connect, wire, caplog):
    wire.script(ok("fine"))
    assert connect(wire.url, on_response=lambda info: 1 / 0).request("GET", "/x") == "fine"
    assert "ZeroDivisionError" in caplog.text


@pytest.fixture
def provider():
    provider = TracerProvider(shutdown_on_exit=False)
    provider.exporter = InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(provider.exporter))
    return provider


@pytest.fixture
def instrumented(provider):
    instrumentors = RequestsInstrumentor(), AioHttpClientInstrumentor()
    for instrumentor in instrumentors:
        instrumentor.instrument(tracer_provider=provider)
    yield
    for instrumentor in instrumentors:
        instrumentor.uninstrument()


@pytest.fixture
def traced(connect, wire, provider):
    return connect(wire.url, tracer=provider.get_tracer("shop"))


@pytest.fixture
def spans(provider):
    return lambda: list(provider.exporter.get_finished_spans())


def tree(spans, parent=None):
    children = [span for span in spans if (span.parent and span.parent.span_id) == parent]
    return [(span.name, *tree(spans, span.context.span_id)) for span in children]


def test_a_call_is_one_span_around_its_attempts(instrumented, traced, wire, spans, waits):
    wire.script(refusal(503), ok({}))
    traced.agents.get("a1")
    assert tree(spans()) == [("GET /agents/{agentId}", ("GET",), ("GET",))]
    assert spans()[-1].status.status_code is StatusCode.UNSET
    assert spans()[-1].attributes["http.response.status_code"] == 200
    assert all("traceparent" in request.headers for request in wire.requests)


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (refusal(404, message="private"), "NexusNotFoundError"),
        (refusal(200, message="private"), "NexusApiError"),
        ([FIN], "NexusConnectionError"),
    ],
)
def test_a_failure_is_recorded_by_its_class_alone(traced, wire, spans, waits, reply, kind):
    wire.script(reply)
    with pytest.raises(NexusError):
        traced.agents.list(search="private")
    [span] = spans()
    assert (span.status.status_code, span.attributes["error.type"]) == (StatusCode.ERROR, kind)
    assert "private" not in span.to_json()
    assert "nxs_test_key" not in span.to_json()


def test_a_turn_is_one_span_until_its_stream_ends(instrumented, traced, wire, spans):
    wire.script(ok({"token": TOKEN, "chatId": "c1"}), CUT, resuming(FRAMES))
    current = []
    stream = traced.chat.conversation("d1").stream(
        "private", on_event_id=lambda id: current.append(get_current_span().is_recording())
    )
    next(stream)
    assert "invoke_agent" not in [span.name for span in spans()]
    stream.final_message()

    assert tree(spans())[1:] == [
        ("invoke_agent", (f"POST {CHAT}", ("POST",)), (f"GET {CHAT}/stream", ("GET",)))
    ]
    attributes = spans()[-1].attributes
    assert attributes["gen_ai.conversation.id"] == "c1"
    assert list(attributes["gen_ai.response.finish_reasons"]) == ["stop"]
    assert attributes["gen_ai.response.time_to_first_chunk"] > 0
    assert attributes["nexus.resumes"] == 1
    assert not any(current)
    assert not any(text in span.to_json() for span in spans() for text in ("private", TOKEN))


def test_a_poll_that_a_waiters_timeout_cuts_short_is_a_failure(traced, wire, spans):
    wire.script([HOLD])
    with pytest.raises(NexusTimeoutError):
        traced.documents.wait("d1", timeout=0.1)
    assert [span.status.status_code for span in spans()] == [StatusCode.ERROR]


def turn_errors(spans):
    return [span.attributes.get("error.type") for span in spans() if span.name == "invoke_agent"]


@pytest.mark.parametrize(("outcome", "kind"), [("failed", "NexusJobError"), ("stopped", None)])
def test_a_failed_turn_fails_its_span_unless_it_was_stopped(traced, wire, spans, outcome, kind):
    failed = events_of([{"type": "error", "errorText": "private"}])
    wire.script(sse(*failed, DONE), ok({"outcome": outcome}))
    stream = ask(traced)
    list(stream)
    assert turn_errors(spans) == [kind]
    with pytest.raises(NexusJobError) if kind else contextlib.nullcontext():
        stream.final_message()
    assert len(wire.requests) == 2


def test_a_turns_span_ends_however_the_turn_does(traced, wire, spans):
    held = sse(*events_of(FRAMES)[:3], end=HOLD)
    wire.script(refusal(403), held, CUT, refusal(404), resuming(FRAMES))
    with pytest.raises(NexusApiError):
        ask(traced)
    ask(traced).close()
    with pytest.raises(NexusApiError):
        ask(traced).final_message()
    list(traced.chat.stream_raw("d1", {"content": "Hi"}, token=TOKEN))
    assert turn_errors(spans) == ["NexusPermissionError", None, "NexusNotFoundError", None]


@pytest.mark.parametrize("flavour", ["sync"])
def test_a_stream_that_is_dropped_unread_ends_its_span(traced, wire, spans):
    wire.script(resuming(FRAMES))
    ask(traced)
    gc.collect()
    assert turn_errors(spans) == [None]


def test_without_a_tracer_opentelemetry_is_not_imported(wire):
    wire.script(resuming(FRAMES))
    program = f"""
import sys, nexus, nexus_async
nexus.NexusClient("key", "{wire.url}").chat.stream("d1", token="t", content="Hi").final_message()
sys.exit("opentelemetry" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
