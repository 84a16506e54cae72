"""From replayed issues to figures."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from knowledge.reports.backtest_result import CommonError, LabelMistake, LabelScore, Outcome, Share
from knowledge.reports.baselines import RESULTS
from knowledge.triage.result import Reason

MAX_ROWS = 12


def silences(outcomes: Sequence[Outcome]) -> dict[str, int]:
    reasons = (Reason[o.reason.upper()].value for o in outcomes if not o.comment)
    return dict(Counter(reasons).most_common())


def confirmed(outcomes: Sequence[Outcome]) -> Share:
    return _share([not set(o.cited).isdisjoint(o.linked) for o in outcomes if o.cited and o.linked])


def recall(outcomes: Sequence[Outcome]) -> dict[str, tuple[Share, ...]]:
    linked = [outcome for outcome in outcomes if outcome.linked]
    return {
        method: tuple(
            _share([not set(o.found[method][:first]).isdisjoint(o.linked) for o in linked])
            for first in range(1, RESULTS + 1)
        )
        for method in (linked[0].found if linked else ())
    }


def label_scores(outcomes: Sequence[Outcome]) -> dict[str, LabelScore]:
    """The most used first."""
    uses = Counter(label for o in outcomes for label in sorted({*o.given, *o.labels}))
    return {label: label_score(outcomes, label) for label, _ in uses.most_common()}


def label_score(outcomes: Sequence[Outcome], only: str | None = None) -> LabelScore:
    verdicts = [right for o in outcomes for label, right in o.labels.items() if only in (None, label)]
    return LabelScore(
        precision=_share([right for right in verdicts if right is not None]),
        recall=_share([label in o.labels for o in outcomes for label in o.given if only in (None, label)]),
        unjudged=verdicts.count(None),
    )


def common_errors(outcomes: Sequence[Outcome]) -> tuple[CommonError, ...]:
    reporting: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.fingerprint:
            reporting[outcome.fingerprint].append(outcome)
    return tuple(
        CommonError(same[-1].error or "", tuple(o.number for o in same), sum(bool(o.comment) for o in same))
        for same in sorted(reporting.values(), key=len, reverse=True)[:MAX_ROWS]
        if len(same) > 1
    )


def label_mistakes(outcomes: Sequence[Outcome]) -> tuple[LabelMistake, ...]:
    wrong = Counter(label for o in outcomes for label, right in o.labels.items() if right is False)
    mistakes = []
    for label, _ in wrong.most_common(MAX_ROWS):
        cases = [o for o in outcomes if o.labels.get(label) is False]
        instead = Counter(given for o in cases for given in o.given if given not in o.labels)
        usual = instead.most_common(1)[0][0] if instead else None
        mistakes.append(LabelMistake(label, tuple(o.number for o in cases), usual))
    return tuple(mistakes)


def _share(hits: Sequence[bool]) -> Share:
    return Share(sum(hits), len(hits))
