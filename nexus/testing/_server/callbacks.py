"""Calls a function that a test gave to `LocalNexus`, and copies the test's values."""

from __future__ import annotations

import asyncio
import concurrent.futures
import dataclasses
import inspect
import json
import logging
import threading
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, TypeVar

_Result = TypeVar("_Result")

Function = Callable[[Any], object]

_logger = logging.getLogger("nexus.testing")


class CallbackError(Exception):
    """A test's function raised, or returned something that cannot be sent."""


async def call(function: Function, argument: object, convert: Callable[[Any], _Result]) -> _Result:
    """Return `convert(function(argument))`, or log the traceback and raise `CallbackError`.

    The function may sleep, wait for the test or call this server, so it cannot run on the server's
    loop. A thread pool would limit how many can wait at once, and closing the server would wait
    for them. So each call gets a daemon thread of its own.
    """
    outcome: concurrent.futures.Future[_Result] = concurrent.futures.Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result = function(argument)
            outcome.set_result(
                convert(asyncio.run(result) if inspect.iscoroutine(result) else result)
            )
        except BaseException as error:  # `pytest.fail` raises an exception outside `Exception`
            message = f"The function given to LocalNexus failed: {type(error).__name__}: {error}"
            _logger.exception(message)
            outcome.set_exception(CallbackError(message))

    threading.Thread(target=run, name="LocalNexus callback", daemon=True).start()
    return await asyncio.wrap_future(outcome)


def json_copy(value: object) -> Any:
    """A deep copy as plain JSON. Models, dataclasses, dates and mappings are converted."""
    return json.loads(json.dumps(value, allow_nan=False, default=_to_json))


def _to_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if to_dict := getattr(value, "to_dict", None):
        return to_dict()
    if model_dump := getattr(value, "model_dump", None):  # pydantic
        return model_dump(mode="json", by_alias=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise TypeError(f"A value of type {type(value).__name__} cannot be sent as JSON.")
