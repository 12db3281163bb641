"""The entry point of the stand-in's process."""

from __future__ import annotations

import json
import os
import threading

from .channel import ClientChannel
from .settings import LaunchSettings
from .turns import ScriptPlayer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def main(home: str, version: str, *arguments: str) -> None:
    """Play the script in the directory `home`. `arguments` are those that the CLI would get."""
    turns: dict[int, list[Any]] = {}
    responses: dict[str, Any] = {}
    with open(os.path.join(home, "script"), "rb") as script:
        for entry in map(json.loads, script):
            if "on" in entry:
                responses[entry["on"]] = entry["response"]
            else:
                steps = turns.setdefault(entry["turn"], [])
                steps += [entry["step"]] if "step" in entry else []
    settings = LaunchSettings(arguments, version)
    channel = ClientChannel(home, settings, responses)
    channel.record(launch={"arguments": arguments, "cwd": os.getcwd(), "pid": os.getpid()})
    threading.excepthook = _crash
    threading.Thread(target=channel.listen).start()
    threading.Thread(target=ScriptPlayer(channel, settings).run, args=[turns]).start()
    threading.Event().wait()


def _crash(failure: threading.ExceptHookArgs) -> None:
    """End the process, which would otherwise wait for ever for a thread that has died."""
    os.write(2, f"The stand-in failed: {failure.exc_value!r}\n".encode())
    os._exit(70)
