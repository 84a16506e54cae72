"""Which error a reporter wants help with, when they tell of several that they met in turn."""

import re

from classifier.facts import Failure, Report
from classifier.failures.fingerprint import is_symptom

_FOUND_BY_CHARACTERS = 40
_LEAST_TITLE_WORDS = 3
_LEAST_SENTENCE = 6
_WORD = re.compile(r"[a-z][a-z0-9_]{2,}")


def is_side_issue(line: str, report: Report) -> bool:
    """Whether the reporter's own words set this error line apart from the one that they ask about."""
    focus = _focus(report) if len(report.failures) > 1 else None
    if not focus or line[:_FOUND_BY_CHARACTERS] in f"{focus.headline}\n{focus.message}":
        return False
    if not focus.type and is_symptom(focus):
        return False  # any other line may be what explains it
    body = report.log.partition("\n")[2]
    places = [
        body.find(text.rpartition("Error: ")[2][:_FOUND_BY_CHARACTERS]) for text in (line, focus.headline)
    ]
    between = body[min(places) : max(places)].partition("\n")[2] if min(places) >= 0 else ""
    return any(len(said) >= _LEAST_SENTENCE and said in between for said in report.prose.splitlines())


def _focus(report: Report) -> Failure:
    """The one that the title names, or else the root cause."""
    title = set(_WORD.findall(report.title.lower()))

    def named_words(failure: Failure) -> int:
        shared = len(title.intersection(_WORD.findall(failure.headline.lower())))
        return shared if shared >= _LEAST_TITLE_WORDS else 0

    return max(report.failures, key=named_words)
