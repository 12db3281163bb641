"""What the app does around each turn. The same functions serve all three frameworks."""

import contextlib
import logging
import os
import sqlite3

from nexus import NexusClient
from nexus.web import ChatTurn, Feedback, FinishedTurn, Refusal

MAX_FILES = 10
TURNS_PER_DAY = int(os.environ.get("TURNS_PER_DAY", "500"))
QUOTA_DATABASE = os.environ.get("CHAT_DATABASE", "chats.sqlite3") + "-quota"

CREATE_QUOTA = "CREATE TABLE IF NOT EXISTS quota (user, day, turns, PRIMARY KEY (user, day))"
# One statement checks and counts, so turns that overlap cannot all slip under the limit.
RESERVE_TURN = """
    INSERT INTO quota VALUES (:user, date('now'), 1)
    ON CONFLICT (user, day) DO UPDATE SET turns = turns + 1 WHERE turns < :limit
"""

client = NexusClient()  # FastAPI runs a plain hook on a thread, so it may block
logger = logging.getLogger("chat")


def before_turn(request: object, turn: ChatTurn) -> None:
    """Refuse a message before it is billed."""
    if len(turn.files) > MAX_FILES:
        raise Refusal(400, f"Attach at most {MAX_FILES} files to one message.")
    # Anonymous visitors have no `user`. They share one quota, which caps the bill.
    if not reserve_turn(str(turn.user)):
        raise Refusal(429, "Today's messages are used up.")


def after_turn(turn: FinishedTurn) -> None:
    """Record each turn. This runs once, even if the browser has left."""
    logger.info("A turn of chat %s ended as %s.", turn.chat_id, turn.outcome)


def on_feedback(feedback: Feedback) -> None:
    """Add a score to the conversation. Nexus cannot change a score, so each change adds one."""
    if feedback.chat_id is None:  # the chat's only message was stopped before Nexus had it
        return
    client.scores.record(
        name="visitor-rating",
        scorable_type="CHAT",
        scorable_id=feedback.chat_id,
        value_type="CATEGORICAL",
        categorical_value=feedback.rating or "withdrawn",
        reasoning=feedback.comment,
        metadata={"messageId": feedback.message_id},
    )


def reserve_turn(user: str) -> bool:
    with contextlib.closing(sqlite3.connect(QUOTA_DATABASE, timeout=30)) as database, database:
        database.execute(CREATE_QUOTA)
        return database.execute(RESERVE_TURN, {"user": user, "limit": TURNS_PER_DAY}).rowcount == 1
