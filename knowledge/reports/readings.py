"""What the bot made, or would make, of one issue."""

from dataclasses import dataclass

from classifier.facts import Report
from classifier.issue import Issue
from classifier.report import read_report
from knowledge.history import History
from knowledge.settings import Settings
from knowledge.storage.decisions import Decision
from knowledge.triage import triage


@dataclass(frozen=True, slots=True)
class Reading:
    issue: Issue
    report: Report
    has_fix: bool = False
    named_issues: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def read(issue: Issue, decision: Decision | None, history: History, settings: Settings) -> Reading:
    """From the logged decision, which spares a triage; an imported history has none."""
    if decision is None:
        found = triage(issue, history, settings, asked=True)
        threads = [*(fix.thread for fix in found.fixes if fix.thread), *found.related]
        named = tuple(thread.number for thread in threads if not thread.repository)
        missing = tuple(fact.name for fact in found.missing)
        return Reading(issue, found.report, bool(found.fixes), named, missing, found.notes)
    report = read_report(issue, history.repository.name)
    if decision.intended == "withdrawn":
        return Reading(issue, report)
    # A thread is suggested whether or not it holds a fix.
    has_fix = any(not name.startswith(("thread:", "ask:")) for name in decision.suggestions)
    return Reading(issue, report, has_fix, decision.named_issues, decision.missing, decision.notes)
