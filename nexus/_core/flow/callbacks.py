"""Calls to the user's `on_*` callbacks, which observe a call and can never make it fail."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TypeVar

from nexus._core.log import logger

T = TypeVar("T")


def check_callback(name: str, callback: object) -> None:
    """Refuse a callback that `notify` could not run, because that failure would only be logged."""
    if callback is not None and (not callable(callback) or inspect.iscoroutinefunction(callback)):
        raise TypeError(f"{name} must be a plain function: it is called, and never awaited")


def notify(callback: Callable[[T], object], value: T) -> None:
    """Call `callback` with `value`. If it raises, log that and continue."""
    try:
        callback(value)
    except Exception:
        logger.warning("A callback raised; the call continues", exc_info=True)
