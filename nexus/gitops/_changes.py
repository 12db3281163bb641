"""One difference between the folder and the live agent, and how it is shown."""

from collections.abc import Callable
from typing import Literal

import attrs

Progress = Callable[[str], object]
"""Gets a line of text after each step of a run."""

_LONGEST_SHOWN = 200


@attrs.frozen
class Change:
    """Something that `apply` will do.

    Attributes:
        kind: What it affects.
        action: What happens to it.
        name: `prompt.md`, a setting's keyword, a tool's label, or a path below `kb/`, with `/`.
        detail: An explanation for people, which may be empty. Its wording can change.
    """

    kind: Literal["prompt", "document", "setting", "tool"]
    action: Literal["add", "update", "remove"]
    name: str
    detail: str = ""

    def __str__(self) -> str:
        name = f"kb/{self.name}" if self.kind == "document" else self.name
        detail = f" ({self.detail})" if self.detail else ""
        return one_line(f"{self.action:<6} {self.kind:<8} {name}{detail}")

    def to_dict(self) -> dict[str, str]:
        """The change as `--json` prints it."""
        return {"kind": self.kind, "action": self.action, "name": self.name}


def difference(live: object, wanted: object) -> str:
    """Both values as text, or an empty string if they are the same."""
    if isinstance(wanted, str):
        # If the service trims a text or stores an empty one as null, each run would set it again.
        is_same = str(live or "").strip() == wanted.strip()
    else:
        is_same = live == wanted
    return "" if is_same else f"{show(live)} -> {show(wanted)}"


def show(value: object) -> str:
    """A value for a message, cut short if it is long."""
    if value is None:
        return "not set"
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "..."


_CONTROL_CHARACTERS = {
    code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) != "\t"
}


def one_line(text: str) -> str:
    """`text` with control characters escaped, so that it cannot drive a terminal or add a line."""
    return text.translate(_CONTROL_CHARACTERS)


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 change" or "2 changes"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
