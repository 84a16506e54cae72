"""A history in time order, and what was known of each thread when a later issue was opened."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from classifier.issue import Comment, Issue

# Labels and assignees carry no date, so they count as known only once an issue has settled:
# when it is closed or this old, or, in a history without dates, this many issues later.
SETTLES_AFTER = timedelta(days=7)
SETTLES_AFTER_ISSUES = 50


class Timeline:
    """Step `n` is the moment at which `issues[n]` was opened."""

    def __init__(self, by_number: Iterable[Issue]) -> None:
        self.issues = list(by_number)
        self._times: list[datetime] = []
        if time := next((issue.created_at for issue in self.issues if issue.created_at), None):
            timed = []
            for issue in self.issues:
                time = issue.created_at or time
                timed.append((time, issue))
            timed.sort(key=lambda pair: pair[0])
            self._times, self.issues = [time for time, _ in timed], [issue for _, issue in timed]
        self.numbers = [issue.number or 0 for issue in self.issues]
        self.positions = {number: position for position, number in enumerate(self.numbers)}

    def first_step_after(self, time: datetime) -> int:
        """In a history without dates, a step that never comes."""
        return bisect_right(self._times, time) if self._times else len(self.issues)

    def settles_at(self, position: int) -> int:
        if not self._times:
            return position + SETTLES_AFTER_ISSUES
        time = self._times[position] + SETTLES_AFTER
        return self._known_at(position, min(time, self.issues[position].closed_at or time))

    def as_opened(self, position: int) -> Issue:
        return self.as_it_stood(position, position)

    def as_it_stood(self, position: int, step: int) -> Issue:
        issue = self.issues[position]
        # Reactions carry no date either, and go on arriving for years.
        comments = tuple(
            replace(comment, upvotes=0, downvotes=0)
            for comment in issue.comments
            if self._written_at(position, comment) <= step
        )
        issue = replace(issue, comments=comments, updated_at=None, locked=False)
        if step < self.settles_at(position):
            issue = replace(issue, labels=(), assignees=())
        if issue.state == "closed" and step >= self._known_at(position, issue.closed_at):
            return issue
        return replace(
            issue, state="open", state_reason=None, closed_at=None, duplicate_of=None, closed_by=None
        )

    def changes(self, start: int) -> dict[int, set[int]]:
        """Per step from `start` on, the threads that have changed; at `start`, all earlier ones."""
        changed: dict[int, set[int]] = defaultdict(set)
        for position, issue in enumerate(self.issues):
            steps = [position + 1, *(self._written_at(position, comment) for comment in issue.comments)]
            steps += [self._known_at(position, issue.closed_at), self.settles_at(position)]
            for step in steps:
                changed[max(step, start)].add(position)
        return changed

    def _written_at(self, position: int, comment: Comment) -> int:
        """Only the last wording of a comment is stored, so an edited one waits for its edit."""
        return self._known_at(position, comment.updated_at or comment.created_at)

    def _known_at(self, position: int, time: datetime | None) -> int:
        if time is None or not self._times:
            return self.settles_at(position)
        return max(position + 1, self.first_step_after(time))
