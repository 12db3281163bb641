"""Small helpers for the Cortex tests."""

import time

import psutil


def eventually(condition, seconds=20):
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
