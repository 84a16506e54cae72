"""The findings in earlier threads."""

import re
from collections.abc import Sequence
from dataclasses import replace

from classifier.facts import Report
from classifier.issue import Issue
from knowledge.answers.findings import Findings
from knowledge.answers.likeness import CERTAIN
from knowledge.answers.neighbours import Neighbour
from knowledge.answers.precedents import Precedent
from knowledge.answers.solutions import Solution, solution_of


def from_threads(
    issue: Issue, report: Report, precedents: Sequence[Precedent], rejected: frozenset[str]
) -> Findings:
    found = Findings()
    seen: set[str] = set()
    for precedent in precedents:
        if not precedent.is_sure:
            if precedent.likeness.by_error:
                found.reasons.append(f"{precedent.listed.name} is not cited: {precedent.likeness.doubt}.")
            continue
        chain = [precedent, *(replace(precedent, neighbour=n) for n in precedent.neighbour.originals())]
        if chain[-1].listed.id not in seen:
            seen.add(chain[-1].listed.id)
            _consider(found, issue, report, chain, rejected)
    if found.regressed:
        # An older fix of the same failure, or a closed issue, would pass the regression off as solved.
        found.fixes.clear()
        found.also_related.clear()
        found.related = [listed for listed in found.related if listed.state == "open"]
    found.fixes.sort(key=lambda fix: fix.kind != "release")
    return found


def _consider(
    found: Findings, issue: Issue, report: Report, chain: list[Precedent], rejected: frozenset[str]
) -> None:
    """`chain` leads from a thread that matches, through its duplicates, to the original."""
    name = chain[-1].listed.name
    if any(step.listed.id in rejected for step in chain):
        found.reasons.append(f"{name} is not cited: a maintainer marked it wrong.")
        return
    if any(step.neighbour.is_spam for step in chain):
        found.reasons.append(f"{name} is not cited: it was closed as spam.")
        return
    precedent, solution = _best_solution(report, chain)
    thread = precedent.neighbour.thread
    found.regressed |= solution.regressed
    found.notes += filter(None, [solution.note])
    if any(_is_linked(report, step.neighbour) for step in chain):
        found.reasons.append(f"{name} is not cited: the reporter has linked it.")
    elif solution.fix:
        (found.endorsed if solution.taught else found.fixes).append(solution.fix)
        found.related.append(replace(precedent.listed, solved=True))
        found.reasons.append(f"{precedent.listed.name} matches and is solved: {solution.why}.")
    elif solution.why:
        found.reasons.append(f"{name} is not cited: {solution.why}.")
    elif issue.author and (thread.author, thread.state) == (issue.author, "closed"):
        found.reasons.append(f"{name} is not cited: it is the reporter's own.")
    elif precedent.likeness.by_error and report.intent != "wish":
        is_certain = precedent.likeness.confidence >= CERTAIN and precedent.neighbour.match.may_be_related
        (found.related if is_certain else found.also_related).append(precedent.listed)
        found.reasons.append(f"{name} {'reports' if is_certain else 'probably reports'} the same failure.")


def _best_solution(report: Report, chain: list[Precedent]) -> tuple[Precedent, Solution]:
    """The original's, unless only a duplicate has one or a maintainer taught it there."""
    solutions = [(step, solution_of(step, report)) for step in reversed(chain)]
    return max(solutions, key=lambda pair: (pair[1].regressed, pair[1].taught, bool(pair[1].fix)))


def _is_linked(report: Report, neighbour: Neighbour) -> bool:
    number, sibling = neighbour.match.number, neighbour.place.sibling
    if not sibling:
        return number in report.linked_issues
    return bool(re.search(rf"{re.escape(sibling)}(?:#|/issues/){number}\b", report.log, re.IGNORECASE))
