"""The SDK beside itself at a tenth of the size: time grows in step, and memory not at all."""

from __future__ import annotations

import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeAlias

from benchmarks.measure import Figure, cpu, memory, ratios
from nexus import ChatStream, NexusClient

_Work: TypeAlias = Callable[[NexusClient, int], object]

_LEAST_PEAK = 2 * 2**20  # below this, a peak is noise


def growth_event(url: str) -> Figure:
    return _growth("One 10 MB event", url, _one_event, 10**7)


def growth_message(url: str) -> Figure:
    return _growth("final_message() of 10,000 deltas", url, _one_message, 10_000)


def growth_page(url: str) -> Figure:
    return _growth("Page of 5,000 agents", url, _one_page, 5_000)


def flat_pages(url: str) -> Figure:
    client = NexusClient("benchmark", url)

    def walk(pages: int) -> None:
        assert sum(1 for _ in client.agents.list(limit=100, search=str(pages))) == 100 * pages

    return _flat("Walking 100 pages", 100, walk)


def flat_raw(url: str) -> Figure:
    client = NexusClient("benchmark", url)

    def relay(kilobytes: int) -> None:
        with client.chat.stream_raw(f"chunked-{kilobytes}-1000", {}, token="benchmark") as raw:
            assert sum(map(len, raw)) > kilobytes * 1000

    return _flat("10 MB of stream_raw", 10_000, relay)


def flat_upload(url: str) -> Figure:
    client = NexusClient("benchmark", url)

    def upload(size: int) -> None:
        with tempfile.NamedTemporaryFile() as file:
            file.truncate(size)
            assert client.documents.upload_file(file=file.name).to_dict()["size"] > size

    return _flat("Upload of 1 GB", 10**9, upload)


def kept(url: str) -> Figure:
    client = NexusClient("benchmark", url)
    size, _ = memory(lambda: _read(client, 10_000, 100))
    return Figure("Bytes that a typed stream keeps", "its text", 2, size / (10_000 * 100))


def _read(client: NexusClient, deltas: int, characters: int) -> ChatStream:
    stream = client.chat.stream(f"chunked-{deltas}-{characters}", token="benchmark", content="Hi")
    text = sum(len(chunk.delta) for chunk in stream if chunk.type == "text-delta")
    assert text == deltas * characters
    return stream


def _one_event(client: NexusClient, size: int) -> object:
    return _read(client, 1, size)


def _one_message(client: NexusClient, size: int) -> object:
    return _read(client, size, 100).final_message().text


def _one_page(client: NexusClient, size: int) -> object:
    return list(client.agents.list(limit=size))


def _growth(workload: str, url: str, work: _Work, size: int) -> Figure:
    # Each size has its own process. In a shared one, the large size leaves the allocator holding
    # enough memory that the small size never pays for a fresh page, as it would on its own.
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as small, ProcessPoolExecutor(1, spawn) as large:
        [ratio] = ratios(
            lambda: small.submit(_cost, url, work, size // 10, 10).result(),
            lambda: large.submit(_cost, url, work, size, 1).result(),
        )
    return Figure(f"{workload}, cost per unit", "a tenth the size", 1.5, ratio)


def _cost(url: str, work: _Work, size: int, times: int) -> float:
    with NexusClient("benchmark", url) as client:
        return cpu(lambda: work(client, size), times)()


def _flat(workload: str, size: int, work: Callable[[int], object]) -> Figure:
    def peak(size: int) -> int:
        return max(memory(lambda: work(size))[1], _LEAST_PEAK)

    return Figure(
        f"{workload}, peak memory", "a tenth the size", 1.25, peak(size) / peak(size // 10)
    )


WORKLOADS = (growth_event, growth_message, growth_page, flat_pages, flat_raw, flat_upload, kept)
