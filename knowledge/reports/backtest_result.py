"""What a backtest found. Its JSON has the same names."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

OURS, BM25, RAW = "knownfix", "BM25", "Raw embeddings"
# What the comment leads with: a fix from a thread, the catalogue or the docs, earlier reports, a question.
Answer = Literal["thread", "catalogue", "docs", "related", "question"]
ANSWER_NAMES: Mapping[Answer, str] = {
    "thread": "A fix from an earlier thread",
    "catalogue": "A known fix",
    "docs": "A passage of the docs",
    "related": "Earlier reports of the same failure",
    "question": "A question about a deciding fact",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """One replayed issue: what the bot would have done, and what people did."""

    number: int
    title: str
    url: str
    opened_at: datetime | None
    error: str | None
    fingerprint: str | None
    answer: Answer | None
    comment: str | None
    reason: str  # the code of the deciding one
    reasons: tuple[str, ...]
    cited: tuple[int, ...]  # the issues that the comment names
    found: Mapping[str, tuple[int, ...]]  # per method; baselines run only where people linked
    linked: tuple[int, ...]  # the earlier issues that people pointed to
    labels: Mapping[str, bool | None]  # applied, to whether people agreed; None where nobody has said
    given: tuple[str, ...]  # by people, of the labels that the bot may apply


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float | None:
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if not self.total:
            return 0, 1
        z, hits, total = 1.96, self.count, self.total
        middle, reach = hits + z * z / 2, z * (hits * (total - hits) / total + z * z / 4) ** 0.5
        return max(0, (middle - reach) / (total + z * z)), min(1, (middle + reach) / (total + z * z))

    def __str__(self) -> str:
        return "n/a" if self.value is None else f"{self.value:.0%}"


@dataclass(frozen=True, slots=True)
class LabelScore:
    precision: Share
    recall: Share
    unjudged: int  # applied where nobody has triaged

    @property
    def is_unused(self) -> bool:
        return not (self.precision.total or self.unjudged)


@dataclass(frozen=True, slots=True)
class CommonError:
    error: str
    numbers: tuple[int, ...]
    answered: int


@dataclass(frozen=True, slots=True)
class LabelMistake:
    label: str
    numbers: tuple[int, ...]
    instead: str | None  # what people gave those issues most often


class Backtest(BaseModel):
    model_config = ConfigDict(frozen=True)

    repository: str
    url: str
    made_at: datetime
    stored: int  # issues in the history
    trainings: int
    embedder: str
    raw_embedder: str
    target_precision: float
    notes: tuple[str, ...]  # what could not be measured, and why

    spoke: Share
    answers: Mapping[Answer, int]
    silences: Mapping[str, int]  # by reason
    confirmed: Share  # of comments that name an issue where people did too, those that name the same
    recall: Mapping[str, tuple[Share, ...]]  # per method, among its first 1 to 10
    all_labels: LabelScore
    labels: Mapping[str, LabelScore]
    common_errors: tuple[CommonError, ...]
    label_mistakes: tuple[LabelMistake, ...]
    outcomes: tuple[Outcome, ...]
