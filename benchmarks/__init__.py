"""The SDK beside bare requests, bare aiohttp and the official TypeScript SDK. Run `make bench`."""
