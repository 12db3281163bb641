"""The logic behind a stream object: an open response, read once, from start to end.

A stream ends in one of three ways, and they are never confused: it is complete, its reader closed
it, or it failed. A failure is raised again on every later read.
"""

from __future__ import annotations

import contextlib
from typing import Any, Generic, TypeVar

from sseclient import Event

from nexus._core.flow.steps import Flow, ItemFlow, Read, Response
from nexus._core.http.config import Config
from nexus._core.http.fetch import decode
from nexus._core.http.sse import EventSplitter
from nexus._core.serde.jsontext import loads
from nexus.errors import NexusConnectionError, NexusError

T = TypeVar("T")

_DRAIN_TIMEOUT = 0.25


class StreamReader(Generic[T]):
    """Turns an open response into `T`s. A subclass says how, in `_items`."""

    def __init__(self, config: Config, response: Response) -> None:
        self.config = config
        self.response = response
        self.span = response.span
        self.closed = False
        self.being_read = False
        self._complete = False
        self._failure: NexusError | None = None

    def feed(self) -> ItemFlow[T]:
        """The one pass over the stream."""
        try:
            yield from self._items()
            self._complete = not self.closed
        except RecursionError:
            self._failure = NexusError("A stream event is nested too deeply to be read.")
            raise self._failure from None
        except NexusError as error:
            if not self.closed:  # closing breaks a read that another thread is waiting in
                self._failure = error
                raise
        except BaseException as error:
            if self.span is not None:
                self.span.end(error)
            raise
        finally:
            self.response.close()
            if self.span is not None:
                self.span.end(self._failure)

    def close(self) -> None:
        """Close the connection. Any thread may call this."""
        self.closed = True
        self.response.close()
        if self.span is not None:
            self.span.end()

    def check_free(self) -> None:
        """Raise if the stream has a reader already. A second one would take its place."""
        if self.being_read:
            raise RuntimeError("This stream is already being read by another thread or task.")

    def check_end(self, *, whole: bool = False) -> None:
        """Raise if the stream failed or was interrupted. With `whole`, also if it was closed."""
        if self._failure is not None:
            raise self._failure
        if not self._complete and (whole or not self.closed):
            raise NexusError("The stream was closed or interrupted before its end.")

    def _items(self) -> ItemFlow[T]:
        raise NotImplementedError

    def _read_step(self, timeout: float | None = None) -> Read:
        assert self.response.open_body is not None
        return Read(self.response.open_body, timeout or self.config.stream_idle_timeout)

    def _drain(self) -> Flow[None]:
        """Read the end of the body, after the last event, so that the connection can be reused."""
        with contextlib.suppress(NexusConnectionError):
            yield self._read_step(_DRAIN_TIMEOUT)


class RawReader(StreamReader[bytes]):
    """The bytes as they come."""

    def _items(self) -> ItemFlow[bytes]:
        read = self._read_step()
        while data := (yield read):
            if self.span is not None:
                self.span.note_chunk()
            yield data


class EventReader(StreamReader[T]):
    """Typed events up to one of type `done`. These streams cannot be resumed."""

    def __init__(self, config: Config, response: Response, result: Any) -> None:
        super().__init__(config, response)
        self._result = result

    def _items(self) -> ItemFlow[T]:
        read, splitter = self._read_step(), EventSplitter()
        while data := (yield read):
            for event in splitter.feed(data):
                if (frame := parse_frame(event)) is None:
                    continue
                yield decode(self._result, frame)
                if frame.get("type") == "done":
                    return (yield from self._drain())
        raise NexusConnectionError("The stream ended before its 'done' event.")


def parse_frame(event: Event) -> dict[str, Any] | None:
    """The JSON object in an event, or `None` for noise.

    An event with an id is part of the turn, so skipping it would leave a hole.
    """
    try:
        frame = loads(event.data)
    except (ValueError, RecursionError):
        frame = None
    if isinstance(frame, dict):
        return frame
    if event.id:
        raise NexusError(f"Stream event {event.id[:100]!r} is not a readable JSON object.")
    return None
