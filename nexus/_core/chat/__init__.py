"""The rules of chat: tokens, turns, resuming, and the final message."""
