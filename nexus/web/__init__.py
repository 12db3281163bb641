"""What the chat routes share across frameworks: their options, and the types that hooks use.

The routes come from `nexus.flask`, `nexus.django`, `nexus_async.fastapi` or
`nexus_async.starlette`. Those are thin adapters around this package's private modules:

    _routes/    who may use a route, what its body holds, and its response
    _turn/      a chat and its turns. Start at `turn.py`, which follows a turn from top to bottom
    _stream/    Nexus's frames as the browser's chunks, and their broadcast
    _store/     the database, which is all that workers share
    _runtime    lets the same `async def` code run on threads or on an event loop
"""

from nexus.web._hooks import ChatTurn, Feedback, FinishedTurn, TurnFile, TurnOutcome
from nexus.web._http import Refusal
from nexus.web._options import ChatOptions
from nexus.web._shutdown import wait_for_hooks

__all__ = [
    "ChatOptions",
    "ChatTurn",
    "Feedback",
    "FinishedTurn",
    "Refusal",
    "TurnFile",
    "TurnOutcome",
    "wait_for_hooks",
]
