"""The outcome of an evaluation, as values and as Markdown for a pull request."""

from __future__ import annotations

import re
from typing import Any

import attrs

from nexus.gitops._changes import Change, counted, one_line


@attrs.frozen
class Regression:
    """A case that passes with the live prompt, and fails with the folder's.

    Attributes:
        question: The user's last message before the answer.
        expected: The golden answer.
        reason: What the judge said of the folder's answer.
    """

    question: str
    expected: str
    live_answer: str
    folder_answer: str
    reason: str


@attrs.frozen(kw_only=True)
class EvalReport:
    """What `evaluate` found. It is true if it `passed`, and `str(report)` is Markdown.

    Attributes:
        allow: How many regressions still pass.
        untested: The folder's changes that a run cannot test. Both sides ran without them.
        run_id: `None` if the prompt is unchanged, so that there was no run.
        live_pass_rate: The share of the cases that passed, from 0 to 1, or `None` without a run.
        folder_pass_rate: The same, with the folder's prompt.
        cost: That of the run, in dollars.
    """

    allow: int
    untested: list[Change]
    run_id: str | None = None
    case_count: int = 0
    live_pass_rate: float | None = None
    folder_pass_rate: float | None = None
    cost: float = 0.0
    regressions: list[Regression] = attrs.Factory(list)

    @property
    def passed(self) -> bool:
        """Whether there are no more regressions than were allowed."""
        return len(self.regressions) <= self.allow

    def __bool__(self) -> bool:
        return self.passed

    def to_dict(self) -> dict[str, Any]:
        """The report as `--json` prints it."""
        untested = [change.to_dict() for change in self.untested]
        return {"passed": self.passed, **attrs.asdict(self), "untested": untested}

    def __str__(self) -> str:
        blocks = [f"## Prompt evaluation: {'passed' if self.passed else 'failed'}", self._summary()]
        if self.untested:
            blocks += [
                "### Not tested",
                "Only a prompt can be tested. The folder also makes these changes:",
                _as_text("\n".join(map(str, self.untested))),
            ]
        for number, one in enumerate(self.regressions, start=1):
            blocks.append(f"### Regression {number}")
            for title, text in (
                ("Question", one.question),
                ("Expected answer", one.expected),
                ("With the live prompt", one.live_answer),
                ("With the folder's prompt", one.folder_answer),
                ("The judge's reason", one.reason),
            ):
                blocks += [f"{title}:", _as_text(text)]
        return "\n\n".join(blocks)

    def _summary(self) -> str:
        if self.live_pass_rate is None or self.folder_pass_rate is None:
            return "The prompt is unchanged, so no run was started."
        rows = [
            f"| {side} | {round(rate * self.case_count)} of {self.case_count} | {rate:.0%} |"
            for side, rate in (("Live", self.live_pass_rate), ("Folder", self.folder_pass_rate))
        ]
        outcome = (
            f"{counted(len(self.regressions), 'regression')}, with {self.allow} allowed. "
            f"The run cost ${self.cost:.4f}."
        )
        return "\n".join(
            ["| Prompt | Cases passed | Pass rate |", "|---|---|---|", *rows, "", outcome]
        )


def _as_text(text: str) -> str:
    """A code block that nothing in `text` can close, so it cannot add links, images or mentions."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return "\n".join([f"{fence}text", *map(one_line, text.splitlines()), fence])
