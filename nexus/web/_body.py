"""Reads the body of a POST. One that is over the limit is refused without being held in memory."""

from __future__ import annotations

import math
import tempfile
from functools import partial
from typing import Final

from nexus._core.flow.steps import Flow
from nexus.web._http import Refusal, WebRequest
from nexus.web._steps import Invoke

SMALL_BODY: Final = 2**16
"""A body up to this size is read and parsed so quickly that an event loop may do it."""


def read_body(request: WebRequest, max_body: int) -> Flow[bytes]:
    """The request's body. It waits in a file until it is known to be within the limit."""
    try:
        declared = int(request.header("Content-Length") or 0)
    except ValueError:
        raise Refusal(400, "The Content-Length is not a number.") from None
    if declared > max_body:
        raise _too_large(max_body)

    with tempfile.SpooledTemporaryFile(2**20) as spool:

        def write(piece: bytes) -> None:
            if spool.tell() + len(piece) > max_body:
                raise _too_large(max_body)
            spool.write(piece)

        yield Invoke(partial(request.copy_body, write))
        size = spool.tell()
        spool.seek(0)
        body: bytes = spool.read() if size <= SMALL_BODY else (yield Invoke(spool.read))
        return body


def _too_large(max_body: int) -> Refusal:
    megabytes = max_body * 3 / 4 / 1e6  # base64 makes a file a third larger
    if megabytes < 0.1:
        return Refusal(413, f"This chat and its files are over the limit of {max_body:,} bytes.")
    largest = math.floor(megabytes) if megabytes >= 10 else math.floor(megabytes * 10) / 10
    return Refusal(413, f"This is too large to send. Files can be up to {largest:g} MB in all.")
