"""Run the workloads, print a Markdown table, and fail if a goal is missed."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from benchmarks import asynchronous, chart, questions, routes, scale, server, synchronous

GROUPS = (synchronous, asynchronous, routes, questions, scale)
WORKLOADS = {workload.__name__: workload for group in GROUPS for workload in group.WORKLOADS}
CHARTED = ("call", "tls", "page", "stream", "text", "cold", "async1", "async200", "astream")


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
    print(f"\nMissed: {', '.join(missed)}." if missed else "\nEvery goal is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
