"""`workflows.run`."""

import contextlib
import json
import logging
import threading
import traceback
from urllib.parse import quote

import pydantic
import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from nexus import NexusApiError, NexusError, NexusJobError, NexusServerError, NexusTimeoutError
from tests.support.wire import HOLD, RST, Wire, ok, refusal, respond

KEY, TOKEN = "wh_abc123", "polling/token+s3cret"
PUBLISHED = {"status": "PUBLISHED", "publishedNodes": [{"id": "n1", "type": "webhookTrigger"}]}
STARTED = respond(202, {"pollingToken": TOKEN})


class Refund(pydantic.BaseModel):
    order: int


def state(status, output=None, **options):
    return ok({"executionId": "e1", "status": status, "outputData": output}, **options)


@pytest.fixture
def hook():
    """The webhook's server, at another origin than the API."""
    with contextlib.closing(Wire()) as hook:
        hook.webhook_url = f"{hook.url}/hooks/{KEY}?v=1"
        hook.script(STARTED)
        yield hook


@pytest.fixture
def polls(wire, hook):
    """Scripts the API: a published workflow, its webhook's URL, and then these replies."""
    return lambda *replies: wire.script(
        ok(PUBLISHED), ok({"webhookUrl": hook.webhook_url, "received": False}), *replies
    )


def test_a_run_returns_its_output(client, server):
    workflow_id = server.workflow(lambda given: given)
    run = client.workflows.run
    assert run(workflow_id, Refund(order=7), output_type=Refund, interval=0.01) == Refund(order=7)
    assert run(workflow_id, interval=0.01) == {}


def test_the_caller_can_go_on_waiting_after_a_timeout(client, server, skip_ahead):
    may_end = threading.Event()
    workflow_id = server.workflow(lambda _: may_end.wait(60) and "done")
    with pytest.raises(NexusTimeoutError, match="has started") as caught:
        client.workflows.run(workflow_id, timeout=600, on_poll=skip_ahead(600))
    may_end.set()
    last = client.workflow_executions.wait(caught.value.last.execution_id, interval=0.01)
    assert (last.output_data, caught.value.timeout) == ("done", 600)


def test_the_webhook_gets_the_input_and_nothing_of_the_account(
    connect, wire, hook, polls, new_session
):
    for session in (None, new_session({"X-Session": "mine"}, {"login": "mine"})):
        client = connect(
            wire.url, organization_id="mine", default_headers={"X-App": "mine"}, session=session
        )
        hook.script(STARTED)
        polls(refusal(503), state("RUNNING"), state("COMPLETED", "done"))
        assert client.workflows.run("w1", {"order": 7}, interval=0) == "done"
        (request,) = hook.requests
        assert (request.method, request.target) == ("POST", f"/hooks/{KEY}?v=1")
        assert request.json == {"order": 7}
        assert "mine" not in str(request.fields)
        assert "api-key" not in request.headers
        assert wire.requests[-1].path == f"/workflows/executions/poll/{quote(TOKEN, safe='')}"


def test_the_token_may_be_under_data(api, hook, polls):
    body = {"data": {"pollingToken": TOKEN}}
    for response in (
        body,
        {"success": True, **body},
        {"success": True, "data": {}, **body["data"]},
    ):
        hook.script(respond(200, response))
        polls(state("COMPLETED", 0))
        assert api.workflows.run("w1") == 0


def test_ids_that_are_part_of_a_url_are_usable_and_not_logged(api, wire, hook, caplog):
    caplog.set_level(logging.DEBUG, "nexus")
    url = f"{hook.url}/hooks/node-12345"
    trigger = {"id": "node-12345", "type": "webhookTrigger", "data": {"webhookUrl": url}}
    failed = {"executionId": "run-12345", "status": "FAILED"}
    wire.script(
        ok(PUBLISHED | {"publishedNodes": [trigger]}),
        ok({"webhookUrl": url}),
        ok(failed | {"outputData": {"webhookUrl": f"{hook.url}/done/run-12345"}}),
    )
    with pytest.raises(NexusJobError) as caught:
        api.workflows.run("w1")
    assert wire.requests[1].path == "/workflows/w1/nodes/node-12345/test-payload"
    assert caught.value.last.execution_id == "run-12345"
    assert "test-payload" in caplog.text
    assert "node-12345" not in caplog.text


def test_a_workflow_that_cannot_be_started_is_an_error_before_anything_runs(api, wire, hook):
    draft_only = {"nodes": PUBLISHED["publishedNodes"], "publishedNodes": [{"type": "schedule"}]}
    for workflow, url, reason in [
        (PUBLISHED | {"status": "DRAFT"}, hook.url, "is DRAFT"),
        (PUBLISHED | {"publishedNodes": None}, hook.url, "no webhook trigger"),
        (PUBLISHED | draft_only, hook.url, "no webhook trigger"),
        *(
            (PUBLISHED, url, "URL is missing")
            for url in (None, "", "ftp://127.0.0.1/x", "http://[")
        ),
    ]:
        wire.script(ok(workflow), ok({"webhookUrl": url}))
        with pytest.raises(NexusError, match=reason):
            api.workflows.run("w1")
        assert set(wire.methods) == {"GET"}
    wire.script(ok(PUBLISHED))
    for bad in ({"timeout": 0}, {"interval": "1"}, {"on_poll": 1}, {"input": object()}):
        with pytest.raises((TypeError, ValueError)):
            api.workflows.run("w1", **bad)
    assert hook.requests == wire.requests == []


