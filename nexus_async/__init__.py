"""The asyncio twin of `nexus`."""
