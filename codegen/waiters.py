"""Waiters: the call of the method that they poll, a schedule, and a rule from `_core.waiters`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import evolve, frozen

from codegen import names
from codegen.annotations import result_imports
from codegen.api import Api
from codegen.methods import Method, Parameter


def _seconds(name: str, default: int, description: str) -> Parameter:
    return Parameter(name, "float", str(default), description=description)


_TIMEOUT = "How long to wait in all, in seconds. The job goes on after the wait has ended."
_BACKING_OFF = (
    _seconds("timeout", 1800, _TIMEOUT),
    _seconds("interval", 2, "The first pause between polls, in seconds. It doubles each time."),
    _seconds("max_interval", 15, "The longest pause between polls, in seconds."),
)
_STEADY = (
    _seconds("timeout", 300, _TIMEOUT),
    _seconds("interval", 2, "The pause between polls, in seconds."),
)
_ON_POLL = (
    "A function that gets each state that is read, for example to show progress. "
    "If it raises, that is logged and the wait goes on."
)
_TIMES_OUT = "Raises `NexusTimeoutError` after `timeout` seconds."


@frozen
class _Kind:
    """What differs between waiters.

    Attributes:
        ending: What the docstring says of how the wait ends.
        keywords: The waiter's own keywords, which its rule gets.
        rule_polls: Whether the rule is a flow that gets the `Poll`, and not a test of one state.
    """

    ending: str = f"Raises `NexusJobError` if the job fails. {_TIMES_OUT}"
    schedule: tuple[Parameter, ...] = _BACKING_OFF
    keywords: tuple[Parameter, ...] = ()
    rule_polls: bool = False


_HANDSHAKE = _Kind(f"Returns however the handshake ends, so check `status`. {_TIMES_OUT}", _STEADY)
_EVALUATION = _Kind(
    f"Raises `NexusJobError` if the evaluation fails, or ends with failed rows. {_TIMES_OUT}",
    keywords=(
        Parameter(
            "allow_failed_rows",
            "bool",
            "False",
            description="Whether to return even if some rows failed. `average_score` covers only "
            "the rows that were scored, so it can be high when most rows failed.",
        ),
    ),
    rule_polls=True,
)
_THREAD = _Kind(
    "Returns however the thread ends, and also after `timeout` seconds, so check `outcome`.",
    keywords=(
        Parameter(
            "until",
            "PromptAssistantWaitUntil",
            '"prompt"',
            description='With `"assistant-reply"`, the wait also ends when the assistant starts to '
            "write the prompt. By default it goes on until the prompt is finished.",
        ),
        Parameter(
            "after_message_count",
            "int | None",
            "None",
            description="The number of messages in the thread before your latest one. Without it, "
            "the wait does not end when the assistant asks a question.",
        ),
    ),
    rule_polls=True,
)
_KINDS = {
    "credentials_wait_for_connection": _HANDSHAKE,
    "documents_wait": _Kind(
        f"Raises `NexusJobError` if the document, or one inside it, fails. {_TIMES_OUT}",
        rule_polls=True,
    ),
    "emulator_wait_for_reply": _Kind(_TIMES_OUT),
    "evaluations_wait_for_execution": _EVALUATION,
    "evaluations_wait_for_judging": _EVALUATION,
    "prompt_assistant_wait_for_thread": _THREAD,
    "tool_connection_wait_for_connection": _HANDSHAKE,
    "workflows_wait_for_node": _Kind(
        f"Raises `NexusJobError` if the node fails, or is cancelled or skipped. {_TIMES_OUT}"
    ),
}


def build(api: Api, polled: Method, facts: Mapping[str, Any]) -> Method:
    """The waiter that `facts`, an entry of `x-waiters`, describes."""
    name = facts["name"]
    rule = f"{names.resource_module(facts['resource'])}_{name}"
    kind = _KINDS.get(rule, _Kind())
    callback = f"Callable[[{polled.returns}], object] | None"
    schedule = [*kind.schedule, Parameter("on_poll", callback, "None", description=_ON_POLL)]
    keywords = [*polled.keywords, *kind.keywords, *schedule]
    names.distinct([keyword.name for keyword in keywords], name)

    if kind.rule_polls:
        flow = f"conditions.{rule}({', '.join(['poll', *map(_passed, kind.keywords)])})"
    else:
        flow = f"poll.until(conditions.{rule})"
    returns = facts.get("result", polled.returns)
    named = [returns, *(keyword.annotation for keyword in kind.keywords)]
    official = facts.get("official")
    return evolve(
        polled,
        name=name,
        official=official and f"{facts['resource']}.{official}",
        summary=facts["summary"],
        warning=facts.get("warning"),
        example=facts.get("example"),
        notes=[
            f"Polls `{polled.name}`, and keeps polling after a rate limit, a server error or a "
            "lost connection.",
            kind.ending,
        ],
        keywords=keywords,
        driver="run",
        returns=returns,
        poll=f"Poll(self._driver.config, call, {', '.join(map(_passed, schedule))})",
        then=flow,
        imports=polled.imports | result_imports(api, api.schemas.keys() & named),
    )


def _passed(keyword: Parameter) -> str:
    return f"{keyword.name}={keyword.name}"
