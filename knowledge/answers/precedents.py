"""The neighbours that are surely about the same thing as a new report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import median

from classifier.facts import Report
from classifier.failures.fingerprint import is_symptom
from classifier.issue import Issue
from knowledge.answers.age import Age, age_of
from knowledge.answers.focus import is_side_issue
from knowledge.answers.likeness import SURE, Likeness
from knowledge.answers.neighbours import Neighbour
from knowledge.answers.same_error import compare_errors, may_show, shared_error
from knowledge.answers.same_question import LEAST_CLOSENESS, SAME_QUESTION, compare_questions
from knowledge.decision import Similar

# Reading a long report takes as long as the whole search.
MAX_READ = 5
# A maintainer teaches an answer so that it is given again.
_TAUGHT = 1.5
_EACH_YEAR = -0.5
_MOST_YEARS = 3
_SIDE_ISSUE = -3
_LEAST_CROWD = 6
_UNRELATED = 0.3


@dataclass(frozen=True)
class Precedent:
    neighbour: Neighbour
    likeness: Likeness
    age: Age
    reader: Report  # the new one

    @property
    def is_sure(self) -> bool:
        return self.likeness.confidence >= SURE

    @cached_property
    def listed(self) -> Similar:
        return replace(self.neighbour.listed_for(self.reader), same_failure=self.likeness.by_error)


def weigh_neighbours(issue: Issue, report: Report, neighbours: Sequence[Neighbour]) -> list[Precedent]:
    """The likeliest first."""
    crowd = median(neighbour.closeness for neighbour in neighbours) if len(neighbours) >= _LEAST_CROWD else 0
    taught_first = sorted(neighbours, key=lambda neighbour: not neighbour.lesson)
    weighed = []
    for neighbour in islice((n for n in taught_first if _is_worth_reading(report, n)), MAX_READ):
        earlier, age = neighbour.report, age_of(neighbour, issue, report)
        if errors := shared_error(report, earlier):
            likeness = compare_errors(report, earlier, errors, neighbour.match)
            if is_side_issue(errors[0].headline, report) or is_side_issue(errors[1].headline, earlier):
                likeness.add(_SIDE_ISSUE, "one of the reports is about another error")
        elif report.error_hit and earlier.error_hit:
            continue
        else:
            likeness = compare_questions(report, earlier, neighbour.closeness, crowd)
            if neighbour.match.score < _UNRELATED:
                likeness.add(-1.5, "the search finds little in common")
        if neighbour.lesson:
            likeness.add(_TAUGHT, "a maintainer taught its answer")
        else:
            likeness.add(_EACH_YEAR * min(age.years, _MOST_YEARS), "it was reported long ago")
        weighed.append(Precedent(neighbour, likeness, age, report))
    return sorted(weighed, key=lambda precedent: -precedent.likeness.confidence)


def _is_worth_reading(report: Report, neighbour: Neighbour) -> bool:
    match, thread = neighbour.match, neighbour.thread
    if not (error := report.error_hit):
        may_retell_its_error = report.intent == "failure" and match.same_failure
        return may_retell_its_error or neighbour.closeness >= (
            LEAST_CLOSENESS if neighbour.lesson else SAME_QUESTION
        )
    if match.same_fingerprint:
        return match.may_be_related or bool(neighbour.lesson) or not is_symptom(error)
    return not is_symptom(error) and may_show(error, f"{thread.title}\n{thread.body}")
