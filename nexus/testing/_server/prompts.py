"""The markup of a prompt: its sections, and the tabs in them that name channels."""

from __future__ import annotations

import re

_SECTION = "::: section: name="
_PLAIN = (
    f'{_SECTION}"", deploymentSpecific=false, readonly=false, hidden=false, defaultConfig=false'
    " :::\n::: tab: NEXUS :::\n"
)
_BEFORE_SECTION = re.compile(r"^(?=::: section:)", re.MULTILINE)
_BEFORE_TAB = re.compile(r"^(?=::: tab:)", re.MULTILINE)


def as_stored(prompt: str) -> str:
    """The prompt as it reads back: text that is in no section gets one."""
    return prompt if prompt.lstrip().startswith(_SECTION) else _PLAIN + prompt


def for_channel(prompt: str | None, channel: str) -> str | None:
    """The prompt without the tabs that are meant for other channels."""
    if prompt is None:
        return None
    kept: list[str] = []
    for section in _BEFORE_SECTION.split(prompt):
        heading, *tabs = _BEFORE_TAB.split(section)
        if "deploymentSpecific=true" not in heading.partition("\n")[0]:
            kept.append(section)
        elif own := [tab for tab in tabs if channel in re.findall(r"\w+", tab.partition("\n")[0])]:
            kept += [heading, *own]
    return "".join(kept)
