"""Run the workloads, print a Markdown table, and fail if a goal is missed for no known reason."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from benchmarks import asynchronous, chart, routes, scale, server, synchronous

GROUPS = (synchronous, asynchronous, routes, scale)
WORKLOADS = {workload.__name__: workload for group in GROUPS for workload in group.WORKLOADS}
CHARTED = ("call", "tls", "page", "stream", "text", "cold", "async1", "async200", "astream")

# The goals that are out of reach: the figure past which the reason no longer explains the miss.
KNOWN_MISSES = {
    "cold": (1.55, "importing attrs and cattrs alone takes more than half of what the goal allows"),
    "async1": (1.27, "each call checks its idle socket and passes the request chain"),
    "async200": (1.35, "the same, and the calls beyond max_connections wait in a queue"),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS, metavar="NAME")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the chart")
    arguments = parser.parse_args()
    os.environ["no_proxy"] = "*"

    print("| Workload | Against | This SDK | Goal | TypeScript SDK |\n|---|---|--:|--:|--:|")
    figures = {}
    with server.running() as url:
        for name in arguments.only:
            figure = figures[name] = WORKLOADS[name](url)
            ours = figure.ours if isinstance(figure.ours, int) else f"{figure.ours:.2f}"
            theirs = "" if figure.typescript is None else f"{figure.typescript:.2f}"
            row = [figure.workload, figure.against, ours, figure.goal, theirs]
            print("|", " | ".join(map(str, row)), "|", flush=True)
    if arguments.chart:
        charted = [figure for name, figure in figures.items() if name in CHARTED]
        arguments.chart.write_text(chart.draw(charted), encoding="utf-8")

    missed = [name for name, figure in figures.items() if figure.ours > figure.goal]
    print("" if missed else "\nEvery goal is met.")
    failed = False
    for name in missed:
        ceiling, reason = KNOWN_MISSES.get(name, (0, ""))
        is_explained = figures[name].ours <= ceiling
        failed |= not is_explained
        print(f"Missed {name}: {reason if is_explained else 'NOT EXPLAINED'}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
