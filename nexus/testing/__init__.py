"""Stand-ins for your own tests: a local Nexus server, a scripted Cortex Code CLI, and models.

`LocalNexus`, which needs aiohttp, and `build` are imported when they are first used.
"""

from typing import TYPE_CHECKING

from nexus._lazy import on_first_use
from nexus.testing._cortex import ScriptedCortex, ScriptedToolCall, ScriptedTurn
from nexus.testing._server.messages import ReceivedFile, ReceivedRequest

__all__ = [
    "LocalNexus",
    "ReceivedFile",
    "ReceivedRequest",
    "ScriptedCortex",
    "ScriptedToolCall",
    "ScriptedTurn",
    "build",
]

if TYPE_CHECKING:
    from nexus.testing._build import build
    from nexus.testing._server.server import LocalNexus
else:
    __getattr__ = on_first_use(
        __name__, {"LocalNexus": "nexus.testing._server.server", "build": "nexus.testing._build"}
    )
