"""One function for each behaviour of the service that the SDK relies on.

A real model answers, so no check depends on the words of an answer.
"""

import time

from nexus import NexusApiError

PATIENCE = 120  # seconds


def refusal(call, *args, **kwargs):
    """The error of a call that the server should refuse, or else `None`."""
    try:
        call(*args, **kwargs)
    except NexusApiError as error:
        return error
    return None


def status_of(call, *args, **kwargs):
    """The HTTP status of a call: that of its error, or 200."""
    error = refusal(call, *args, **kwargs)
    return error.status if error else 200


def eventually(read):
    """What `read` returns once that is true, or when patience has run out."""
    deadline = time.monotonic() + PATIENCE
    while not (found := read()) and time.monotonic() < deadline:
        time.sleep(0.5)
    return found
