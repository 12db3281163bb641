"""The form of every stream that a browser gets.

`ai` takes any stream that ends for a whole answer, stops reading at an `error` chunk, and rebuilds
a replayed message from its chunks alone. So every stream is:

    start               with the id under which the answer is stored
    ...                 the frames that `ai` can take, each as soon as it arrives
    message-metadata    with the outcome
    abort, finish, error
    [DONE]
"""

from __future__ import annotations

import json
from typing import Any, Final, TypeAlias

from nexus._core.serde.jsontext import dumps
from nexus.web._hooks import TurnOutcome

Chunk: TypeAlias = dict[str, Any]

KEEP_ALIVE: Final = b": keep-alive\n\n"
DONE: Final = b"data: [DONE]\n\n"
CUT: Final = {"type": "error", "errorText": "The connection was lost: this answer is incomplete."}
TOO_LONG: Final = {"type": "error", "errorText": "This answer could not be kept whole."}
FAILURES: Final = ("error", "data-nexus-error")

_ABORT: Final = {"type": "abort", "reason": "user-stop"}


def event(chunk: Chunk) -> bytes:
    return f"data: {dumps(chunk)}\n\n".encode()


def chunks_in(events: bytes) -> list[Chunk]:
    """The chunks of whole events, among which is no `DONE`."""
    # One array parses several times faster than its items. JSON text has no raw line break.
    items = events.removeprefix(b"data: ").replace(b"\n\ndata: ", b",")
    chunks: list[Chunk] = json.loads(b"[%b]" % items)
    return chunks


def opening(message_id: str) -> bytes:
    return event({"type": "start", "messageId": message_id})


def metadata(fields: object) -> Chunk:
    """The chunk that merges `fields` into the message's metadata."""
    return {"type": "message-metadata", "messageMetadata": fields}


def ending(outcome: TurnOutcome, held: list[Chunk]) -> bytes:
    """The outcome, and the chunks that were held back for it."""
    if outcome == "stopped":  # some providers report a stop as an error, which it is not
        held = [chunk for chunk in held if chunk["type"] not in FAILURES]
        if not any(chunk["type"] == "abort" for chunk in held):
            held = [_ABORT, *held]
    elif outcome == "handed_off":
        held = held or [{"type": "finish"}]
    events = []
    for chunk in [metadata({}), *held]:
        if "messageMetadata" in chunk:  # `ai` merges each, and none may replace the outcome
            given = chunk["messageMetadata"] if isinstance(chunk["messageMetadata"], dict) else {}
            chunk = {**chunk, "messageMetadata": {**given, "outcome": outcome}}
        events.append(event(chunk))
    return b"".join(events)
