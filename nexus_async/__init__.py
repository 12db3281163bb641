"""The asyncio twin of `nexus`: the same names, awaited, with the same models and errors.

    from nexus_async import AsyncNexusClient

    async with AsyncNexusClient() as client:
        async for agent in await client.agents.list():
            print(agent.first_name)

All rules live in `nexus`. This package holds only their I/O.
"""

from typing import TYPE_CHECKING

from nexus._lazy import on_first_use

if TYPE_CHECKING:
    from nexus_async._client import AsyncNexusClient
    from nexus_async._page import AsyncPage
    from nexus_async._stream import AsyncEventStream, AsyncRawStream
    from nexus_async.chat import AsyncChatClient, AsyncChatStream, AsyncConversation
else:
    # Lazy, so that `nexus_async.cortex` works without aiohttp.
    __getattr__ = on_first_use(
        __name__,
        {
            "AsyncChatClient": "nexus_async.chat",
            "AsyncChatStream": "nexus_async.chat",
            "AsyncConversation": "nexus_async.chat",
            "AsyncEventStream": "nexus_async._stream",
            "AsyncNexusClient": "nexus_async._client",
            "AsyncPage": "nexus_async._page",
            "AsyncRawStream": "nexus_async._stream",
        },
    )

__all__ = [
    "AsyncChatClient",
    "AsyncChatStream",
    "AsyncConversation",
    "AsyncEventStream",
    "AsyncNexusClient",
    "AsyncPage",
    "AsyncRawStream",
]
