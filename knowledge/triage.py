"""Deciding what to say about an issue and how to label it. Nothing here stores or posts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from classifier.facts import Report
from classifier.issue import Issue
from knowledge.answers.findings import Findings
from knowledge.answers.follow_ups import read_with_follow_ups
from knowledge.answers.from_catalogue import from_catalogue
from knowledge.answers.welcome import objection_to
from knowledge.comment.rendering import fits_a_screen, render_comment
from knowledge.decision import Triage
from knowledge.settings import Settings
from knowledge.threads.resolution import own_fix
from knowledge.threads.team import NOBODY

if TYPE_CHECKING:
    from knowledge.history import History

MAX_FIXES = 2
MAX_RELATED = 3
_DEFAULTS = Settings()


def triage(
    issue: Issue, history: History | None = None, settings: Settings = _DEFAULTS, *, asked: bool = False
) -> Triage:
    """Without a history only the catalogue answers. `asked`: a maintainer wants it, whoever reported."""
    report = read_with_follow_ups(issue, history.repository.name if history else None)
    if history:
        # Imported late: the catalogue alone needs none of the numerical libraries.
        from knowledge.answers.consulting import consult_history

        decision, findings = consult_history(issue, report, history, settings)
    else:
        decision, findings = Triage(report), [from_catalogue(report, settings.fixes, frozenset())]
    for found in findings:
        _withhold_the_unwelcome(found, report)
    decision = replace(
        decision,
        reasons=tuple(reason for found in findings for reason in found.reasons),
        notes=tuple(note for found in findings for note in found.notes),
    )
    if not any(found.endorsed or found.fixes or found.related or found.missing for found in findings):
        return _silent(decision, "there is no fix, no earlier report and no fact that would decide")
    is_team = _is_from_the_team(issue, history)
    if is_team and not (asked or settings.comments.on_team_issues):
        return _silent(decision, "the project's own team opened it")
    if own_fix(issue, report):
        return _silent(decision, "the reporter gives their own fix")
    return _speak(decision, findings, may_ask=not is_team and report.intent == "failure")


def _withhold_the_unwelcome(found: Findings, report: Report) -> None:
    for fix in list(found.fixes):
        if objection := objection_to(fix, report):
            found.fixes.remove(fix)
            found.related = [issue for issue in found.related if issue.id != fix.id]
            found.reasons.append(f"Fix {fix.id} was withheld: {objection}.")


def _is_from_the_team(issue: Issue, history: History | None) -> bool:
    return (history.team() if history else NOBODY).includes(issue, issue)


def _speak(decision: Triage, findings: Sequence[Findings], *, may_ask: bool) -> Triage:
    """Each source's best fix, those that maintainers stand behind first, as far as one screen goes."""
    best = [found.endorsed[0] for found in findings if found.endorsed]
    best += [found.fixes[0] for found in findings if found.fixes and not found.endorsed]
    missing = tuple(fact for found in findings for fact in found.missing)[:1] if may_ask else ()
    for count in range(MAX_FIXES, 0, -1):
        fixes = tuple(best[:count])
        cited = {fix.id for fix in fixes}
        others = [issue for found in findings for issue in found.related if issue.id not in cited]
        others += [issue for found in findings for issue in found.also_related] if fixes else []
        related = tuple(sorted(others, key=lambda issue: not issue.solved)[:MAX_RELATED])
        if not (fixes or related or missing):
            return _silent(decision, "a missing fact is asked only of an outsider who reports a failure")
        comment = render_comment(decision.report, fixes, related, missing)
        if fits_a_screen(comment):
            break
    reasons = (*decision.reasons, *(f"The fix depends on a missing fact: {fact.name}." for fact in missing))
    return replace(decision, fixes=fixes, related=related, missing=missing, comment=comment, reasons=reasons)


def _silent(decision: Triage, why: str) -> Triage:
    return replace(decision, reasons=(f"Silent: {why}.", *decision.reasons))
