"""Gathering one week's digest from a repository's stored history."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from classifier.facts import Report
from classifier.issue import Issue
from knowledge.history import History
from knowledge.reports import chores
from knowledge.reports.clusters import EARLIER_WEEKS, Sighting, find_clusters
from knowledge.reports.decisions import LogReader
from knowledge.reports.digest_contents import WEEK, Count, Digest, Listed, Week, last_due_week, week_of
from knowledge.reports.readings import Reading, read
from knowledge.reports.scorecard import build_scorecard
from knowledge.search.entries import load_summaries, search_entries
from knowledge.settings import settings_of
from knowledge.storage.columns import now
from knowledge.storage.issues import issues, iter_active, load_issues, newest_opening
from knowledge.threads.past import as_it_stood
from knowledge.threads.team import is_spam

CHART_WEEKS = 8
SCORECARD_WEEKS = 4
_COUNTED = ("opened", "with_error", "closed")


@dataclass(slots=True)
class _Survey:
    """What the threads that were active in the charted weeks yield."""

    opened: list[Issue] = field(default_factory=list)
    left_open: list[Issue] = field(default_factory=list)  # from the weeks just before
    discussed: list[Issue] = field(default_factory=list)
    fingerprints: set[str] = field(default_factory=set)  # of the week's errors
    tallies: Counter[tuple[str, int]] = field(default_factory=Counter)  # by how many weeks back
    has_comments: bool = False


def latest_week(history: History) -> Week:
    """The last that was due; for a history that is no longer kept current, its last."""
    settings = settings_of(history.repository).digest
    week = last_due_week(now(), settings)
    with history.engine.connect() as connection:
        newest = newest_opening(connection, history.repository.id)
    if newest and newest < week.start and not history.repository.active:
        return week_of(newest.astimezone(settings.timezone).date(), settings)
    return week


def collect_digest(history: History, week: Week, read_log: LogReader) -> Digest:
    """The latest week lists what is still to do now; an earlier one, what was when it was due."""
    repository, settings = history.repository, settings_of(history.repository)
    moment = now() if now() < week.due + WEEK else week.due
    history = history.as_of(None if moment > week.due else moment)
    with history.engine.connect() as connection:
        log = read_log(connection, repository.id, week.earlier(SCORECARD_WEEKS - 1).start)
        scorecard = build_scorecard(connection, repository.id, log, week.end)
    recent = [decision for decision in log.decisions if decision.decided_at >= week.start]
    survey = _survey(history, week)
    decided = {decision.number: decision for decision in recent}
    readings = {
        number: read(issue, decided.get(number), history, settings)
        for issue in survey.opened
        if (number := issue.number)
    }
    still_open = [reading for reading in readings.values() if reading.issue.state == "open"]
    trends, unfixed = find_clusters(_sightings(history, week, survey.fingerprints), readings, history, week)
    regressions = tuple(chores.regressions(still_open, history))
    suspects = {suspect.issue.number for suspect in regressions}
    duplicates = tuple(d for d in chores.duplicates(still_open, history) if d.issue.number not in suspects)
    # Without comments, every older issue would look neglected.
    has_comments = survey.has_comments or bool(repository.synced_at)
    older = [Reading(issue, Report()) for issue in reversed(survey.left_open) if has_comments]
    waiting = tuple(chores.waiting([*still_open, *older], history, moment))
    listed = (
        suspects | {chore.issue.number for chore in duplicates} | {chore.issue.number for chore in waiting}
    )
    unanswered = chores.unanswered([*still_open, *older], history, moment)
    return Digest(
        repository,
        week,
        trends,
        regressions,
        tuple(sorted((u for u in unanswered if u.issue.number not in listed), key=lambda u: not u.error)),
        duplicates,
        waiting,
        unfixed,
        tuple(sorted(chores.proposals(survey.discussed, history), key=lambda proposal: -proposal.helped)),
        tuple(
            Count(week.earlier(back).start.date(), *(survey.tallies[what, back] for what in _COUNTED))
            for back in reversed(range(CHART_WEEKS))
        ),
        scorecard,
        has_comments,
    )


def _survey(history: History, week: Week) -> _Survey:
    survey, start, team = _Survey(), week.earlier(CHART_WEEKS - 1).start, history.team()
    with history.engine.connect() as connection:
        charted = (issues.c.created_at >= start, issues.c.created_at < week.end)
        summaries = load_summaries(connection, history.repository.id, *charted)
        for stored in iter_active(connection, history.repository.id, start, week.end):
            if stored.is_bot or not stored.created_at or is_spam(stored, team):
                continue
            issue = as_it_stood(stored, history.cutoff) if history.cutoff else stored
            survey.has_comments |= bool(stored.comments)
            survey.tallies["opened", _weeks_back(stored.created_at, week)] += 1
            if issue.state == "closed" and issue.closed_at:
                survey.tallies["closed", _weeks_back(issue.closed_at, week)] += 1
            if (summary := summaries.get(issue.number or 0)) and summary.fingerprint:
                survey.tallies["with_error", _weeks_back(stored.created_at, week)] += 1
                if week.holds(issue.created_at):
                    survey.fingerprints.add(summary.fingerprint)
            if week.holds(issue.created_at):
                survey.opened.append(issue)
            elif issue.state == "open" and _weeks_back(stored.created_at, week) <= EARLIER_WEEKS:
                survey.left_open.append(issue)
            if any(week.holds(comment.created_at) for comment in issue.comments):
                survey.discussed.append(issue)
    return survey


def _sightings(history: History, week: Week, fingerprints: set[str]) -> Iterator[Sighting]:
    """Every report of these errors, however old."""
    with history.engine.connect() as connection:
        summaries = load_summaries(
            connection, history.repository.id, search_entries.c.fingerprint.in_(fingerprints)
        )
        # As they are today: what has since turned out to be spam stays out.
        threads = load_issues(connection, history.repository.id, summaries)
    team = history.team()
    for number, issue in threads.items():
        if issue.created_at and issue.created_at < week.end and not (issue.is_bot or is_spam(issue, team)):
            listed = Listed.of(issue, history.repository)
            yield Sighting(listed, issue.author or "", issue.created_at, summaries[number])


def _weeks_back(moment: datetime, week: Week) -> int:
    return -((moment.astimezone(week.start.tzinfo) - week.start) // WEEK)
