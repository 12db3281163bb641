"""A 1 GB upload, from a process that may not allocate more than 256 MiB."""

from __future__ import annotations

import asyncio
import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor

from benchmarks import server
from nexus import NexusClient
from nexus_async import AsyncNexusClient

SIZE, MEMORY_CAP = 10**9, 256 * 2**20


def passes(client: str) -> bool:
    with (
        server.running() as url,
        tempfile.NamedTemporaryFile() as file,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as capped,
    ):
        file.truncate(SIZE)
        received, peak = capped.submit(_upload, client, url, file.name).result()
    print(f"{client}: the server received {received:,} bytes; peak resident size {peak >> 10} MiB")
    return received > SIZE


def _upload(client: str, url: str, path: str) -> tuple[int, int]:
    """The bytes that the server counted, and this process's peak size in KiB."""
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    if client == "sync":
        document = NexusClient("soak", url).documents.upload_file(file=path)
    else:
        document = asyncio.run(AsyncNexusClient("soak", url).documents.upload_file(file=path))
    return document.to_dict()["size"], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
