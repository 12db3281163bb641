"""What a check found. A report names places and kinds, never a value, so it is safe to log."""

from typing import Literal, NamedTuple

from nexus.errors import NexusError


class ContractIssue(NamedTuple):
    """One place where a payload differs from the contract.

    Attributes:
        at: The place, in wire names: `folders[7].name`. It is empty for the payload itself,
            and has `*` for the key of a map, which may be a user's data.
        message: What was expected, and what kind of value was found.
    """

    at: str
    message: str


class ContractReport(NamedTuple):
    """How one successful response compares with the contract.

    Attributes:
        state: `passed`, `mismatch`, or `unchecked` where there was nothing to compare.
        route: The contract's route, such as `/agents/{agentId}`, if it has one for this call.
        method: The request's verb.
        path: The request's path, such as `/agents/a1`.
        reason: Why the response is `unchecked`.
        issues: The first 10 differences.
        issue_count: How many there are in all.
    """

    state: Literal["passed", "mismatch", "unchecked"]
    route: str | None
    method: str
    path: str
    reason: str | None = None
    issues: tuple[ContractIssue, ...] = ()
    issue_count: int = 0


def format_contract_report(report: ContractReport) -> str:
    """`report` as text for a log: a line for the call, and one for each issue."""
    reason = f" ({report.reason})" if report.reason else ""
    lines = [f"{report.method} {report.path}: {report.state}{reason}"]
    lines += [f"  {issue.at or '(payload)'}: {issue.message}" for issue in report.issues]
    if more := report.issue_count - len(report.issues):
        lines.append(f"  and {more} more")
    return "\n".join(lines)


class ContractLog:
    """Collects reports, to fail a script at its end. Pass it as `on_response_contract`.

    It keeps every report, so it suits a script and not a server. Threads may share one.

    Attributes:
        reports: All the reports so far, in order.
    """

    def __init__(self) -> None:
        self.reports: list[ContractReport] = []

    def __call__(self, report: ContractReport) -> None:
        """Keep `report`."""
        self.reports.append(report)

    @property
    def mismatches(self) -> list[ContractReport]:
        """The reports of responses that differ from the contract."""
        return [report for report in self.reports if report.state == "mismatch"]

    def raise_for_drift(self) -> None:
        """Raise `NexusError` if any response differed from the contract, or if none was checked."""
        if mismatches := self.mismatches:
            # A waiter polls one path many times, so identical reports are listed once.
            details = "\n".join(dict.fromkeys(map(format_contract_report, mismatches)))
            count = f"{len(mismatches)} of {len(self.reports)}"
            raise NexusError(f"{count} responses differ from the contract:\n{details}")
        if not any(report.state == "passed" for report in self.reports):
            why = self.reports[0].reason if self.reports else "no call was reported to this log"
            raise NexusError(f"No response was checked against the contract: {why}.")
