"""The SDK beside itself at a tenth of the size: time grows in step, and memory not at all."""

from __future__ import annotations

from collections.abc import Callable

from benchmarks.measure import Figure, cpu, memory, ratios
from nexus import ChatStream, NexusClient

_LEAST_PEAK = 2**20  # below this, a peak is noise


def growth_event(url: str) -> Figure:
    client = NexusClient("benchmark", url)
    return _growth("One 10 MB event", 10**7, lambda size: _read(client, 1, size))


def growth_message(url: str) -> Figure:
    client = NexusClient("benchmark", url)
    workload = "final_message() of 10,000 deltas"
    return _growth(workload, 10_000, lambda size: _read(client, size, 100).final_message().text)


def growth_page(url: str) -> Figure:
    client = NexusClient("benchmark", url)
    return _growth("Page of 5,000 agents", 5_000, lambda size: list(client.agents.list(limit=size)))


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


def kept(url: str) -> Figure:
    client = NexusClient("benchmark", url)
    size, _ = memory(lambda: _read(client, 10_000, 100))
    return Figure("Bytes that a typed stream keeps", "its text", 2, size / (10_000 * 100))


def _read(client: NexusClient, deltas: int, characters: int) -> ChatStream:
    stream = client.chat.stream(f"chunked-{deltas}-{characters}", token="benchmark", content="Hi")
    text = sum(len(chunk.delta) for chunk in stream if chunk.type == "text-delta")
    assert text == deltas * characters
    return stream


def _growth(workload: str, size: int, work: Callable[[int], object]) -> Figure:
    [ratio] = ratios(cpu(lambda: work(size // 10), times=10), cpu(lambda: work(size)))
    return Figure(f"{workload}, cost per unit", "a tenth the size", 1.5, ratio)


def _flat(workload: str, size: int, work: Callable[[int], object]) -> Figure:
    def peak(size: int) -> int:
        return max(memory(lambda: work(size))[1], _LEAST_PEAK)

    return Figure(
        f"{workload}, peak memory", "a tenth the size", 1.25, peak(size) / peak(size // 10)
    )


WORKLOADS = (growth_event, growth_message, growth_page, flat_pages, flat_raw, kept)
