"""Errors that several people report: new, rising, or frequent and without a fix."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from knowledge.history import History
from knowledge.reports.digest_contents import Cluster, Listed, Week
from knowledge.reports.readings import Reading
from knowledge.search.entries import Summary
from knowledge.threads.resolution import resolve

EARLIER_WEEKS = 4
LEAST_REPORTERS = 2
RISE = 2
FREQUENT_WEEKS = 26
FREQUENT_REPORTERS = 3
_MAX_SHARED = 4
# Shared by most reports of anything.
_TELLS_LITTLE = ("os", "python")
_QUOTED_FILE = re.compile(r"""[/\\]([\w.-]+)['"]""")


@dataclass(frozen=True, slots=True)
class Sighting:
    """A report of an error."""

    issue: Listed
    author: str
    opened_at: datetime
    summary: Summary


def find_clusters(
    sightings: Iterable[Sighting], readings: Mapping[int, Reading], history: History, week: Week
) -> tuple[tuple[Cluster, ...], tuple[Cluster, ...]]:
    """Those that are new or rising, and other frequent ones without a fix; the most reported first."""
    by_error: defaultdict[tuple[str | None, str], list[Sighting]] = defaultdict(list)
    for sighting in sorted(sightings, key=lambda sighting: sighting.opened_at, reverse=True):
        by_error[_error(sighting.summary)].append(sighting)
    trends, unfixed = [], []
    for reports in by_error.values():
        current = _since(reports, week)
        recent = _since(reports, week.earlier(EARLIER_WEEKS))
        frequent = _since(reports, week.earlier(FREQUENT_WEEKS - 1))
        if not current or _reporters(reports) < LEAST_REPORTERS:
            continue
        is_new = len(recent) == len(reports)
        usual = (len(recent) - len(current)) / EARLIER_WEEKS
        is_trend = is_new or _reporters(current) >= max(LEAST_REPORTERS, RISE * usual)
        if not (is_trend or _reporters(frequent) >= FREQUENT_REPORTERS):
            continue
        shown = recent if is_trend else frequent
        cluster = Cluster(
            headline=reports[0].summary.headline or "",
            issues=tuple(report.issue for report in shown),
            this_week=len(current),
            is_new=is_new,
            has_fix=_has_fix([report.issue.number for report in reports], readings, history),
            shared=tuple(_shared(shown))[:_MAX_SHARED],
        )
        if is_trend:
            trends.append(cluster)
        elif not cluster.has_fix:
            unfixed.append(cluster)
    trends.sort(key=lambda cluster: (-cluster.this_week, -len(cluster.issues)))
    unfixed.sort(key=lambda cluster: -len(cluster.issues))
    return tuple(trends), tuple(unfixed)


def _error(summary: Summary) -> tuple[str | None, str]:
    """A fingerprint ignores paths, but two different missing files are two faults."""
    file = _QUOTED_FILE.search(summary.headline or "")
    return summary.fingerprint, file[1] if file else ""


def _since(reports: Sequence[Sighting], week: Week) -> list[Sighting]:
    return [report for report in reports if report.opened_at >= week.start]


def _reporters(reports: Sequence[Sighting]) -> int:
    """One person who files five times is no trend."""
    return len({report.author or report.issue.number for report in reports})


def _has_fix(numbers: Sequence[int], readings: Mapping[int, Reading], history: History) -> bool:
    if any(readings[number].has_fix for number in numbers if number in readings):
        return True
    if {lesson.number for lesson in history.lessons("answer")}.intersection(numbers):
        return True
    team = history.team()
    return any(
        thread.closed_by or ((resolution := resolve(thread, team)) and resolution.quotable)
        for thread in history.threads(numbers).values()
    )


def _shared(reports: Sequence[Sighting]) -> Iterator[tuple[str, str, int]]:
    """Facts on which more than half of the reports agree, the GPU first."""
    stated = Counter(fact for report in reports for fact in report.summary.environment.items())
    common = [(fact, count) for fact, count in stated.most_common() if 2 * count > len(reports)]
    implied = (
        ("accelerator", "gpu_arch") if any(name == "gpu" for (name, _), _ in common) else ("accelerator",)
    )
    for (name, value), count in sorted(common, key=lambda c: (c[0][0] != "gpu", c[0][0] in _TELLS_LITTLE)):
        if name not in implied and value != "x86_64":
            yield name, value, count
