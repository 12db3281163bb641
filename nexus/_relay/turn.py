"""A turn as the bytes that a browser gets.

`ai` takes any stream that ends for a whole answer. So this one never raises and never just ends:
a turn that could not be read to its end closes with an `error` chunk.
"""

from __future__ import annotations

from typing import Any, Final

from nexus._core.chat.access import ChatAccess
from nexus._core.chat.turn import TurnReader
from nexus._core.flow.steps import ItemFlow, Response
from nexus._core.log import logger
from nexus._core.serde.jsontext import dumps
from nexus._relay.chunks import acceptable
from nexus.errors import NexusError

# None is copied from Nexus: a WSGI server refuses hop-by-hop headers. The last three keep caches,
# proxies and compressing middleware from holding the answer back.
STREAM_HEADERS: Final = {
    "Content-Type": "text/event-stream",
    "x-vercel-ai-ui-message-stream": "v1",
    "Cache-Control": "no-cache, no-transform",
    "X-Accel-Buffering": "no",
    "Content-Encoding": "identity",
}

_COMMENT: Final = b": keep-alive\n\n"
_DONE: Final = b"data: [DONE]\n\n"
_STOPPED: Final = {"type": "abort", "reason": "user-stop"}
_CUT: Final = {"type": "error", "errorText": "The connection was lost: this answer is incomplete."}


class RelayedTurn(TurnReader[bytes]):
    """Passes on each frame that `ai` can take, as it arrives."""

    keep_alive = _COMMENT  # a server learns that the browser has gone only by writing to it

    def __init__(self, access: ChatAccess, response: Response) -> None:
        super().__init__(access, response)
        self._message_id: str | None = None
        self._logged: set[str] = set()
        # An error may be a stop, which only the end of the turn tells. Until then it waits here.
        self._held: list[bytes] = []
        self._has_error = False

    def _items(self) -> ItemFlow[bytes]:
        yield _COMMENT  # WSGI sends the headers, and so the session's cookie, with the first bytes
        try:
            yield from super()._items()
        except NexusError as error:
            if self.closed:
                return
            logger.error("A chat answer was cut short: %s", error)
            if not self._has_error:
                self._held.append(_event(_CUT))
        if self._has_error and (yield from self.was_stopped()):
            self._held = [_event(_STOPPED)]
        yield self._release() + _DONE

    def _convert(self, frame: dict[str, Any], event_id: str | None) -> bytes | None:
        kind = str(frame.get("type"))
        if kind == "error":
            self._has_error = True
            if not isinstance(frame.get("errorText"), str):  # dropped, it would read as success
                frame = {**frame, "errorText": "The agent could not answer."}
        if (event := self._encode(kind, frame, event_id)) is None:
            return None
        self._held.append(event)
        return None if self._has_error or kind == "data-nexus-error" else self._release()

    def _encode(self, kind: str, frame: dict[str, Any], event_id: str | None) -> bytes | None:
        chunk = acceptable(frame)
        if chunk is None:
            self._log_once(f"a {kind!r:.60} chunk")
            return None
        for key in frame.keys() - chunk.keys():
            self._log_once(f"the field {key!r:.60} of a {kind!r:.60} chunk")
        if kind == "start":
            # A replay takes the place of the message with this id. With none, it is added again.
            self._message_id = chunk.get("messageId") or self._message_id or event_id
            if self._message_id:
                chunk["messageId"] = self._message_id
        try:
            return _event(chunk)
        except ValueError:  # NaN, which Python reads and a browser does not
            self._log_once(f"a {kind!r:.60} chunk")
            return None

    def _release(self) -> bytes:
        events, self._held = self._held, []
        return b"".join(events)

    def _log_once(self, what: str) -> None:
        if what not in self._logged:
            self._logged.add(what)
            logger.warning("Dropped %s, which useChat could fail on", what)


def _event(chunk: object) -> bytes:
    return f"data: {dumps(chunk)}\n\n".encode()
