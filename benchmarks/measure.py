"""How a figure is taken: as a ratio of neighbours in one run, so the machine's speed cancels."""

from __future__ import annotations

import gc
import resource
import statistics
import subprocess
import time
import tracemalloc
from collections.abc import Callable
from typing import TypeAlias

import attrs

ROUNDS = 41

Cost: TypeAlias = Callable[[], float]


@attrs.frozen
class Figure:
    """One result, with the most that it may be."""

    workload: str
    against: str
    goal: float
    ours: float
    typescript: float | None = None


def ratios(baseline: Cost, *others: Cost) -> list[float]:
    """For each of `others`, the median of its cost over the baseline's in the same round."""
    costs = [baseline, *others]
    for cost in costs:  # warm up
        cost()
    rounds = []
    for number in range(ROUNDS):
        order = costs if number % 2 else costs[::-1]
        taken = {cost: cost() for cost in order}
        rounds.append([taken[cost] / taken[baseline] for cost in others])
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def cpu(work: Callable[[], object], times: int = 1) -> Cost:
    """The CPU time that this process takes to do `work` so many times."""

    def cost() -> float:
        gc.collect()
        started = time.process_time()
        for _ in range(times):
            work()
        return time.process_time() - started

    return cost


def process_cpu(*command: str) -> Cost:
    """The CPU time of a new process, from start to exit."""

    def cost() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return cost


def memory(work: Callable[[], object]) -> tuple[int, int]:
    """The bytes that the result of `work` keeps alive, and the most that were in use on the way."""
    work()  # warm up
    tracemalloc.start()
    try:
        result = work()
        gc.collect()
        traced = tracemalloc.get_traced_memory()
        del result
        return traced
    finally:
        tracemalloc.stop()
