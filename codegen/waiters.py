"""Waiters: the call of the method that they poll, a schedule, and a rule from `_core.waiters`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from codegen import names
from codegen.annotations import result_imports
from codegen.api import Api
from codegen.methods import Method, Parameter

_BACKING_OFF = {"timeout": "1800", "interval": "2", "max_interval": "15"}
_SCHEDULES = {"wait_for_connection": {"timeout": "300", "interval": "2"}}

_OWN_KEYWORDS = {
    "wait_for_thread": [
        Parameter("until", "PromptAssistantWaitUntil", '"prompt"'),
        Parameter("after_message_count", "int | None", "None"),
    ]
}

_RAISES = "Raises `NexusJobError` on failure and `NexusTimeoutError` after `timeout` seconds."
_ENDINGS = {
    "wait_for_connection": (
        "Returns however the handshake ends, so check `status`. "
        "Raises `NexusTimeoutError` after `timeout` seconds."
    ),
    "wait_for_thread": (
        "Returns however the thread ends, and also after `timeout` seconds, so check `outcome`. "
        "Give `after_message_count`, the thread's length before your turn, to stop at a question."
    ),
}


def build(api: Api, polled: Method, facts: Mapping[str, Any]) -> Method:
    """The waiter that `facts`, an entry of `x-waiters`, describes."""
    name = facts["name"]
    own = _OWN_KEYWORDS.get(name, [])
    schedule = [
        *(Parameter(k, "float", v) for k, v in _SCHEDULES.get(name, _BACKING_OFF).items()),
        Parameter("on_poll", f"Callable[[{polled.returns}], object] | None", "None"),
    ]
    keywords = [*polled.keywords, *own, *schedule]
    names.distinct([keyword.name for keyword in keywords], name)

    rule = f"conditions.{names.resource_module(facts['resource'])}_{name}"
    returns = facts.get("result", polled.returns)
    named = [returns, *(keyword.annotation for keyword in own)]
    official = facts.get("official")
    return evolve(
        polled,
        name=name,
        official=official and f"{facts['resource']}.{official}",
        summary=facts["summary"],
        warning=None,
        notes=[
            f"Polls `{polled.name}`, through rate limits, server errors and dropped connections, "
            "and gives each state to `on_poll`.",
            _ENDINGS.get(name, _RAISES),
        ],
        keywords=keywords,
        driver="run",
        returns=returns,
        poll=f"Poll(self._driver.config, call, {_passed(schedule)})",
        then=f"{rule}(poll, {_passed(own)})" if own else f"poll.until({rule})",
        imports=polled.imports | result_imports(api, api.schemas.keys() & named),
    )


def _passed(keywords: list[Parameter]) -> str:
    return ", ".join(f"{keyword.name}={keyword.name}" for keyword in keywords)
