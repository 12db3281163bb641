"""What the chat routes share across frameworks: their options, and the types that hooks use.

The routes themselves come from `nexus.flask`, `nexus.django` or `nexus_async.starlette`.

The rules are written once, in this package's private modules, as flows (`_steps`). `_routes` has
one method for each route. A turn is begun in `_sending`, read and stored in `_recording`, and
picked up or stopped by any worker in `_recovery`. `_replay` streams it to a page that was reloaded.
Workers share only the store (`_state`).
"""

from nexus.web._hooks import ChatTurn, FinishedTurn, TurnFile
from nexus.web._http import Refusal
from nexus.web._options import ChatOptions

__all__ = ["ChatOptions", "ChatTurn", "FinishedTurn", "Refusal", "TurnFile"]
