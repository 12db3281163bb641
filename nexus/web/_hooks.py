"""What `before_turn`, `after_turn` and `on_feedback` are told."""

from __future__ import annotations

from typing import Literal, TypeAlias
from uuid import UUID

import attrs

from nexus._core.chat.message import ChatMessage

UserId: TypeAlias = str | int | UUID

TurnOutcome: TypeAlias = Literal["completed", "stopped", "failed", "handed_off"]
"""How a turn ended. `handed_off` means that the message went to a person, and has no answer yet."""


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
        outcome: `completed`, `stopped`, `failed` or `handed_off`.
    """

    chat_id: str
    message: ChatMessage
    outcome: TurnOutcome


@attrs.frozen(kw_only=True)
class Feedback:
    """A visitor's new opinion of an answer, as `on_feedback` gets it.

    Attributes:
        user: What the `user` function returned, or `None` for an anonymous visitor.
        id: The chat's `id` in `useChat`.
        chat_id: The id in Nexus of the conversation that has the answer. It is `None` if the turn
            was stopped before Nexus had any message of the chat.
        message_id: The answer's id in the history. Nexus does not know it.
        rating: `up`, `down`, or `None` if the visitor took the rating back.
        comment: What the visitor wrote about it, if anything.
        text: The answer's text.
    """

    user: UserId | None
    id: str
    chat_id: str | None
    message_id: str
    rating: Literal["up", "down"] | None
    comment: str | None
    text: str
