"""What `before_turn` and `after_turn` are told about a turn."""

from __future__ import annotations

from typing import TypeAlias
from uuid import UUID

import attrs

from nexus._core.chat.message import ChatMessage
from nexus.models import ChatTurnOutcome

UserId: TypeAlias = str | int | UUID


@attrs.frozen
class TurnFile:
    """A file that the user attached to a message.

    Attributes:
        name: The file's name, as the browser gave it.
        media_type: The file's type, as the browser gave it, such as `image/png`.
        size: The number of bytes in the file.
    """

    name: str
    media_type: str
    size: int


@attrs.frozen(kw_only=True)
class ChatTurn:
    """A user's message, as `before_turn` gets it.

    Attributes:
        user: What the `user` function returned, or `None` for an anonymous visitor.
        id: The chat's `id` in `useChat`. The browser chose it, so it proves nothing.
        deployment_id: The deployment that answers.
        text: What the user typed.
        files: The files that are uploaded with the message.
    """

    user: UserId | None
    id: str
    deployment_id: str
    text: str
    files: list[TurnFile]


@attrs.frozen(kw_only=True)
class FinishedTurn(ChatTurn):
    """A turn with its answer, as `after_turn` gets it.

    Attributes:
        chat_id: The chat's id in Nexus, which is also its id in `client.conversations`.
        message: The answer, as far as the agent got.
        outcome: `completed`, `stopped` or `failed`.
    """

    chat_id: str
    message: ChatMessage
    outcome: ChatTurnOutcome
