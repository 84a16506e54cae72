"""The earlier issues that a new one resembles, in its repository and in the siblings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from classifier.facts import Report
from classifier.issue import Issue
from classifier.report import read_report
from classifier.text.secrets import mask_secrets
from knowledge.decision import Similar
from knowledge.history import History
from knowledge.search.embedder import Vectors
from knowledge.search.index import Match
from knowledge.storage.lessons import Lesson
from knowledge.threads.harmless import Familiar, familiar_to, is_harmless_prose
from knowledge.threads.resolution import duplicate_target
from knowledge.threads.team import Team, is_spam

SIMILAR_COUNT = 10
MAX_DUPLICATE_HOPS = 5
MAX_TAUGHT = 3

# A common error leads to the same few threads again and again.
_read = lru_cache(maxsize=256)(read_report)


@dataclass
class Place:
    """A history during one triage, which asks the database for each thing at most once."""

    history: History
    before: int | None = None  # numbers order the issues of one repository only
    sibling: str | None = None

    @cached_property
    def team(self) -> Team:
        return self.history.team()

    @cached_property
    def taught(self) -> dict[int, Lesson]:
        return {lesson.number: lesson for lesson in self.history.lessons("answer")}

    def is_earlier(self, number: int) -> bool:
        return self.before is None or number < self.before


@dataclass(frozen=True, slots=True)
class Neighbour:
    place: Place
    thread: Issue
    match: Match

    @property
    def report(self) -> Report:
        return _read(self.thread, self.place.history.repository.name)

    @property
    def closeness(self) -> float:
        return self.place.history.embedder.closeness(self.match.cosine)

    @property
    def lesson(self) -> Lesson | None:
        return self.place.taught.get(self.match.number)

    @property
    def is_spam(self) -> bool:
        return is_spam(self.thread, self.place.team)

    def listed_for(self, reader: Report) -> Similar:
        match, thread, home = self.match, self.thread, self.place.history.repository.url
        title = mask_secrets(thread.title)
        return Similar(
            match.number,
            round(match.score, 4),
            title,
            thread.state,
            thread.url or f"{home}/issues/{match.number}",
            match.same_failure,
            repository=self.place.sibling,
            may_repeat_title=self.place.team.vouches_for(thread, thread)
            or is_harmless_prose(title, familiar_to(reader, home, thread)),
        )

    def familiar_to(self, reader: Report) -> Familiar:
        return familiar_to(reader, self.place.history.repository.url, self.thread, self.report)

    def originals(self) -> Iterator["Neighbour"]:
        """The issue that this one was closed as a duplicate of, then that one's, and so on."""
        thread, seen = self.thread, {self.match.number}
        for _ in range(MAX_DUPLICATE_HOPS):
            target = duplicate_target(thread, self.place.team)
            if target is None or target in seen or not self.place.is_earlier(target):
                return
            if not (original := self.place.history.threads([target]).get(target)):
                return
            seen.add(target)
            thread = original
            yield Neighbour(self.place, thread, replace(self.match, number=target))


def find_neighbours(
    issue: Issue, report: Report, vector: Vectors, places: Sequence[Place]
) -> list[Neighbour]:
    """Each place's best ten, and any issue on which a maintainer taught the answer to this very error."""
    found = []
    for place in places:
        matches = place.history.index.search(issue, report, vector, SIMILAR_COUNT, before=place.before)
        matches = [*matches, *_taught_on(report, place, matches)]
        threads = place.history.threads(match.number for match in matches)
        found += [Neighbour(place, threads[m.number], m) for m in matches if m.number in threads]
    return sorted(found, key=lambda neighbour: -neighbour.match.score) if len(places) > 1 else found


def _taught_on(report: Report, place: Place, matches: Sequence[Match]) -> list[Match]:
    if not (error := report.error_hit):
        return []
    numbers = {number for number, lesson in place.taught.items() if lesson.fingerprint == error.fingerprint}
    unseen = sorted(filter(place.is_earlier, numbers - {match.number for match in matches}))
    return [Match(number, 0.0, False, False, same_fingerprint=True) for number in unseen[-MAX_TAUGHT:]]
