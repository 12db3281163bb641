"""Small helpers for the Cortex tests."""

import time

import psutil
import pytest

from nexus.cortex import HookMatcher
from tests.support.blocking import unwrap

# For code that both clients share and that does no I/O. Each case costs a process.
sync_only = pytest.mark.parametrize("flavour", ["sync"])


def eventually(condition, seconds=60):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.005)
    return value


def is_running(pid):
    """Whether the process exists, other than as a zombie that init has yet to reap."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def types(messages):
    return [message.type for message in messages]


def of_type(kind, messages):
    return [message for message in messages if message.type == kind]


def results(messages):
    return [message.result for message in of_type("result", messages)]


def subtypes(cli):
    """The control requests that the stand-in got after the handshake."""
    return [request["subtype"] for request in cli.requests[1:]]


def allowed(cli):
    return [call.allowed for call in cli.tool_calls]


def texts(tool_calls):
    """The text that each in-process tool gave the agent."""
    return [block["text"] for call in tool_calls for block in call.output]


def assert_ended(pids):
    """A process that is not our child may take a moment to die of its signal."""
    pids = [int(pid) for pid in pids]
    eventually(lambda: not any(map(is_running, pids)))


def responses(cli):
    return [answer["response"] for answer in cli.answers]


def in_turn(*outcomes):
    """A callback that returns or raises each of `outcomes` in turn."""
    remaining = iter(outcomes)

    def callback(*_):
        if isinstance(outcome := next(remaining), BaseException):
            raise outcome
        return outcome

    return callback


def recording(matchers, field):
    """A `HookMatcher` for each pattern, and the values of `field` for which each was called."""
    calls = {matcher: [] for matcher in matchers}
    return calls, [
        HookMatcher(matcher, [lambda hook_input, *_, to=seen: to.append(hook_input[field])])
        for matcher, seen in calls.items()
    ]


def use_tools(cli, count, name="Write"):
    turn = cli.turn()
    for _ in range(count):
        turn.use_tool(name, {"action": "w", "resource": "a"})


def set_control_timeout(session, seconds):
    """Shorten it only after the handshake, which a slow machine would otherwise fail."""
    unwrap(session)._machine.config.control_timeout = seconds
