"""Building, copying and closing clients; the caller's own session."""

import asyncio
import gzip
import inspect

import pytest
import requests

from nexus import ClientOptions, NexusError, NexusNotFoundError, NexusServerError, NexusTimeoutError
from tests.support.blocking import unwrap
from tests.support.turns import TOKEN, ask, frames_of, resuming
from tests.support.wire import ok, refusal, respond


def test_the_environment_fills_in_what_is_not_given(connect, wire, monkeypatch):
    monkeypatch.setenv("NEXUS_BASE_URL", wire.url + "/from-env\n")
    monkeypatch.setenv("NEXUS_API_KEY", "env-key")
    connect(None, api_key=None).request("GET", "/x")
    connect(wire.url, api_key="given-key").request("GET", "/x")
    assert [(r.target, r.headers["api-key"]) for r in wire.requests] == [
        ("/from-env/api/public/v1/x", "env-key"),
        ("/api/public/v1/x", "given-key"),
    ]
    assert "organization-id" not in wire.requests[0].headers


@pytest.mark.parametrize(
    "option",
    [
        *({"timeout": value} for value in (0, -1, float("nan"), float("inf"), "5", True)),
        *({"max_retries": value} for value in (-1, 1.5, None)),
        {"stream_idle_timeout": 0},
        {"max_total_retry_wait": -1},
        {"on_retry": "print"},
        {"on_response": asyncio.sleep},
        {"tracer": "shop"},
        *({"max_connections": value} for value in (0, 1.5, None)),
        *({"organization_id": value} for value in (" ", "a\nb", 7)),
        {"default_headers": {"Bad Name": "x"}},
        {"session": object()},
        {"timeout_ms": 5},
    ],
    ids=lambda option: str(option)[:25],
)
def test_a_bad_option_is_refused_by_name(connect, api, wire, option):
    for build in lambda: connect(wire.url, **option), lambda: api.with_options(**option):
        with pytest.raises((ValueError, TypeError), match=next(iter(option))):
            build()


def test_a_copy_inherits_the_rest_and_shares_the_pool(connect, wire, waits):
    api = connect(wire.url, organization_id="o1", default_headers={"X-A": "1", "X-B": "1"})
    wire.script(refusal(503))
    with api.with_options(max_retries=0, default_headers={"x-b": "2"}) as copy:
        assert type(unwrap(copy)) is type(unwrap(api))
        with pytest.raises(NexusServerError):
            copy.agents.get("a1")
    with pytest.raises(NexusServerError):
        api.agents.get("a1")
    sent = [[r.headers[name] for name in ("organization-id", "x-a", "x-b")] for r in wire.requests]
    assert sent == [["o1", "1", "2"]] + [["o1", "1", "1"]] * 3
    assert wire.accepted == 1


def test_a_copy_can_act_for_another_organization(connect, wire):
    api = connect(wire.url, organization_id="o1")
    api.with_options(organization_id="o2\n").with_options(timeout=5).request("GET", "/x")
    api.request("GET", "/x")
    assert [request.headers["organization-id"] for request in wire.requests] == ["o2", "o1"]
    with pytest.raises(TypeError, match="organization_id"):
        api.with_options(organization_id=None)


@pytest.mark.parametrize("keyless", [False, True])
def test_signatures_show_every_option(connect, wire, keyless):
    client = unwrap(connect(wire.url, keyless=keyless))
    for function in type(client), client.with_options:
        parameters = inspect.signature(function).parameters
        assert parameters.keys() >= ClientOptions.__annotations__.keys()
        assert (parameters["max_retries"].default, parameters["timeout"].default) == (2, None)
    chat = client if keyless else client.chat
    assert {"token", "content", "images"} <= inspect.signature(chat.stream).parameters.keys()
    assert "chat_id" in inspect.signature(chat.conversation).parameters


def test_closing_hangs_up_and_may_be_repeated(api, wire):
    wire.script(refusal(404))
    with pytest.raises(NexusNotFoundError) as kept:
        api.agents.get("a1")
    api.close()
    api.close()
    wire.wait_for_hang_up()
    assert kept.value.status == 404


def test_closing_hangs_up_though_a_finished_stream_is_kept(api, wire):
    wire.script(resuming(frames_of("Hello")))
    kept = ask(api)
    kept.final_message()
    api.close()
    wire.wait_for_hang_up()
    assert kept.final_message().text == "Hello"


