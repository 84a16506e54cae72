"""What triage decides about one issue."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from classifier.facts import Report

# thread: the same error was solved there. answer: a thread that matches by meaning.
FixKind = Literal["catalogue", "thread", "answer", "release", "docs"]


def question_id(fact: str) -> str:
    return f"ask:{fact}"


@dataclass(frozen=True, slots=True)
class Similar:
    number: int
    score: float
    title: str
    state: str  # open or closed
    url: str
    same_failure: bool
    solved: bool = False  # its thread holds a fix that may be quoted
    repository: str | None = None  # OWNER/NAME of a sibling; None for the issue's own
    may_repeat_title: bool = False  # in a comment: it is the team's, or plainly harmless

    @property
    def id(self) -> str:
        return f"thread:{self.repository}#{self.number}" if self.repository else f"thread:{self.number}"

    @property
    def name(self) -> str:
        return f"Issue {self.number} of {self.repository}" if self.repository else f"Issue {self.number}"


@dataclass(frozen=True, slots=True)
class Fix:
    id: str  # a catalogue id, `thread:N` or `docs:...`
    advice: str  # Markdown that is safe to post
    source: str | None  # only a repository's own catalogue entry may have none
    kind: FixKind = "catalogue"
    title: str = ""  # of the thread or the docs section
    matched: str | None = None  # the report's error line
    facts: tuple[tuple[str, str], ...] = ()  # what in the environment decided
    thread: Similar | None = None
    subject: str | None = None  # for a lesson, where that is narrower than the id


@dataclass(frozen=True, slots=True)
class Missing:
    """A fact that would decide which fix applies."""

    name: str
    question: str
    command: str | None = None


@dataclass(frozen=True, slots=True)
class Triage:
    report: Report
    similar: tuple[Similar, ...] = ()  # the best ten, shown or not
    fixes: tuple[Fix, ...] = ()  # those that the comment offers, best first
    related: tuple[Similar, ...] = ()  # the issues that the comment lists
    missing: tuple[Missing, ...] = ()
    labels: tuple[str, ...] = ()
    label_scores: Mapping[str, float] = field(default_factory=dict)
    comment: str | None = None  # None for silence
    reasons: tuple[str, ...] = ()  # why it spoke or kept silent
    notes: tuple[str, ...] = ()  # for maintainers only

    @property
    def suggestions(self) -> tuple[str, ...]:
        """The id of everything that the comment suggests: the subjects of a `wrong` lesson."""
        asked = (question_id(fact.name) for fact in self.missing)
        return (*(fix.subject or fix.id for fix in self.fixes), *(issue.id for issue in self.related), *asked)