def test_a_webhook_with_tls_is_trusted_by_the_clients_ca_bundle(connect, wire, secure_wire):
    secure_wire.script(STARTED)
    webhook = ok({"webhookUrl": f"{secure_wire.url}/hooks/{KEY}"})
    wire.script(ok(PUBLISHED), webhook, state("COMPLETED", "done"))
    assert connect(wire.url).workflows.run("w1") == "done"


def test_the_input_never_goes_in_the_clear_if_the_api_uses_tls(connect, secure_wire, hook):
    secure_wire.script(ok(PUBLISHED), ok({"webhookUrl": hook.webhook_url}))
    with pytest.raises(NexusError, match="plain HTTP"):
        connect(secure_wire.url).workflows.run("w1")
    assert hook.requests == []


def test_the_run_is_started_once_and_each_error_says_whether_it_was(api, hook, polls):
    for reply, kind, says in [
        (refusal(503), NexusServerError, "may have started"),
        ([RST], NexusError, "may have started"),
        (respond(307, headers={"Location": hook.url}), NexusApiError, "never followed"),
        (respond(200, b"OK"), NexusError, "has started"),
        (respond(200, {"pollingToken": ""}), NexusError, "has started"),
        (respond(204), NexusError, "has started"),
        (STARTED, NexusApiError, "has started"),
    ]:
        hook.script(reply)
        polls(refusal(403))
        with pytest.raises(kind, match=says):
            api.workflows.run("w1")
        assert len(hook.requests) == 1


def test_the_timeout_covers_a_webhook_that_never_responds(api, wire, hook, skip_ahead):
    address = ok({"webhookUrl": hook.webhook_url})
    wire.script(ok(PUBLISHED), [skip_ahead(19.8), *address])
    hook.script([HOLD])
    with pytest.raises(NexusTimeoutError, match="after 20 s"):
        api.workflows.run("w1", timeout=20)


def test_an_id_from_the_webhook_serves_if_no_poll_succeeds(api, hook, polls, skip_ahead):
    hook.script(respond(200, {"pollingToken": TOKEN, "executionId": "e7"}))
    polls([skip_ahead(2000), *refusal(503)])
    with pytest.raises(NexusTimeoutError) as caught:
        api.workflows.run("w1")
    assert caught.value.last.execution_id == "e7"


def test_a_failure_or_an_unfit_output_raises_with_the_last_state(api, polls):
    for reply, reason in [
        (state("FAILED"), "Execution e1 ended as FAILED"),
        (state("COMPLETED", {"order": "x"}), "order: Input should be a valid integer"),
        (state("COMPLETED", None), "no output node"),
    ]:
        polls(reply)
        with pytest.raises(NexusJobError, match=reason) as caught:
            api.workflows.run("w1", output_type=Refund)
        assert caught.value.last.execution_id == "e1"


def test_the_url_and_the_token_stay_secret_even_if_they_are_echoed(
    connect, wire, hook, polls, caplog
):
    caplog.set_level(logging.DEBUG, "nexus")
    spans, provider, seen = InMemorySpanExporter(), TracerProvider(), []
    provider.add_span_processor(SimpleSpanProcessor(spans))
    observers = dict.fromkeys(["on_response", "on_retry", "on_response_contract"], seen.append)
    client = connect(wire.url, tracer=provider.get_tracer("test"), **observers)
    url = hook.webhook_url
    of_url = f"{url} /hooks/{KEY} {KEY} {quote(url, safe='')}"
    echo = f"{of_url} {TOKEN} {quote(TOKEN, safe='')}"
    escaped = json.dumps({"message": echo}).replace("/", r"\/").replace("s3", r"\u00733").encode()
    started = respond(202, {"pollingToken": TOKEN}, headers={"Location": echo})
    for from_hook, from_api in [
        (respond(404, of_url.encode(), headers={"X-Echo": echo}), []),
        (respond(500, {"pollingToken": TOKEN, "message": echo, "details": [echo]}), []),
        (respond(200, {"token": TOKEN}, headers={"Location": echo}), []),
        ([f"{of_url}\r\n\r\n".encode()], []),
        (started, [refusal(503, message=echo), [RST], respond(404, escaped)]),
        (started, [respond(200, echo.encode(), headers={"X-Echo": echo})]),
        (started, [state("FAILED", echo)]),
        (started, [state("COMPLETED", {echo: echo})]),
    ]:
        hook.script(from_hook)
        polls(*from_api)
        with pytest.raises(NexusError) as caught:
            client.workflows.run("w1", output_type=dict[str, int], interval=0, on_poll=seen.append)
        seen += [traceback.format_exception(caught.value), vars(caught.value)]
        seen.append(caught.value.last.to_dict() if hasattr(caught.value, "last") else None)
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("nexus")]
    shown = str([seen, ours, [span.to_json() for span in spans.get_finished_spans()]])
    assert "/{webhookUrl}" in shown
    assert "[redacted]" in shown
    assert KEY not in shown
    assert "s3cret" not in shown

    hook.script(started)
    polls(state("COMPLETED", echo))
    assert client.workflows.run("w1") == echo  # the output itself is never changed
