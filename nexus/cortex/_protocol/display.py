"""What `Query.display` prints."""

from __future__ import annotations

from nexus.cortex._messages import AssistantMessage, TextBlock, ToolUseBlock
from nexus.cortex._secrets import SecretMasker

_LINE_WIDTH = 100


def print_message(message: AssistantMessage, masker: SecretMasker) -> None:
    """Print the text, and one line for each tool call. A CI log may keep both, so we mask both."""
    for block in message.content or ():
        if isinstance(block, TextBlock) and block.text:
            print(masker.mask(block.text), flush=True)
        elif isinstance(block, ToolUseBlock):
            # Masking comes first, because it would not recognise a secret that was cut.
            line = " ".join(f"[{masker.mask(block.name)}] {masker.mask(block.input or {})}".split())
            print(line if len(line) <= _LINE_WIDTH else f"{line[: _LINE_WIDTH - 3]}...", flush=True)
