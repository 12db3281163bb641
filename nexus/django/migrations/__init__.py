"""The migrations of the chat tables."""

__all__: list[str] = []
