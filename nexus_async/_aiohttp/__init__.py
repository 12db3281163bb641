"""The async client's I/O. This is the only part of the clients that imports aiohttp."""
