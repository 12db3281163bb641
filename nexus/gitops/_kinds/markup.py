"""The service's markup in a prompt: sections, their tabs for channels, and a collection's marker.

A channel gets each section that is not deployment-specific, and of the others only the tabs that
name it. A collection reaches the model where its marker, `%%its-name%%`, stands alone on a line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

PLACEHOLDER = "%%kb%%"
"""Stands for the marker in `prompt.md`, since each agent's collection has another name."""

_SECTION = re.compile(r"\s*::: section: ")
_QUOTED = re.compile(r'"(\\.|[^"\\])*"')
_TAB = re.compile(r"\s*::: tab: (.*) :::\s*")
_DEFAULT_TAB = "NEXUS"
# What the service puts before a prompt that does not start with a section.
_WRAPPER = re.compile(r'::: section: name=""(,? \w+=(false|NEXUS))* :::\n+::: tab: NEXUS :::\n')
_SECTION_FOR_ALL = (
    '::: section: name="Knowledge", deploymentSpecific=false, readonly=false, hidden=false, '
    "defaultConfig=false :::\n::: tab: NEXUS :::\n"
)


def has_markup(prompt: str) -> bool:
    """Whether a prompt has any section or tab."""
    return any(_SECTION.match(line) or _TAB.fullmatch(line) for line in prompt.split("\n"))


def unwrapped(prompt: str) -> str:
    """A prompt as its author wrote it, without the section that the service adds."""
    text = re.sub(r"\r\n?", "\n", prompt).strip()
    wrapper = _WRAPPER.match(text + "\n")
    return text[wrapper.end() :].strip() if wrapper else text


def with_placeholder(prompt: str, marker: str) -> str:
    """`prompt` with the placeholder on each line that has `marker`."""
    return "\n".join(PLACEHOLDER if _is_marker(one, marker) else one for one in prompt.split("\n"))


def with_marker(prompt: str, marker: str) -> str:
    """`prompt` with `marker` where its author put it, or else at the end, for all channels."""
    lines = prompt.split("\n")
    if any(_is_marker(line, marker) for line in lines):
        return "\n".join(marker if _is_marker(line, marker) else line for line in lines)
    *_, last_audience = _audiences(lines)
    return f"{prompt}\n\n{'' if last_audience is None else _SECTION_FOR_ALL}{marker}"


def without_marker(prompt: str, marker: str) -> str:
    """`prompt` without the lines that say where `marker` goes."""
    return "\n".join(line for line in prompt.split("\n") if not _is_marker(line, marker)).strip()


def repeated_marker(prompt: str, marker: str) -> int | None:
    """The number of a line that gives some channel the marker for the second time."""
    lines = prompt.split("\n")
    earlier: list[set[str] | None] = []
    for number, (line, audience) in enumerate(zip(lines, _audiences(lines), strict=True), start=1):
        if _is_marker(line, marker):
            if any(audience is None or other is None or audience & other for other in earlier):
                return number
            earlier.append(audience)
    return None


def _is_marker(line: str, marker: str) -> bool:
    return line.strip().lower() in (PLACEHOLDER, marker.lower())


def _audiences(lines: list[str]) -> Iterator[set[str] | None]:
    """For each line, the channels that are sure to get it; `None` if that is all of them."""
    is_specific = False
    audience: set[str] | None = None
    has_tab = not _SECTION.match(lines[0])  # the service adds the first tab
    for line in lines:
        if _SECTION.match(line):
            is_specific = "deploymentSpecific=true" in _QUOTED.sub("", line)
            audience, has_tab = set() if is_specific else None, False
        elif tab := _TAB.fullmatch(line):
            channels = {channel.strip() for channel in tab[1].split("+")}
            # The vendor says that a section for all channels serves only one of its tabs.
            is_for_all = not is_specific and (not has_tab or _DEFAULT_TAB in channels)
            audience, has_tab = None if is_for_all else channels, True
        yield audience
