"""Middleware for flows."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar

from nexus._core.flow.steps import Flow, Step

T = TypeVar("T")


def intercept(flow: Flow[T], perform: Callable[[Step], Flow[Any]]) -> Flow[T]:
    """Run `flow`, with `perform(step)` in place of each step that it yields."""
    with contextlib.closing(flow):
        try:
            step = next(flow)
            while True:
                try:
                    result = yield from perform(step)
                except Exception as error:
                    step = flow.throw(error)
                else:
                    step = flow.send(result)
        except StopIteration as end:
            value: T = end.value
            return value
