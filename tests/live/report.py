"""Runs a check, and writes the table.

The table is meant for a public bug report. So it is made only of this suite's own source text, the
names of exception classes, HTTP statuses and contract reports, and never of a server's words.
"""

import platform
import traceback
from pathlib import Path
from typing import NamedTuple

import nexus
from tests.live.account import Inconclusive

HOLDS, FAILS, UNKNOWN = "holds", "FAILS", "not checked"


class Row(NamedTuple):
    area: str
    behaviour: str
    result: str
    detail: str = ""


def checks_in(module):
    """A check is a function named `check_...`. Its docstring is its row in the table."""
    return [value for name, value in vars(module).items() if name.startswith("check_")]


def run_check(area, check, account):
    """A check may return a note for the table, made of its own words and of numbers."""
    try:
        return Row(area, check.__doc__, HOLDS, check(account) or "")
    except Inconclusive as reason:
        return Row(area, check.__doc__, UNKNOWN, str(reason))
    except Exception as error:
        status = _status(error)
        frames = traceback.extract_tb(error.__traceback__)
        *_, own = (one for one in frames if Path(__file__).parent in Path(one.filename).parents)
        what = type(error).__name__ + (f" ({status})" if status else "")
        detail = f"{what} at {Path(own.filename).name}:{own.lineno}: `{own.line}`"
        # A 403 says that the key lacks a scope or a feature, and nothing about the behaviour.
        return Row(area, check.__doc__, UNKNOWN if status == 403 else FAILS, detail)


def not_run(area, check):
    return Row(area, check.__doc__, UNKNOWN, "interrupted")


def contract_rows(log):
    behaviour = "Responses fit the API's types."
    issues = {
        f"{one.method} {one.route}: {issue.at} {issue.message}": None
        for one in log.mismatches
        for issue in one.issues
    }
    passed = sum(one.state == "passed" for one in log.reports)
    rows = [Row("contract", behaviour, FAILS, issue) for issue in issues]
    return rows or [Row("contract", behaviour, HOLDS if passed else UNKNOWN, f"{passed} checked")]


def cleanup_row(left):
    detail = f"may be left: {', '.join(left)}" if left else ""
    return Row("cleanup", "What the checks created is deleted.", FAILS if left else HOLDS, detail)


def table(rows, target):
    """The rows as Markdown."""
    title = f"agent-nexus-sdk {nexus.__version__}, Python {platform.python_version()}, on {target}"
    cells = [("Area", "Behaviour", "Result", "Detail"), ("---",) * 4, *rows]
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in cells]
    return "\n".join([title, "", *lines])


def _status(error):
    """The HTTP status behind an error, which gitops wraps in one of its own."""
    while error and not isinstance(error, nexus.NexusApiError):
        error = error.__cause__
    return int(error.status) if error else None
