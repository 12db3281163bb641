"""Chat: the resource behind `client.chat`, its streams, conversations and messages."""

from nexus._core.chat.message import ChatMessage, MessagePart, TextPart, ToolPart
from nexus._core.jobs.answers import Answer
from nexus.chat._answers import Answers
from nexus.chat._client import ChatClient
from nexus.chat._conversation import Conversation
from nexus.chat._resource import Chat
from nexus.chat._stream import ChatStream

__all__ = [
    "Answer",
    "Answers",
    "Chat",
    "ChatClient",
    "ChatMessage",
    "ChatStream",
    "Conversation",
    "MessagePart",
    "TextPart",
    "ToolPart",
]
