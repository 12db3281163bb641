"""The `nexus` logger, and calls to the user's observers. No record holds a credential or a body."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

logger = logging.getLogger("nexus")


def check_observer(name: str, observer: object) -> None:
    """Refuse a callback that `notify` could not run, since its failure would pass unnoticed."""
    if observer is not None and (not callable(observer) or inspect.iscoroutinefunction(observer)):
        raise TypeError(f"{name} must be a plain function: it is called, and never awaited")


def notify(observer: Callable[[T], object], value: T) -> None:
    """Tell an observer. Its failure is logged, and never fails the call that it watches."""
    try:
        observer(value)
    except Exception:
        logger.warning("A callback raised; the call goes on", exc_info=True)
