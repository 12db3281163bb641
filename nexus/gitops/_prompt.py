"""Compares `prompt.md` with the published prompt.

The service wraps a prompt in markup and rewrites some Markdown, so its text cannot be compared. The
hash in the published version's description decides, and the text serves only for the diff.
"""

from __future__ import annotations

import difflib
import re

import attrs

from nexus.gitops._changes import Change, one_line
from nexus.gitops._errors import GitOpsError
from nexus.gitops._folder import MAX_CHARACTERS, PROMPT_FILE, AgentFolder
from nexus.gitops._live import LiveAgent
from nexus.gitops._stamps import collection_name, version_description

_MARKUP = re.compile(r"::: (section|tab): ")


@attrs.frozen
class PromptWork:
    """A prompt to publish, and the lines that a reviewer compares."""

    change: Change
    text: str
    old_lines: list[str]
    new_lines: list[str]

    def diff(self) -> list[str]:
        """The lines of a unified diff."""
        names = (f"{PROMPT_FILE} (live)", f"{PROMPT_FILE} (folder)")
        lines = difflib.unified_diff(self.old_lines, self.new_lines, *names, lineterm="")
        return [one_line(line) for line in lines]


def compare_prompt(folder: AgentFolder, live: LiveAgent) -> PromptWork | None:
    """The prompt to publish, or `None` if it is published already."""
    marker = f"%%{collection_name(live.detail.id)}%%"
    text = folder.prompt
    if folder.documents and not text.endswith(f"\n{marker}"):
        text += f"\n\n{marker}"
    # The service counts as JavaScript does, where an emoji is two characters.
    if len(text.encode("utf-16-le")) // 2 > MAX_CHARACTERS:
        raise GitOpsError(
            f"{folder.location / PROMPT_FILE} would be published with more than "
            f"{MAX_CHARACTERS:,} characters, which is the service's limit."
        )
    if live.published and version_description(text) in (live.published.description or ""):
        return None

    served = (live.published or live.detail).prompt or ""
    # An author who writes sections and tabs must see the changes to them.
    with_markup = any(map(_MARKUP.match, text.splitlines()))
    old_lines, new_lines = (_own_lines(one, marker, with_markup) for one in (served, text))
    if old_lines != new_lines:
        detail = ""
    elif (marker in text) != (marker in served):
        detail = f"the line {marker} is {'added' if marker in text else 'removed'}"
    else:
        detail = "the text looks the same, but was not published from this file"
    change = Change("prompt", "update" if served else "add", PROMPT_FILE, detail)
    return PromptWork(change, text, old_lines, new_lines)


def _own_lines(prompt: str, marker: str, with_markup: bool) -> list[str]:
    """The lines that the author wrote: not the service's markup, nor the collection's marker."""
    lines = [line for line in prompt.splitlines() if line != marker]
    if not with_markup:
        lines = [line for line in lines if not _MARKUP.match(line)]
    return "\n".join(lines).strip().splitlines()
