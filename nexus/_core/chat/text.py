"""Repairs text that the server cut in the middle of a character.

The server's strings are UTF-16, where an emoji is a pair of surrogates. A delta can end between
the two. Python keeps each half as a code point of its own, which cannot be printed or encoded.
"""

from __future__ import annotations


def well_formed(text: str) -> str:
    """`text` with each pair of surrogates joined, and each half without a partner as U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class DeltaJoiner:
    """Makes each delta well formed. A first half at its end waits for that block's next delta."""

    def __init__(self) -> None:
        self.waiting: dict[str, str] = {}

    def add(self, block: object, delta: str) -> str:
        text = self.waiting.pop(str(block), "") + delta
        if "\ud800" <= text[-1:] <= "\udbff":
            text, self.waiting[str(block)] = text[:-1], text[-1]
        return well_formed(text)

    def end(self, block: object) -> str:
        """What is left when a block ends."""
        return well_formed(self.waiting.pop(str(block), ""))

    def end_all(self) -> str:
        """What is left when the stream ends."""
        return "".join(map(self.end, list(self.waiting)))
