"""The user's own code inside a call: hooks, middlewares, signal handlers and Ctrl-C."""

import contextlib
import inspect
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest
import requests

from nexus import NexusClient, NexusConnectionError, NexusServerError, NexusTimeoutError
from tests.support.blocking import unwrap
from tests.support.turns import ask, events_of, frames_of, sse
from tests.support.wire import FIN, HOLD, endless, ok, respond


@pytest.fixture
def hooked(new_session, flavour):
    """Builds a session that calls `hook(response)`, and awaits its result if need be."""

    def hooked(hook):
        async def middleware(request, handler):
            response = await handler(request)
            if inspect.isawaitable(result := hook(response)):
                await result
            return response

        def requests_hook(response, **_):
            hook(response)

        session = new_session(middlewares=[middleware])
        if flavour == "sync":
            session.hooks["response"].append(requests_hook)
        return session

    return hooked


ERRORS = [
    ValueError("mine"),
    RuntimeError("mine"),
    type("JobTimeout", (TimeoutError,), {})("mine"),
    ConnectionResetError(104, "mine"),
    requests.ConnectionError("mine"),
    aiohttp.ServerDisconnectedError("mine"),
    NexusServerError("mine", code="X", status=503),
]


@pytest.mark.parametrize("error", ERRORS, ids=lambda error: type(error).__name__)
def test_an_exception_from_a_hook_passes_through(connect, wire, hooked, error):
    def hook(response):
        raise error

    wire.script(respond(200, b"{", end=HOLD))
    with pytest.raises(type(error)) as caught:
        connect(wire.url, session=hooked(hook)).agents.get("a1")
    assert caught.value is error
    assert len(wire.requests) == 1
    wire.wait_for_hang_up()


def test_an_exception_before_the_request_passes_through(connect, wire, new_session, flavour):
    def fail(*args):
        raise FileNotFoundError("token.txt")

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(fail)
    session = new_session(trace_configs=[trace])
    if flavour == "sync":
        session.auth = fail
    with pytest.raises(FileNotFoundError, match=r"token\.txt"):
        connect(wire.url, session=session).agents.get("a1")


def test_a_body_that_is_cut_while_a_hook_reads_it_is_a_network_failure(
    connect, wire, hooked, waits
):
    wire.script(respond(200, b"{", 0.01, end=FIN))
    session = hooked(
        lambda response: response.read() if hasattr(response, "read") else response.text
    )
    with pytest.raises(NexusConnectionError) as caught:
        connect(wire.url, session=session).agents.get("a1")
    assert caught.value.attempts == 3


def test_a_call_inside_a_hook_keeps_the_outer_deadline_and_needs_no_slot(
    connect, wire, hooked, skip_ahead
):
    def call_again(response):
        if str(response.url).endswith("/outer"):
            return unwrap(api).with_options(timeout=60).request("GET", "/inner")
        return None

    wire.script(endless(), [skip_ahead(31), *ok({})])
    api = connect(wire.url, session=hooked(call_again), max_connections=1)
    with pytest.raises(NexusTimeoutError) as caught:
        api.request("GET", "/outer")
    assert caught.value.timeout == 30
    assert [request.path for request in wire.requests] == ["/outer", "/inner"]


@contextlib.contextmanager
def signal_raising(error):
    """Gives a step for the server, which makes a signal handler raise `error` in this thread."""

    def handler(*args):
        raise error

    thread, before = threading.get_ident(), signal.signal(signal.SIGUSR1, handler)
    yield lambda sock: signal.pthread_kill(thread, signal.SIGUSR1)
    signal.signal(signal.SIGUSR1, before)


@pytest.mark.parametrize("flavour", ["sync"])  # a loop runs signal handlers outside its tasks
@pytest.mark.parametrize(
    "error", [TimeoutError("job"), OSError(110, "job"), ValueError("job")], ids=repr
)
@pytest.mark.parametrize("during", ["headers", "body", "stream"])
def test_an_exception_from_a_signal_handler_passes_through(api, wire, error, during):
    with signal_raising(error) as interrupt:
        wire.script(
            {
                "headers": [0.05, interrupt, HOLD],
                "body": respond(200, b"{", 0.05, interrupt, end=HOLD),
                "stream": sse(*events_of(frames_of("a"))[:3], 0.05, interrupt, end=HOLD),
            }[during]
        )
        with pytest.raises(type(error)) as caught:
            ask(api).final_message() if during == "stream" else api.agents.get("a1")
    assert caught.value is error
    assert len(wire.requests) == 1


@pytest.mark.parametrize("flavour", ["sync"])
@pytest.mark.parametrize("own_session", [False, True])
def test_a_signal_handler_may_interrupt_an_upload(connect, wire, new_session, own_session):
    error, raised = TimeoutError("job"), threading.Event()
    api = connect(wire.url, session=new_session() if own_session else None)
    wire.reads_bodies = False
    with signal_raising(error) as interrupt:
        wire.script([0.05, interrupt, raised, FIN])
        with pytest.raises(TimeoutError) as caught:
            api.documents.upload_file(file=bytes(2**25))
    raised.set()
    assert caught.value is error


def test_an_earlier_signal_is_not_blamed_for_a_later_failure(wire):
    with signal_raising(TimeoutError()) as interrupt, NexusClient("key", wire.url) as client:
        wire.script([0.05, interrupt, HOLD], [FIN])
        try:
            client.agents.get("a1")
        except TimeoutError:
            with pytest.raises(NexusConnectionError):
                client.agents.delete("a1")
    assert wire.methods == ["GET", "DELETE"]


CTRL_C = """
import random, signal, sys, threading, time, nexus

client = nexus.NexusClient("key", sys.argv[1], max_connections=1)
began = time.monotonic()
for _ in range(20):
    client.request("GET", "/warm")
one_call = (time.monotonic() - began) / 20

signal.signal(signal.SIGALRM, signal.default_int_handler)
sys.unraisablehook = lambda failure: None
random.seed(1)
kept = []  # as a notebook keeps its last traceback
for _ in range(int(sys.argv[2])):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, one_call))
        client.request("GET", "/x")
        signal.setitimer(signal.ITIMER_REAL, 0)
    except KeyboardInterrupt as interrupt:
        kept[:] = [interrupt]
    results = []
    call = lambda: results.append(client.request("GET", "/y"))
    other = threading.Thread(target=call, daemon=True)
    other.start()
    other.join(20)
    assert results == ["/y"], kept
"""


def test_ctrl_c_at_any_moment_leaves_the_client_usable(wire):
    wire.script(lambda request: ok(request.path))
    subprocess.run([sys.executable, "-c", CTRL_C, wire.url, "200"], check=True)


def test_closing_during_calls_fails_none_of_them(wire):
    with NexusClient("key", wire.url, max_retries=0) as client, ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(client.request, "POST", "/x") for _ in range(200)]
        while not calls[-1].done():
            client.close()
            time.sleep(0)
        assert [call.result() for call in calls] == [{}] * 200
    wire.wait_for_hang_up()
