"""An asyncio session that gives the agent a Python function and prints its answer word by word.

This runs on the scripted stand-in. Leave out `cli_path` to use the real CLI. It needs pydantic.
"""

import asyncio

from nexus.testing import ScriptedCortex
from nexus_async import cortex

ORDERS = {1042: "shipped"}


async def order_status(order: int) -> str:
    """Look up the status of an order."""
    return ORDERS.get(order, "unknown")


async def main() -> None:
    with ScriptedCortex() as cli:
        turn = cli.turn().use_tool("mcp__python__order_status", {"order": 1042})
        turn.say("Order 1042 has shipped.")

        async with await cortex.create_session(
            cli_path=cli.path,
            tools=[order_status],
            include_partial_messages=True,
        ) as session:
            await session.send("Where is order 1042?")
            async for message in session.stream():
                if message.type == "stream_event":
                    print(message.event.get("delta", {}).get("text", ""), end="", flush=True)

        print("\nThe tool said:", cli.tool_calls[0].output)


if __name__ == "__main__":
    asyncio.run(main())