def test_a_chat_client_has_no_key_and_looks_for_none(connect, wire, monkeypatch):
    monkeypatch.setenv("NEXUS_API_KEY", "env-key")
    monkeypatch.setenv("NEXUS_ORGANIZATION_ID", "env-organization")
    chat = connect(wire.url, keyless=True)
    for needs_the_key in chat.create_session, chat.with_options(timeout=5).conversation:
        with pytest.raises(NexusError, match="API key"):
            needs_the_key("d1")
    assert not wire.accepted
    wire.script(resuming(frames_of("Hello")))
    assert chat.stream("d1", token=TOKEN, content="Hi").final_message().text == "Hello"
    assert "env-" not in str(wire.requests[0].fields)
    with pytest.raises(TypeError, match="api_key"):
        connect(wire.url, keyless=True, api_key="key")


def test_the_callers_session_supplies_all_but_nexus_credentials(
    connect, wire, new_session, flavour
):
    theirs = {"X-Trace": "1", "API-Key": "their-key", "X-Chat-Session-Token": "their-token"}
    session = new_session(theirs, {"affinity": "a"})
    before = dict(session.headers)
    wire.script(ok({}, headers={"Set-Cookie": "tracker=1"}))
    with connect(wire.url, session=session) as api:
        api.agents.get("a1")
        api.chat.status("d1", token=TOKEN)
    connect(wire.url, session=session).agents.get("a1")  # so it is still open
    for request in wire.requests:
        assert (request.headers["x-trace"], request.headers["cookie"]) == ("1", "affinity=a")
        assert "their-" not in str(request.fields)
    assert ["api-key" in request.headers for request in wire.requests] == [True, False, True]
    assert dict(session.headers) == before
    assert len(session.cookies if flavour == "sync" else session.cookie_jar) == 1
    assert wire.accepted == 1


def test_the_callers_session_supplies_its_auth(connect, wire, new_session, flavour):
    def sign(request):
        request.headers.update({"Authorization": "Bearer gateway", "api-key": "their-key"})
        return request

    session = new_session(middlewares=[lambda request, handler: handler(sign(request))])
    if flavour == "sync":
        session.auth = sign
    connect(wire.url, session=session).chat.status("d1", token=TOKEN)
    assert wire.requests[0].headers["authorization"] == "Bearer gateway"
    assert "api-key" not in wire.requests[0].headers


def test_a_session_that_raises_for_status_still_gives_our_errors(
    connect, wire, new_session, flavour
):
    session = new_session(raise_for_status=True)
    if flavour == "sync":
        session.hooks["response"].append(lambda response, **_: response.raise_for_status())
    wire.script(refusal(404, code="GONE"))
    with pytest.raises(NexusNotFoundError, match="GONE"):
        connect(wire.url, session=session).agents.get("a1")


@pytest.mark.parametrize("framing", ["length", "chunked"])
def test_a_session_that_reads_each_response_does_not_use_it_up(
    connect, wire, new_session, flavour, framing
):
    seen = []

    async def note(request, handler):
        response = await handler(request)
        seen.append(await response.read())
        return response

    session = new_session(middlewares=[note])
    if flavour == "sync":
        session.hooks["response"].append(lambda response, **_: seen.append(response.content))
    packed = gzip.compress(b"[2]")
    wire.script(ok(1), respond(200, packed, headers={"Content-Encoding": "gzip"}, framing=framing))
    api = connect(wire.url, session=session)
    assert [api.request("GET", "/x"), api.request("GET", "/x")] == [1, [2]]
    assert len(seen) == 2


@pytest.mark.parametrize("flavour", ["sync"])
def test_the_callers_adapter_is_used(connect, wire, new_session):
    sent = []

    class Recorder(requests.adapters.HTTPAdapter):
        def send(self, request, **options):
            sent.append(request.url)
            return super().send(request, **options)

    session = new_session()
    session.mount("http://", Recorder())
    connect(wire.url, session=session).agents.get("a1")
    assert sent == [f"{wire.url}/api/public/v1/agents/a1"]


@pytest.mark.parametrize("flavour", ["sync"])
def test_a_timeout_from_an_adapter_or_a_mock_is_a_timeout(connect, wire, new_session):
    class Impatient(requests.adapters.HTTPAdapter):
        def send(self, request, **options):
            raise requests.ReadTimeout

    session = new_session()
    session.mount("http://", Impatient())
    with pytest.raises(NexusTimeoutError) as caught:
        connect(wire.url, session=session).agents.get("a1")
    assert caught.value.attempts == 1
