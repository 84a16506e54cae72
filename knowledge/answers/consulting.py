"""Asking a repository's history about a report: its threads, its lessons, its docs and its labels."""

from collections.abc import Sequence

from classifier.facts import Report
from classifier.issue import Issue
from knowledge.answers.findings import Findings
from knowledge.answers.from_catalogue import from_catalogue
from knowledge.answers.from_docs import from_docs
from knowledge.answers.from_threads import from_threads
from knowledge.answers.neighbours import SIMILAR_COUNT, Place, find_neighbours
from knowledge.answers.precedents import Precedent, weigh_neighbours
from knowledge.decision import Triage
from knowledge.history import History
from knowledge.settings import Settings


def consult_history(
    issue: Issue, report: Report, history: History, settings: Settings
) -> tuple[Triage, list[Findings]]:
    vector = history.index.vector(issue, report)
    places = [Place(history, before=issue.number)]
    places += [Place(other, sibling=other.repository.name) for other in history.siblings(settings.siblings)]
    neighbours = find_neighbours(issue, report, vector, places)
    precedents = weigh_neighbours(issue, report, neighbours)
    rejected = _rejected(issue, report, places[0], precedents)
    threads = from_threads(issue, report, precedents, rejected)
    catalogue = from_catalogue(report, settings.fixes, rejected)
    if threads.regressed or threads.endorsed or any(fix.kind == "release" for fix in threads.fixes):
        # The project has spoken about this very failure, or is at fault: stock advice would mislead.
        catalogue.fixes.clear()
        catalogue.missing.clear()
    findings = [threads, catalogue]
    if not (threads.regressed or threads.endorsed or catalogue.endorsed):
        findings.insert(0, from_docs(issue, report, history, rejected))
    labels = history.labeller.suggest(issue, report, vector, settings.labels)
    similar = tuple(near.listed_for(report) for near in neighbours[:SIMILAR_COUNT] if not near.is_spam)
    return Triage(report, similar, labels=labels.labels, label_scores=labels.scores), findings


def _rejected(issue: Issue, report: Report, place: Place, precedents: Sequence[Precedent]) -> frozenset[str]:
    """What maintainers called wrong for this issue, for its error, or for the same problem in other words."""
    numbers = {issue.number, *(p.listed.number for p in precedents if p.is_sure and not p.listed.repository)}
    fingerprint = report.error.fingerprint if report.error else None
    rejected_at = {
        lesson.subject: lesson.taught_at
        for lesson in place.history.lessons("wrong")
        if lesson.number in numbers or (fingerprint and lesson.fingerprint == fingerprint)
    }
    for precedent in precedents:
        # An answer taught there since is the maintainers' newer word on that thread.
        subject, answer = precedent.listed.id, precedent.neighbour.lesson
        if answer and subject in rejected_at and answer.taught_at > rejected_at[subject]:
            del rejected_at[subject]
    return frozenset(rejected_at)
