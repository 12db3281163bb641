"""Many chat turns at once through a bad network.

LocalNexus runs in another process, behind a relay that cuts streams at random bytes, and refuses
requests with 429 at random. The soak fails unless every answer is exact, each message arrived
once, and the client's sockets and memory did not grow.
"""

from __future__ import annotations

import asyncio
import contextlib
import gc
import logging
import multiprocessing
import os
import random
import re
import select
import socket
import socketserver
import struct
import threading
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from urllib.parse import urlsplit

from nexus import NexusClient
from nexus.testing import LocalNexus
from nexus_async import AsyncNexusClient

WORKERS, TURNS, ROUNDS = 32, 2000, 4
CUT_CHANCE, REFUSAL_CHANCE = 0.3, 0.1
MAX_RETRIES = 20  # so that no run of 429s is long enough to fail a turn
MAX_GROWTH = 256 * 1024  # bytes from the first round's end to the last's: 175 for each turn

_WHOLE_EVENT = re.compile(rb"id: [^\n]+\ndata: [^\n]+\n\n")


class BadRelay(socketserver.BaseRequestHandler):
    """Cuts only after an answer's first event, before which no client could go on."""

    nexus: LocalNexus

    def handle(self) -> None:
        near, address = self.request, ("127.0.0.1", urlsplit(self.nexus.url).port)
        near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        may_cut = False
        with contextlib.suppress(OSError), near, socket.create_connection(address) as far:
            while data := (source := select.select([near, far], [], [])[0][0]).recv(2**16):
                if source is near:
                    if data.startswith(b"POST") and random.random() < REFUSAL_CHANCE:
                        self.nexus.fail("POST /deployments/{id}/chat", 429, retry_after=0)
                    may_cut = False
                    far.sendall(data)
                    continue
                safe = 0 if may_cut else (first := _WHOLE_EVENT.search(data)) and first.end()
                may_cut = safe is not None
                if safe is not None and random.random() < CUT_CHANCE:
                    near.sendall(data[: random.randint(safe, max(safe, len(data) - 1))])
                    reset = struct.pack("ii", random.randint(0, 1), 0)
                    near.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset)
                    return
                near.sendall(data)


def serve(parent: Connection) -> None:
    """Tell the parent where to connect, and when it asks, which messages arrived."""
    socketserver.ThreadingTCPServer.request_queue_size = 4 * WORKERS
    socketserver.ThreadingTCPServer.daemon_threads = True
    relay = socketserver.ThreadingTCPServer(("127.0.0.1", 0), BadRelay)
    with LocalNexus() as BadRelay.nexus, relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        nexus = BadRelay.nexus
        parent.send(
            (nexus.api_key, f"http://127.0.0.1:{relay.server_address[1]}", nexus.deployment_id)
        )
        parent.recv()
        parent.send([text for texts in nexus.chats.values() for text in texts])


def message(number: int) -> str:
    return " ".join(f"{number}✅{word}" for word in range(5 + number % 20))


def shares(round: int) -> list[range]:
    """The numbers of the messages that each worker sends in a round."""
    size = TURNS // ROUNDS
    return [range(round * size + worker, (round + 1) * size, WORKERS) for worker in range(WORKERS)]


def soak_sync(key: str, url: str, deployment_id: str, measure: Callable[[int], None]) -> None:
    def work(numbers: range) -> int:
        chat = client.chat.conversation(deployment_id)
        return sum(chat.send(text).text == text for text in map(message, numbers))

    with (
        NexusClient(key, url, max_retries=MAX_RETRIES) as client,
        ThreadPoolExecutor(WORKERS) as pool,
    ):
        for round in range(ROUNDS):
            measure(sum(pool.map(work, shares(round))))


def soak_async(key: str, url: str, deployment_id: str, measure: Callable[[int], None]) -> None:
    async def work(client: AsyncNexusClient, numbers: range) -> int:
        chat = await client.chat.conversation(deployment_id)
        return sum([(await chat.send(text)).text == text for text in map(message, numbers)])

    async def run() -> None:
        async with AsyncNexusClient(key, url, max_retries=MAX_RETRIES) as client:
            for round in range(ROUNDS):
                measure(sum(await asyncio.gather(*(work(client, n) for n in shares(round)))))

    asyncio.run(run())


class Tally(logging.Handler):
    """Counts retries and resumes by their log lines."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: Counter[str] = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        self.counts[str(record.msg).split()[0]] += 1


def open_sockets() -> int:
    paths = [f"/dev/fd/{name}" for name in os.listdir("/dev/fd")]
    return sum(Path(path).is_socket() for path in paths)


def passes(client: str) -> bool:
    logging.getLogger("nexus").setLevel(logging.INFO)
    tracemalloc.start()
    server, far_end = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(
        target=serve, args=[far_end], daemon=True
    )
    process.start()
    address, tally, rounds = server.recv(), Tally(), []
    logging.getLogger("nexus").handlers = [tally]
    before, started = open_sockets(), time.monotonic()

    def measure(exact: int) -> None:
        gc.collect()
        rounds.append((exact, open_sockets() - before, tracemalloc.get_traced_memory()[0]))

    key, url, deployment_id = address
    (soak_sync if client == "sync" else soak_async)(key, url, deployment_id, measure)
    tracemalloc.stop()
    left = open_sockets() - before
    server.send("done")
    arrived = Counter(server.recv())
    process.join()

    exact, sockets, memory = zip(*rounds, strict=True)
    once = sum(arrived[message(number)] == 1 for number in range(TURNS))
    resumes, retries = tally.counts["Resuming"], tally.counts["Retrying"]
    print(
        f"{client}: {sum(exact)} of {TURNS} answers exact; {once} messages arrived once, of "
        f"{arrived.total()}; {resumes} resumes, {retries} retries; "
        f"sockets after each round {sockets}, after closing {left}; KiB after each round "
        f"{tuple(size >> 10 for size in memory)}; {time.monotonic() - started:.0f} s"
    )
    return (
        sum(exact) == once == arrived.total() == TURNS
        and min(resumes, retries) > 0
        and max(sockets) <= WORKERS + 2  # an event loop has two of its own
        and left == 0
        and memory[-1] - memory[0] < MAX_GROWTH
    )
