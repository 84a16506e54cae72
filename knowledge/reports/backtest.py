"""Putting the newest issues of a history through triage, each as it was opened."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import Connection

from classifier.issue import Issue
from knowledge.history import History
from knowledge.labels.marks import Mark, load_marks
from knowledge.labels.suggesting import is_allowed
from knowledge.labels.training import example_of
from knowledge.progress import Progress, no_progress
from knowledge.reports import DEFAULT_LAST, RAW_EMBEDDER, measures
from knowledge.reports.backtest_result import BM25, OURS, RAW, Answer, Backtest, Outcome, Share
from knowledge.reports.baselines import Rankings, rank_by_bm25, rank_by_raw_vectors, without_references
from knowledge.reports.replay import PastCopy, Timeline, scratch_database
from knowledge.search.embedder import EmbedderError
from knowledge.search.indexing import index_pending, load_corpus, made_with
from knowledge.settings import Settings, matches_any, settings_of
from knowledge.storage.columns import now
from knowledge.storage.issues import iter_issues
from knowledge.threads.past import as_opened
from knowledge.triage.decide import decide
from knowledge.triage.result import Reason, Triage

# Models are trained anew once the history has grown by a quarter, within these numbers of issues.
LEAST_GROWTH, MOST_GROWTH = 20, 250


class NothingToReplayError(ValueError):
    """The repository has no stored issues."""


def run_backtest(
    present: History,
    last: int = DEFAULT_LAST,
    progress: Progress = no_progress,
    raw_embedder: str = RAW_EMBEDDER,
    settings: Settings | None = None,
) -> Backtest:
    """Replay the `last` newest issues, by default under the repository's own settings."""
    repository = present.repository
    index_pending(present.engine, repository.id, present.embedder, progress=progress)
    with present.engine.connect() as connection:
        timeline = Timeline(iter_issues(connection, repository.id))
        hindsight = _Hindsight.load(connection, present)
    if not timeline.issues:
        raise NothingToReplayError(f"{repository.name} has no stored issues")
    settings = settings or settings_of(repository)
    # What switching the labels on would do is the question.
    settings = settings.model_copy(update={"labels": settings.labels.model_copy(update={"enabled": True})})
    outcomes, trainings = _replay(present, timeline, hindsight, settings, last, progress)
    outcomes, notes = _with_baselines(outcomes, timeline, raw_embedder, progress)
    return Backtest(
        repository=repository.name,
        url=repository.url,
        made_at=now(),
        stored=len(timeline.issues),
        trainings=trainings,
        embedder=present.embedder.name,
        raw_embedder=raw_embedder,
        target_precision=settings.labels.precision,
        notes=notes,
        spoke=Share(sum(bool(o.comment) for o in outcomes), len(outcomes)),
        answers=dict(Counter(o.answer for o in outcomes if o.answer).most_common()),
        silences=measures.silences(outcomes),
        confirmed=measures.confirmed(outcomes),
        recall=measures.recall(outcomes),
        all_labels=measures.label_score(outcomes),
        labels=measures.label_scores(outcomes),
        common_errors=measures.common_errors(outcomes),
        label_mistakes=measures.label_mistakes(outcomes),
        outcomes=tuple(outcomes),
    )


@dataclass(frozen=True, slots=True)
class _Hindsight:
    """What people went on to do. The replay is judged by it, and never sees it."""

    links: Mapping[int, set[int]]
    marks: Mapping[int, Mapping[str, Mark]]

    @classmethod
    def load(cls, connection: Connection, present: History) -> Self:
        corpus = load_corpus(connection, present.repository.id, made_with(present.embedder))
        return cls(corpus.links() if corpus else {}, load_marks(connection, present.repository.id))


def _replay(
    present: History,
    timeline: Timeline,
    hindsight: _Hindsight,
    settings: Settings,
    last: int,
    progress: Progress,
) -> tuple[list[Outcome], int]:
    steps = range(len(timeline.issues))[-last:]
    outcomes: list[Outcome] = []
    trainings, training_due = 0, 0
    progress("Replaying", 0, len(steps))
    with scratch_database() as scratch:
        past = PastCopy(present, scratch, timeline, steps.start)
        for step in steps:
            past.move_to(step)
            if step >= training_due:
                past.retrain()
                trainings += 1
                training_due = step + min(max(step // 4, LEAST_GROWTH), MOST_GROWTH)
            outcomes.append(_outcome(past.history, timeline, step, hindsight, settings))
            progress("Replaying", len(outcomes), len(steps))
    return outcomes, trainings


def _outcome(
    history: History,
    timeline: Timeline,
    step: int,
    hindsight: _Hindsight,
    settings: Settings,
) -> Outcome:
    opened, thread, number = as_opened(timeline.issues[step]), timeline.issues[step], timeline.numbers[step]
    decision = _unless_skipped(opened, decide(opened, history, settings), settings)
    pointers = hindsight.links.get(number, ())
    linked = tuple(sorted(n for n in pointers if timeline.positions.get(n, step) < step))
    hidden = without_references(opened)
    searched = decide(hidden, history, settings) if linked and hidden != opened else decision
    people = example_of(thread, hindsight.marks.get(number, {}))
    error = decision.report.error_hit
    return Outcome(
        number=number,
        title=decision.report.title,
        url=thread.url or f"{history.repository.url}/issues/{number}",
        opened_at=thread.created_at,
        error=error.headline if error else None,
        fingerprint=error.fingerprint if error else None,
        answer=_answer(decision),
        comment=decision.comment,
        reason=decision.reason.code,
        reasons=decision.reasons,
        cited=tuple(issue.number for issue in decision.cited),
        found={OURS: tuple(match.number for match in searched.similar)},
        linked=linked,
        labels={label: people.verdict(label) for label in decision.labels},
        given=tuple(sorted(label for label in people.given if is_allowed(label, settings.labels))),
    )


def _unless_skipped(issue: Issue, decision: Triage, settings: Settings) -> Triage:
    if issue.is_bot or matches_any(issue.author or "", settings.skip.authors):
        return Triage(decision.report, Reason.SKIPPED_AUTHOR, similar=decision.similar)
    return decision


def _answer(decision: Triage) -> Answer | None:
    if not decision.offered:
        return None
    leading = decision.offered[0]
    if not leading.is_fix:
        return "related" if leading.kind == "pointer" else "question"
    return "catalogue" if leading.known else "docs" if leading.source == "docs" else "thread"


def _with_baselines(
    outcomes: list[Outcome], timeline: Timeline, raw_embedder: str, progress: Progress
) -> tuple[list[Outcome], tuple[str, ...]]:
    positions = [timeline.positions[outcome.number] for outcome in outcomes if outcome.linked]
    queries = {position: without_references(timeline.issues[position]) for position in positions}
    if not queries:
        return outcomes, ("Nobody pointed to an earlier issue, so the search could not be judged.",)
    notes: tuple[str, ...] = ()
    rankings: dict[str, Rankings] = {BM25: rank_by_bm25(timeline.issues, queries)}
    try:
        rankings[RAW] = rank_by_raw_vectors(timeline.issues, queries, raw_embedder, progress)
    except EmbedderError:
        notes = (f"The raw-embedding baseline is missing: its model, {raw_embedder}, could not be loaded.",)

    def found(outcome: Outcome) -> dict[str, tuple[int, ...]]:
        position = timeline.positions[outcome.number]
        return {
            method: tuple(timeline.numbers[best] for best in ranked[position])
            for method, ranked in rankings.items()
        }

    return [replace(o, found={**o.found, **found(o)}) if o.linked else o for o in outcomes], notes
