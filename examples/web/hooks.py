"""What the app does around each turn. The same two functions serve all three frameworks."""

import logging

from nexus.web import ChatTurn, FinishedTurn, Refusal

MAX_FILES = 10

logger = logging.getLogger("chat")


def before_turn(request: object, turn: ChatTurn) -> None:
    """Refuse a message before it is billed. A quota for `turn.user` would go here too."""
    if len(turn.files) > MAX_FILES:
        raise Refusal(400, f"Attach at most {MAX_FILES} files to one message.")


def after_turn(turn: FinishedTurn) -> None:
    """Record each turn. This runs once, even if the browser has left."""
    logger.info("A turn of chat %s ended as %s.", turn.chat_id, turn.outcome)
