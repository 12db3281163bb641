"""Many callers at once: the connection limit, and a rate limit that they share."""

import asyncio
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus import NexusRateLimitError
from nexus_async import AsyncNexusClient
from tests.support.turns import TOKEN, ask, frames_of, resuming
from tests.support.wire import HOLD, PATIENCE, ok, refusal, wait_until


@pytest.fixture
def pool():
    with ThreadPoolExecutor(100) as pool:
        yield pool


def limited(allowance, window, says_when):
    """A reply that serves `allowance` requests in each `window` of seconds."""
    lock, began, served = threading.Lock(), time.monotonic(), {}

    def reply(request):
        number, elapsed = divmod(time.monotonic() - began, window)
        with lock:
            served[number] = count = served.get(number, 0) + 1
        if count <= allowance:
            return ok("fine")
        return refusal(429, f"{window - elapsed:.3f}" if says_when else None)

    return reply


@pytest.mark.parametrize("says_when", [True, False], ids=["Retry-After", "no header"])
def test_a_burst_is_served_whole_within_a_rate_limit(api, wire, pool, says_when):
    wire.script(limited(12, 0.25, says_when))
    assert list(pool.map(lambda _: api.request("POST", "/x"), range(100))) == ["fine"] * 100
    assert len(wire.requests) < 300  # if all came back together, it would be about 470


def test_a_call_straight_after_a_burst_is_served(connect, wire, pool):
    api = connect(wire.url, max_retries=1)
    both_arrived = threading.Barrier(2, timeout=PATIENCE)
    refused_together = [lambda sock: both_arrived.wait(), *refusal(429, 0.3)]
    wire.script(refused_together, refused_together, ok({}))
    list(pool.map(lambda _: api.request("POST", "/x"), range(2)))
    wire.script(refusal(429), refusal(429), ok("fine"))
    assert api.request("POST", "/x") == "fine"


def test_a_slow_call_that_was_accepted_counts_as_getting_through(api, wire, pool):
    wire.script([0.2, *ok("slow")], *[refusal(429, 0)] * 3, ok("fine"))
    slow = pool.submit(api.request, "POST", "/x")
    wait_until(lambda: wire.requests)
    assert [api.request("POST", "/x"), slow.result()] == ["fine", "slow"]


def test_calls_that_are_all_refused_have_only_their_own_retries(api, wire, pool):
    wire.script([0.02, *refusal(429, 0)])
    calls = [pool.submit(api.request, "GET", "/x") for _ in range(5)]
    assert [call.exception().attempts for call in calls] == [3] * 5


def test_who_shares_a_pause(connect, wire, pool):
    paused = threading.Event()
    api = connect(wire.url, on_retry=lambda notice: paused.set())
    arrivals = {}

    def reply(request):
        is_first = not arrivals
        arrivals[request.path] = time.monotonic()
        return refusal(429, 1) if is_first else ok({})

    wire.script(reply)
    began = time.monotonic()
    first = pool.submit(api.request, "GET", "/first")
    assert paused.wait(PATIENCE)
    copy = pool.submit(api.with_options(timeout=0.5).request, "GET", "/copy")
    api.with_options(organization_id="other").request("GET", "/other-organization")
    api.with_options(max_retries=0).request("GET", "/no-retries")
    api.with_options(max_total_retry_wait=0.01).request("GET", "/impatient")
    api.chat.status("d1", token=TOKEN)
    assert [first.result(), copy.result()] == [{}, {}]
    assert {request.path for request in wire.requests[-2:]} == {"/first", "/copy"}
    assert arrivals["/copy"] - began >= 1


def test_a_pause_too_long_to_wait_for_is_not_shared(api, wire, pool):
    release = threading.Event()
    wire.script([release, *ok({})], refusal(429, 3600), ok("fine"))
    in_progress = pool.submit(api.request, "GET", "/x")
    wait_until(lambda: wire.requests)
    with pytest.raises(NexusRateLimitError):
        api.request("GET", "/x")
    assert api.with_options(max_total_retry_wait=7200).request("GET", "/x") == "fine"
    release.set()
    in_progress.result()


