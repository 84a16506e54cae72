"""Single issues that need a maintainer."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from classifier.issue import Issue
from knowledge.history import History
from knowledge.reports.digest_contents import Duplicate, Listed, Proposal, Suspect, Unanswered, Waiting
from knowledge.reports.readings import Reading
from knowledge.threads.comments import parse_comments
from knowledge.threads.cues import Cue
from knowledge.threads.resolution import resolve


def regressions(readings: Iterable[Reading], history: History) -> Iterator[Suspect]:
    for reading in readings:
        listed, claim = Listed.of(reading.issue, history.repository), reading.report.regression
        note = reading.regression
        if claim and (claim.last_good or claim.pull_request):
            yield Suspect(listed, claim.last_good, claim.pull_request, note)
        elif note:
            yield Suspect(listed, note=note)


def duplicates(readings: Iterable[Reading], history: History) -> Iterator[Duplicate]:
    for reading in readings:
        named = reading.named_issues[:1] if reading.issue.state_reason != "reopened" else ()
        for original in history.threads(named).values():
            yield Duplicate(*(Listed.of(issue, history.repository) for issue in (reading.issue, original)))


def waiting(readings: Iterable[Reading], history: History, moment: datetime) -> Iterator[Waiting]:
    """For the answer to a maintainer's request, or for the fact that would decide on a fix."""
    team = history.team()
    for reading in readings:
        issue, remarks = reading.issue, parse_comments(reading.issue, team)
        listed = Listed.of(issue, history.repository)
        if remarks and remarks[-1].role == "team" and remarks[-1].says(Cue.REQUESTS):
            yield Waiting(listed, (), _days(remarks[-1].raw.created_at, moment))
        elif reading.missing and all(remark.role != "team" for remark in remarks):
            yield Waiting(listed, reading.missing, _days(issue.created_at, moment))


def unanswered(readings: Iterable[Reading], history: History, moment: datetime) -> Iterator[Unanswered]:
    """Another user's "same here" is no answer."""
    team = history.team()
    for reading in readings:
        issue, error = reading.issue, reading.report.error_hit
        is_answered = any(
            remark.role == "team" or (remark.role == "stranger" and remark.says(Cue.ADVICE | Cue.CAUSE))
            for remark in parse_comments(issue, team)
        )
        if not (is_answered or team.includes(issue, issue)):
            days = _days(issue.created_at, moment)
            yield Unanswered(Listed.of(issue, history.repository), days, error.headline if error else None)


def proposals(threads: Iterable[Issue], history: History) -> Iterator[Proposal]:
    team, taught = history.team(), {lesson.number for lesson in history.lessons("answer")}
    for issue in threads:
        resolution = resolve(issue, team)
        # The digest is public, so what must not be repeated is not even pointed to.
        is_proposed = resolution and resolution.proposed and resolution.excerpt
        if resolution and is_proposed and resolution.helped and issue.number not in taught:
            listed, comment = Listed.of(issue, history.repository), issue.comments[resolution.comment_index]
            url = f"{listed.url}#issuecomment-{comment.id}" if comment.id else comment.url
            yield Proposal(listed, url, resolution.excerpt, resolution.helped)


def _days(since: datetime | None, moment: datetime) -> int:
    return (moment - (since or moment)).days
