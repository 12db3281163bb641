"""What `Query.display` prints."""

from __future__ import annotations

from nexus._notebook.printer import Printer
from nexus.cortex._messages import AssistantMessage, TextBlock, ToolUseBlock
from nexus.cortex._secrets import SecretMasker

_WIDTH = 100


def print_message(message: AssistantMessage, masker: SecretMasker) -> None:
    """Print the text, and one line for each tool call. A CI log may keep both, so we mask both."""
    for block in message.content or ():
        with Printer() as printer:
            if isinstance(block, TextBlock):
                printer.write(masker.mask(block.text or ""))
            elif isinstance(block, ToolUseBlock):
                # Masking comes first, because it would not recognise a secret that was cut.
                call = f"[{masker.mask(block.name)}] {masker.mask(block.input or {})}"
                line = " ".join(call.split())
                printer.write(line if len(line) <= _WIDTH else f"{line[: _WIDTH - 3]}...")
