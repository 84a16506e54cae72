"""What an earlier thread has to offer a new reporter."""

from dataclasses import dataclass, replace

from classifier.facts import Report
from classifier.issue import ClosingChange
from knowledge.answers.fitness import has_aged, misfit, stands_alone
from knowledge.answers.precedents import Precedent
from knowledge.answers.releases import closing_verdict, names_older_series, promised_verdict, release_advice
from knowledge.decision import Fix, FixKind
from knowledge.quoting import quote
from knowledge.threads.excerpt import excerpt
from knowledge.threads.harmless import is_harmless
from knowledge.threads.releases import FixedIn
from knowledge.threads.resolution import NOT_HARMLESS, Resolution, own_fix, resolve


@dataclass(frozen=True, slots=True)
class Solution:
    fix: Fix | None = None
    why: str = ""  # without a fix: why the thread must not even be listed
    taught: bool = False
    note: str | None = None  # for maintainers
    regressed: bool = False


def solution_of(precedent: Precedent, report: Report) -> Solution:
    """By falling authority: a maintainer's lesson, the closing change, the thread, the report itself."""
    place, thread = precedent.neighbour.place, precedent.neighbour.thread
    change = thread.closed_by if thread.state == "closed" else None
    verdict = closing_verdict(place.history, change, report) if change else None
    if verdict and verdict.verdict == "regression":
        return _regression(precedent, verdict)
    if taught := _taught(precedent, report):
        return taught
    if change and verdict and verdict.verdict != "unknown":
        return _closed_by(precedent, change, verdict, report)
    familiar = precedent.neighbour.familiar_to(report)
    resolution = resolve(thread, place.team, familiar)
    if resolution and resolution.quotable:
        return _resolved(precedent, resolution, report)
    if change and verdict and precedent.age.is_older_series:
        return _regression(precedent, verdict)
    if change and verdict:
        return _closed_by(precedent, change, verdict, report)
    own = own_fix(thread, precedent.neighbour.report)
    if own and (place.team.vouches_for(thread, thread) or is_harmless(own.paragraphs, familiar)):
        return _if_it_fits(precedent, own.excerpt, None, report, "its reporter gave their own fix")
    if resolution and resolution.proposed:
        return _proposed(precedent, resolution)
    note = f"{precedent.listed.name} may hold the fix, in the report itself, but {NOT_HARMLESS}."
    return Solution(note=note if own else None)


def _taught(precedent: Precedent, report: Report) -> Solution | None:
    if not (lesson := precedent.neighbour.lesson):
        return None
    comment = next(
        (c for c in precedent.neighbour.thread.comments if c.id and c.id == lesson.comment_id), None
    )
    if not (text := lesson.text or (comment and (excerpt(comment.body) or comment.body))):
        return None
    fix = _quoted(precedent, text, comment.url if comment else None, report)
    return Solution(fix, "a maintainer marked the answer", taught=True)


def _resolved(precedent: Precedent, resolution: Resolution, report: Report) -> Solution:
    neighbour = precedent.neighbour
    name = neighbour.place.history.repository.name
    if resolution.kind == "change":
        verdict = promised_verdict(name, resolution.excerpt, report, neighbour.report)
        if verdict.verdict == "regression":
            return _regression(precedent, verdict)
        is_outdated = precedent.age.is_past and verdict.verdict != "upgrade"
    else:
        is_outdated = has_aged(resolution.excerpt, years=precedent.age.years, is_past=precedent.age.is_past)
        is_outdated |= names_older_series(name, resolution.excerpt, report)
    url = neighbour.thread.comments[resolution.comment_index].url
    solution = _if_it_fits(precedent, resolution.excerpt, url, report, resolution.why)
    if solution.fix and (
        is_outdated or not stands_alone(resolution, neighbour.thread, report, neighbour.report)
    ):
        return _proposed(precedent, resolution)
    return solution


def _proposed(precedent: Precedent, resolution: Resolution) -> Solution:
    position = resolution.comment_index + 1
    return Solution(
        note=f"{precedent.listed.name} may hold the fix, in comment {position}: {resolution.why}."
    )


def _if_it_fits(precedent: Precedent, text: str, url: str | None, report: Report, why: str) -> Solution:
    if objection := misfit(text, report, precedent.neighbour.report):
        return Solution(why=objection)
    return Solution(_quoted(precedent, text, url, report), why)


def _closed_by(precedent: Precedent, change: ClosingChange, verdict: FixedIn, report: Report) -> Solution:
    fix = _fix(precedent, release_advice(change, verdict, report.language), change.url, report)
    return Solution(replace(fix, kind="release"), "a change closed it")


def _regression(precedent: Precedent, verdict: FixedIn) -> Solution:
    fixed = f"was fixed in {verdict.version}" if verdict.version else "was fixed"
    note = f"Possible regression. {precedent.listed.name} {fixed}, and the reporter runs {verdict.running}."
    return Solution(why="the reporter should already have its fix", note=note, regressed=True)


def _quoted(precedent: Precedent, text: str, url: str | None, report: Report) -> Fix:
    return _fix(precedent, quote(text, precedent.neighbour.place.history.repository.url), url, report)


def _fix(precedent: Precedent, advice: str, url: str | None, report: Report) -> Fix:
    thread = replace(precedent.listed, solved=True)
    matched = report.error_hit.headline if report.error_hit and precedent.likeness.by_error else None
    kind: FixKind = "thread" if matched else "answer"
    return Fix(thread.id, advice, url or thread.url, kind, thread.title, matched, (), thread)
