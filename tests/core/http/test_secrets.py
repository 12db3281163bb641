"""The key and the tokens go to one origin, one at a time, and show up nowhere else."""

import copy
import logging
import pickle
import re
import traceback

import pytest

import nexus
from nexus import NexusError
from tests.support.blocking import unwrap
from tests.support.turns import TOKEN, ask, events_of, frames_of, resuming, sse
from tests.support.wire import FIN, HOLD, RST, endless, header_block, ok, refusal, respond

KEY = "nxs_key_s3cret"
SESSION = {"token": TOKEN, "chatId": "c1"}
FRAMES = frames_of("Hello")


def credential(request):
    return request.headers.get("api-key") or request.headers["x-chat-session-token"]


FAILURES = {
    "refused": refusal(401),
    "reset": [RST],
    "echoed in JSON": lambda r: refusal(400, message=credential(r), details=[credential(r)]),
    "echoed with escapes": lambda r: respond(
        400, b'{"message": "%b"}' % credential(r).encode().replace(b"3", rb"\u0033")
    ),
    "echoed in a page": lambda r: respond(200, f"<html>{credential(r)}".encode(), headers=HTML),
    "echoed in a header": lambda r: respond(302, headers={"Location": f"/?k={credential(r)}"}),
    "echoed for a status": lambda r: [f"{credential(r)}\r\n\r\n".encode(), FIN],
    "echoed for a chunk": lambda r: [header_block(), 0.01, f"{credential(r)}\r\n".encode(), FIN],
}
HTML = {"Content-Type": "text/html"}


@pytest.fixture
def api(connect, wire):
    return connect(wire.url, api_key=KEY, max_retries=0)


def everything_in(error):
    """What a log, a task queue or an error tracker that records variables gets to see."""
    shown = [repr(error), repr(vars(error)), repr(pickle.dumps(error))]
    shown += traceback.format_exception(error)
    while error is not None:  # hidden causes too
        shown.append(repr(error))
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if not frame.f_globals["__name__"].startswith(("tests", "test_")):
                shown += [repr(value) for name, value in frame.f_locals.items() if name != "self"]
        error = error.__cause__ or error.__context__
    return "\n".join(shown)


@pytest.mark.parametrize("failure", [*FAILURES, "timeout"])
def test_no_failure_shows_the_key_or_a_token(api, wire, caplog, skip_ahead, failure):
    caplog.set_level(logging.DEBUG)
    late = [skip_ahead(1000), *endless(503)]
    wire.script(ok(SESSION), FAILURES.get(failure, late))
    chat = api.chat.conversation("d1")
    for call in lambda: api.agents.get("a1"), lambda: chat.send("Hi"):
        with pytest.raises(NexusError) as caught:
            call()
        assert "s3cret" not in everything_in(caught.value)
    assert "s3cret" not in caplog.text


def test_refused_input_does_not_show_the_key(api):
    with pytest.raises(ValueError, match="JSON") as caught:
        api.request("POST", "/x", body=[float("nan")])
    assert "s3cret" not in everything_in(caught.value)


def test_no_object_shows_a_secret(connect, wire, waits):
    notices = []
    api = connect(wire.url, api_key=KEY, on_retry=notices.append)
    wire.script(refusal(429, 0), ok(SESSION), ok(SESSION), ok([{}], {"hasMore": True}), sse(HOLD))
    session, chat = api.chat.create_session("d1"), api.chat.conversation("d1")
    page = api.agents.list()
    with ask(api) as stream, api.chat.stream_raw("d1", {}, token=TOKEN) as raw:
        for value in map(unwrap, [api, api.chat, api.agents, chat, stream, raw]):
            assert "s3cret" not in repr(value) + repr(vars(value))
            with pytest.raises(TypeError, match="pickle"):
                pickle.dumps(value)
    assert session.token == TOKEN
    assert "s3cret" not in f"{session} {session!r} {page!r} {notices[0]!r}"
    assert b"s3cret" not in pickle.dumps([unwrap(page), notices])


@pytest.mark.parametrize("keyless", [False, True])
def test_a_default_header_never_puts_a_key_beside_a_token(connect, wire, keyless):
    headers = {"API-Key": "smuggled", "X-Chat-Session-Token": "smuggled"}
    api = connect(wire.url, keyless=keyless, default_headers=headers)
    chat = api if keyless else api.with_options(default_headers=headers).chat
    wire.script(sse(*events_of(FRAMES)[:2], end=FIN), resuming(FRAMES), ok({}))
    chat.stream("d1", token=TOKEN, content="Hi").final_message()
    for call in chat.status, chat.stop, chat.refresh:
        call("d1", token=TOKEN)
    chat.upload_attachments("d1", token=TOKEN, files=[("a.txt", b"a")])
    assert len(wire.requests) == 6
    for request in wire.requests:
        sent = [field for field in request.fields if field[0] in map(str.lower, headers)]
        assert sent == [("x-chat-session-token", TOKEN)]


def test_no_netrc_is_read_and_no_cookie_kept(connect, wire, tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("default login user password s3cret")
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))
    wire.script(ok({}, headers={"Set-Cookie": "user=alice"}))
    api = connect(wire.url.replace("127.0.0.1", "localhost"))  # jars ignore bare addresses
    api.agents.get("a1")
    api.agents.get("a1")
    assert not {"authorization", "cookie"} & wire.requests[1].headers.keys()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_errors_survive_copying(api, wire, clone):
    failed = events_of([*FRAMES[:3], {"type": "error", "errorText": "Overloaded"}])
    turn = [sse(*failed, b"data: [DONE]\n\n"), ok({"outcome": "failed"})]
    wire.script(refusal(429, 3600, details=[1]), [RST], *turn, [HOLD])
    for kind, call in {
        nexus.NexusRateLimitError: lambda: api.with_options(max_retries=1).agents.get("a1"),
        nexus.NexusConnectionError: lambda: api.agents.get("a1"),
        nexus.NexusJobError: lambda: ask(api).final_message(),
        nexus.NexusTimeoutError: lambda: api.with_options(timeout=0.01).agents.get("a1"),
    }.items():
        with pytest.raises(kind) as caught:
            call()
        error, twin = caught.value, clone(caught.value)
        assert (type(twin), str(twin), vars(twin)) == (kind, str(error), vars(error))


def test_the_log_has_a_line_for_each_request_retry_and_resume(connect, wire, caplog, waits):
    caplog.set_level(logging.DEBUG)
    wire.script(refusal(429, 0), sse(*events_of(FRAMES)[:3], end=FIN), resuming(FRAMES), ok([]))
    api = connect(wire.url, api_key=KEY)
    ask(api).final_message()
    api.agents.list(search="private")
    lines = [f"{r.levelname} {r.getMessage()}" for r in caplog.records if r.name == "nexus"]
    expected = [
        r"DEBUG POST /deployments/d1/chat: 429 in [\d.]+ s",
        r"INFO Retrying POST /deployments/d1/chat in 0.[12]\d s: 429 REFUSED: No.",
        r"DEBUG POST /deployments/d1/chat: 200 in [\d.]+ s",
        r"INFO Resuming the chat stream after event t1:3: .*",
        r"DEBUG GET /deployments/d1/chat/stream: 200 in [\d.]+ s",
        r"DEBUG GET /agents: 200 in [\d.]+ s",
    ]
    assert re.fullmatch("\n".join(expected), "\n".join(lines))
    assert "s3cret" not in caplog.text
    assert "Hello" not in caplog.text
