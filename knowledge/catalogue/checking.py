"""Runs an entry's examples and near misses through the same reading and matching as a new issue."""

import fnmatch

from classifier.issue import Issue
from classifier.report import read_report
from classifier.text.secrets import shortened
from knowledge.catalogue.entry import Entry, Example
from knowledge.catalogue.loading import built_in_entries
from knowledge.catalogue.matching import Consultation, consult
from knowledge.catalogue.overrides import CatalogueSettings

_SHOWN_CHARACTERS = 70


def check_entry(entry: Entry, settings: CatalogueSettings) -> list[str]:
    """What is wrong; nothing if every example gets this entry's answer and no near miss does."""
    problems = [
        f"example {_shown(example.report)} {problem}"
        for example in entry.examples
        if (problem := _problem(entry, example, _consult_text(example.report, settings)))
    ]
    return problems + [
        f"near miss {_shown(text)} gets this entry's advice"
        for text in entry.near_misses
        if any(fix.id == entry.id for fix in _consult_text(text, settings).fixes)
    ]


def idle_disables(settings: CatalogueSettings) -> list[str]:
    """Patterns under `disable` that hit nothing, which is how a typo shows."""
    ids = [entry.id for entry in built_in_entries()]
    return [pattern for pattern in settings.disable if not fnmatch.filter(ids, pattern)]


def _consult_text(text: str, settings: CatalogueSettings) -> Consultation:
    first_line, _, rest = text.partition("\n")
    issue = Issue(first_line[2:], rest) if text.startswith("# ") else Issue("", text)
    return consult(read_report(issue), settings)


def _problem(entry: Entry, example: Example, answer: Consultation) -> str | None:
    if example.asks:
        asked = [fact.name for fact in answer.missing]
        return None if example.asks in asked else f"does not ask for {example.asks}"
    if fix := next((fix for fix in answer.fixes if fix.id == entry.id), None):
        return (
            f'gets advice without "{example.says}"'
            if example.says and example.says not in fix.advice
            else None
        )
    if reason := next((held.reason for held in answer.withheld if held.id == entry.id), None):
        return f"is withheld: {reason}"
    return f"is answered by {answer.fixes[0].id}" if answer.fixes else "does not match"


def _shown(text: str) -> str:
    return f'"{shortened(text, _SHOWN_CHARACTERS)}"'
