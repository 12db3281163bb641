"""`prompt.md`, as the version of the prompt that is in production.

The service rewrites some Markdown at each save, so a text that was sent may read back changed. The
live prompt is therefore the file's if its version has the file's hash, or if it reads the same.

The service resolves mentions of tools and collections when a prompt is saved. So a version with the
file's hash is stale if it is older than one of those. A version without the hash is left alone,
until a run makes something that it mentions.
"""

from __future__ import annotations

import difflib
import re
from datetime import datetime
from pathlib import Path

import attrs

from nexus import NexusClient
from nexus.errors import NexusError
from nexus.gitops._changes import Change, Progress, one_line
from nexus.gitops._errors import GitOpsError, trying_to
from nexus.gitops._files import MAX_CHARACTERS, PROMPT_FILE
from nexus.gitops._kinds import markup
from nexus.gitops._stamps import collection_name, version_description
from nexus.models import AgentDetail, AgentToolConfig


@attrs.frozen
class LivePrompt:
    """The prompt that users meet: the version in production, or without one the draft.

    Attributes:
        marker: The line that stands for the agent's own collection.
        description: That of the version, which has a hash if a run published it.
    """

    marker: str
    text: str
    version_id: str | None = None
    description: str = ""
    saved_at: datetime | None = None

    def has_hash_of(self, text: str) -> bool:
        """Whether a run published it from exactly `text`."""
        return version_description(text) in self.description

    def is_older_than(self, moment: datetime) -> bool:
        """Whether it was saved before `moment`."""
        return self.saved_at is not None and self.saved_at < moment


@attrs.frozen
class Mentionable:
    """The collection or a listed tool. The service resolves a mention of it when a prompt is saved.

    Attributes:
        title: What a message calls it.
        mention: How a prompt refers to it.
        created_at: `None` if this run is about to make it.
    """

    title: str
    mention: str
    created_at: datetime | None


@attrs.frozen
class PromptWork:
    """The text that the folder publishes, and its change unless it is live and up to date.

    Attributes:
        is_new: Whether the text differs from the live one, and is not only to be saved again.
        needs_hash: Whether it is to be saved again, but the live version lacks its hash.
        diff: The lines of a unified diff.
    """

    changes: list[Change]
    text: str
    is_new: bool = False
    needs_hash: bool = False
    diff: list[str] = attrs.Factory(list)


def read_prompt(client: NexusClient, agent: AgentDetail) -> LivePrompt:
    """Find the prompt that is live."""
    marker = f"%%{collection_name(agent.id)}%%"
    for summary in client.agents.versions.list(agent.id, limit=100):
        if summary.is_production:
            one = client.agents.versions.get(agent.id, summary.id)
            return LivePrompt(
                marker, one.prompt or "", one.id, one.description or "", one.created_at
            )
    return LivePrompt(marker, agent.prompt or "")


def compare_prompt(
    prompt: str, path: Path, live: LivePrompt, has_documents: bool, mentionables: list[Mentionable]
) -> PromptWork:
    """What must change for `prompt`, which was read from `path`, to be live."""
    place = markup.with_marker if has_documents else markup.without_marker
    text = place(prompt, live.marker)
    if not text:
        raise GitOpsError(f"{path} has only the collection's line, and there are no documents.")
    has_hash = live.has_hash_of(text)
    if has_hash or markup.unwrapped(text) == markup.unwrapped(live.text):
        newer = next((one for one in mentionables if _is_stale(live, has_hash, one)), None)
        if newer is None:
            return PromptWork([], text)
        detail = f"it must be saved after {newer.title} was made"
        change = Change("prompt", "update", PROMPT_FILE, detail)
        return PromptWork([change], text, needs_hash=not has_hash)

    _check_publishable(text, path, live.marker)
    old, new = (_lines_to_review(one, live.marker) for one in (live.text, text))
    if old != new:
        detail = ""
    else:
        detail = f"the line {live.marker} is {'added' if has_documents else 'removed'}"
    names = (f"{PROMPT_FILE} (live)", f"{PROMPT_FILE} (folder)")
    diff = [one_line(line) for line in difflib.unified_diff(old, new, *names, lineterm="")]
    change = Change("prompt", "update" if live.text else "add", PROMPT_FILE, detail)
    return PromptWork([change], text, is_new=True, diff=diff)


def record_hash(client: NexusClient, agent_id: str, live: LivePrompt, text: str) -> None:
    """Give the live version the hash of `text`, so that it counts as stale if this run dies."""
    versions, description = client.agents.versions, version_description(text)
    with trying_to("mark the live prompt as that of prompt.md"):
        if live.version_id:
            description = f"{live.description} {description}".strip()
            versions.update(agent_id, live.version_id, description=description)
        else:
            versions.create_checkpoint(agent_id, description=description, auto_publish=True)


def write_prompt(client: NexusClient, agent_id: str, work: PromptWork, report: Progress) -> None:
    """Save the prompt with its hash and make it live, in one request."""
    if not work.changes:
        return
    with trying_to("publish prompt.md"):
        version = client.agents.versions.create_checkpoint(
            agent_id,
            prompt=work.text,
            description=version_description(work.text),
            auto_publish=True,
        )
        if not version.is_production:
            raise NexusError(f"the service saved version {version.id}, but it is not live.")
    report(f"Published version {version.id}")


def pull_prompt(live: LivePrompt, tools: list[AgentToolConfig]) -> str:
    """The live prompt as `prompt.md` holds it, such that it needs no new save beside `tools`."""
    plain = markup.unwrapped(live.text)
    # The text that a run sent would be stale if people have added a tool since. The service's own
    # text has no hash, and so is not.
    is_stale = any(live.is_older_than(tool.created_at) for tool in tools)
    is_verbatim = markup.has_markup(plain) or (is_stale and live.has_hash_of(plain))
    text = re.sub(r"\r\n?", "\n", live.text).strip() if is_verbatim else plain
    return markup.with_placeholder(text, live.marker)


def _is_stale(live: LivePrompt, has_hash: bool, other: Mentionable) -> bool:
    """Whether the prompt was saved too early for a mention of `other` to be resolved."""
    if other.created_at:
        return has_hash and live.is_older_than(other.created_at)
    # Text that was read back can get worse with each save, so it needs a mention as a reason.
    return has_hash or _letters(other.mention) in _letters(live.text)


def _letters(text: str) -> str:
    """`text` without the case and the separators in which spellings of a mention can differ."""
    return re.sub(r"[^\w@%]|_", "", text.casefold())


def _check_publishable(text: str, path: Path, marker: str) -> None:
    if line := markup.repeated_marker(text, marker):
        raise GitOpsError(
            f"{path}, line {line}: the collection's line ({markup.PLACEHOLDER}) must appear only "
            "once for each channel."
        )
    # The service counts as JavaScript does, where an emoji is two characters.
    if len(text.encode("utf-16-le")) // 2 > MAX_CHARACTERS:
        raise GitOpsError(
            f"{path} would be published with more than {MAX_CHARACTERS:,} characters, which is "
            "the service's limit."
        )


def _lines_to_review(prompt: str, marker: str) -> list[str]:
    """The lines of a prompt, without what the service and a run add to any plain text."""
    text = markup.with_placeholder(markup.unwrapped(prompt), marker)
    if not markup.has_markup(text):
        text = text.removesuffix(f"\n\n{markup.PLACEHOLDER}")
    return text.split("\n") if text else []