def test_a_call_that_is_always_refused_ends_while_others_get_through(connect, wire, pool):
    delays = []
    api = connect(wire.url, max_retries=1, max_total_retry_wait=1)
    wire.script(lambda request: [0.03, *refusal(429, 0)] if request.path == "/never" else ok({}))
    noting = api.with_options(on_retry=lambda notice: delays.append(notice.delay))
    refused = pool.submit(noting.request, "GET", "/never")
    while not refused.done():
        api.request("GET", "/other")
    assert isinstance(refused.exception(), NexusRateLimitError)
    assert refused.exception().attempts > 2
    assert delays == sorted(delays)
    assert 0.25 <= sum(delays) <= 1


def test_a_lone_caller_has_only_its_own_retries(api, wire):
    wire.script(ok({}), refusal(429, 0))
    api.request("GET", "/x")
    with pytest.raises(NexusRateLimitError) as caught:
        api.request("GET", "/x")
    assert caught.value.attempts == 3


def test_calls_beyond_the_limit_wait_outside_their_deadline(connect, wire, pool):
    wire.script([0.1, *ok("fine")])
    api = connect(wire.url, max_connections=2)
    calls = [pool.submit(api.with_options(timeout=0.6).request, "GET", "/x") for _ in range(16)]
    assert [call.result() for call in calls] == ["fine"] * 16
    assert wire.accepted == 2


def test_slow_calls_and_streams_do_not_hold_up_quick_calls(connect, wire, pool):
    release = threading.Event()
    api = connect(wire.url, max_connections=1)
    wire.script([release, *ok({})], [release, *ok({})], resuming(frames_of("Hi")), ok({}))
    calls = [pool.submit(api.documents.upload_file, file=b"text", file_name="a.txt")]
    wait_until(lambda: len(wire.requests) == 1)
    calls += [pool.submit(api.analytics.export_csv), pool.submit(api.agents.get, "a1")]
    wait_until(lambda: len(wire.requests) == 2)
    assert ask(api).final_message().text == "Hi"
    release.set()
    for call in calls:
        call.result()
    assert [request.path.split("/")[1] for request in wire.requests] == [
        *("documents", "agents", "deployments", "analytics")
    ]


def test_a_cancelled_call_gives_up_its_slot_or_its_place(wire):
    async def main():
        async with AsyncNexusClient("key", wire.url, max_connections=1) as client:
            tasks = [asyncio.create_task(client.request("GET", f"/{n}")) for n in range(4)]
            await asyncio.to_thread(wait_until, lambda: wire.requests)
            for task in tasks[:3]:
                task.cancel()
            return await tasks[3]

    wire.script([HOLD], ok("fine"))
    assert asyncio.run(main()) == "fine"
    assert [request.path for request in wire.requests] == ["/0", "/3"]


def test_the_limit_holds_across_event_loops(wire, pool):
    in_progress, most = [], []

    def reply(request):
        in_progress.append(request)
        most.append(len(in_progress))
        return [0.02, lambda sock: in_progress.pop(), *ok({})]

    wire.script(reply)
    client = AsyncNexusClient("key", wire.url, max_connections=1)
    list(pool.map(lambda _: asyncio.run(client.request("GET", "/x")), range(6)))
    assert most == [1] * 6


GATHER = """
import asyncio, resource, sys
from nexus_async import AsyncNexusClient

resource.setrlimit(resource.RLIMIT_NOFILE, (384, 384))

async def main():
    async with AsyncNexusClient("key", sys.argv[1], max_retries=0) as client:
        calls = [client.request("POST", "/x") for _ in range(500)]
        calls += [client.documents.upload_file(file=sys.argv[2]) for _ in range(400)]
        await asyncio.gather(*calls)

asyncio.run(main())
"""


def test_a_huge_gather_stays_within_the_descriptor_limit(wire, tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(70_000))
    wire.keeps_bodies = False
    subprocess.run([sys.executable, "-c", GATHER, wire.url, tmp_path / "a.bin"], check=True)
    assert len(wire.requests) == 900
