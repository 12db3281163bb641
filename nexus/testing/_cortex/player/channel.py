"""The pipes to the client, and the record of what went through them."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .settings import LaunchSettings

# A client may close stdin right after its prompt, and still expect the answer.
_SECONDS_AFTER_EOF = 1.0


class TurnStopped(Exception):
    """The turn ends early. By default, the client has interrupted it."""

    def __init__(self, subtype: str = "error_during_execution", error: str = "Interrupted") -> None:
        self.subtype, self.error = subtype, error


class ClientChannel:
    """`responses` has the script's response for a kind of request, or `None` to stay silent."""

    def __init__(self, home: str, settings: LaunchSettings, responses: dict[str, Any]) -> None:
        self._settings, self._scripted_responses = settings, responses
        self._record = os.open(os.path.join(home, "record"), os.O_WRONLY | os.O_APPEND)
        self._writing, self._changed = threading.Lock(), threading.Condition()
        self._prompts: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._client_responses: dict[str, dict[str, Any]] = {}
        self._handshake_id: str | None = None
        self._is_at_eof = False
        self._request_count = self._prompt_count = self._last_interrupted_turn = self.turn = 0

    def record(self, **entry: object) -> None:
        os.write(self._record, json.dumps(entry).encode() + b"\n")

    def write(self, data: bytes, to_stderr: bool = False) -> None:
        stream = (sys.stderr if to_stderr else sys.stdout).buffer
        with self._writing:
            try:
                stream.write(data)
                stream.flush()
            except BrokenPipeError:
                os._exit(1)

    def send(self, **frame: object) -> None:
        self.write(json.dumps(frame).encode() + b"\n")

    def listen(self) -> None:
        """Read stdin to its end. This is the only method that the reading thread calls."""
        for line in sys.stdin.buffer:
            frame = json.loads(line)
            self.record(frame=frame)
            with self._changed:
                self._receive(frame)
                self._changed.notify_all()
        self._prompts.put(None)
        with self._changed:
            self._is_at_eof = True
            self._changed.notify_all()
        time.sleep(_SECONDS_AFTER_EOF)
        os._exit(0)

    def wait_for_handshake(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._handshake_id is not None or self._is_at_eof)
        if self._handshake_id is None:
            os._exit(0)

    def finish_handshake(self) -> None:
        self._respond(self._handshake_id, self._settings.handshake)

    def next_prompt(self) -> dict[str, Any]:
        """Wait for a prompt and begin its turn. The process ends if there are no more."""
        if (frame := self._prompts.get()) is None:
            os._exit(0)
        self.turn += 1
        return frame

    def pause(self, seconds: float | None) -> None:
        is_long = seconds is None or seconds >= _SECONDS_AFTER_EOF
        with self._changed:
            if self._changed.wait_for(
                lambda: self._is_interrupted() or (is_long and self._is_at_eof), seconds
            ):
                self._give_up()

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Send a control request, and wait for the client's response."""
        self._request_count += 1
        name = f"cli-{self._request_count}"
        self.send(type="control_request", request_id=name, request=request)
        with self._changed:
            self._changed.wait_for(
                lambda: name in self._client_responses or self._is_interrupted() or self._is_at_eof
            )
            if name not in self._client_responses:
                self.send(type="control_cancel_request", request_id=name)
                self._give_up()
            return self._client_responses.pop(name)

    def _give_up(self) -> None:
        if self._is_interrupted():
            raise TurnStopped
        os._exit(0)

    def _is_interrupted(self) -> bool:
        return 0 < self.turn <= self._last_interrupted_turn

    def _receive(self, frame: dict[str, Any]) -> None:
        match frame:
            case {"type": "user"}:
                self._prompt_count += 1
                self._prompts.put(frame)
            case {"type": "control_response", "response": response}:
                self._client_responses[response["request_id"]] = response
            case {"type": "control_request", "request": {"subtype": "initialize"} as request}:
                # The player responds, after the script's start-up steps.
                self._settings.handshake, self._handshake_id = request, frame["request_id"]
            case {"type": "control_request", "request": request}:
                if (
                    request["subtype"] == "interrupt"
                    and "interrupt" not in self._scripted_responses
                ):
                    self._last_interrupted_turn = self._prompt_count  # Queued turns stop too.
                self._respond(frame["request_id"], request)

    def _respond(self, request_id: object, request: dict[str, Any]) -> None:
        response = self._scripted_responses.get(request["subtype"], {"subtype": "success"})
        if response is None:
            return
        if response["subtype"] == "success":
            response = {"response": self._settings.apply(request), **response}
        self.send(type="control_response", response={**response, "request_id": request_id})
