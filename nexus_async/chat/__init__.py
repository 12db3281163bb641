"""Chat on asyncio. Its messages are those of `nexus.chat`."""

from nexus_async.chat._answers import AsyncAnswers
from nexus_async.chat._client import AsyncChatClient
from nexus_async.chat._conversation import AsyncConversation
from nexus_async.chat._resource import AsyncChat
from nexus_async.chat._stream import AsyncChatStream

__all__ = ["AsyncAnswers", "AsyncChat", "AsyncChatClient", "AsyncChatStream", "AsyncConversation"]
