"""One difference between the folder and the live agent, and how it is shown."""

from typing import Literal

import attrs


@attrs.frozen
class Change:
    """Something that `apply` will do.

    Attributes:
        kind: What it affects.
        action: What happens to it.
        name: `prompt.md`, a setting's keyword, or a document's path below `kb/`, with `/`.
        detail: An explanation for people, which may be empty. Its wording can change.
    """

    kind: Literal["prompt", "document", "setting"]
    action: Literal["add", "update", "remove"]
    name: str
    detail: str = ""

    def __str__(self) -> str:
        name = f"kb/{self.name}" if self.kind == "document" else self.name
        detail = f" ({self.detail})" if self.detail else ""
        return one_line(f"{self.action:<6} {self.kind:<8} {name}{detail}")


_CONTROL_CHARACTERS = {
    code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) != "\t"
}


def one_line(text: str) -> str:
    """`text` with control characters escaped, so that it cannot drive a terminal or add a line."""
    return text.translate(_CONTROL_CHARACTERS)


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 change" or "2 changes"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
