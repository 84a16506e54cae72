"""What the bot made, or would make, of one issue."""

from dataclasses import dataclass

from classifier.facts import Report
from classifier.issue import Issue
from classifier.report import read_report
from knowledge.history import History
from knowledge.reports.decisions import Decision
from knowledge.settings import Settings
from knowledge.triage.decide import decide


@dataclass(frozen=True, slots=True)
class Reading:
    issue: Issue
    report: Report
    has_fix: bool = False
    named_issues: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    regression: str | None = None


def read(issue: Issue, decision: Decision | None, history: History, settings: Settings) -> Reading:
    """From the logged decision, which spares a triage; an imported history has none."""
    if decision is None:
        found = decide(issue, history, settings, asked=True)
        return Reading(
            issue, found.report, bool(found.fixes), found.named_issues, found.missing, found.regression
        )
    report = read_report(issue, history.repository.name)
    if decision.intended == "withdrawn":
        return Reading(issue, report)
    # A thread is suggested whether or not it holds a fix.
    has_fix = any(not name.startswith(("thread:", "ask:")) for name in decision.suggestions)
    return Reading(issue, report, has_fix, decision.named_issues, decision.missing, decision.regression)
