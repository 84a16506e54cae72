"""A backtest as one HTML file that loads nothing and runs no script."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from knowledge.quoting.markdown_html import markdown_html
from knowledge.reports.backtest_result import ANSWER_NAMES, OURS, Backtest, Outcome, Share
from knowledge.threads.past import SETTLES_AFTER, SETTLES_AFTER_ISSUES

WIDTH, HEIGHT = 520, 250
LEFT, RIGHT, TOP, BOTTOM = 44, 508, 12, 208
MAX_PERIODS, LEAST_PER_PERIOD = 12, 20


@dataclass(frozen=True, slots=True)
class Tick:
    at: float
    text: str


@dataclass(frozen=True, slots=True)
class Mark:
    """A point, or the top left corner of a bar."""

    series: str
    x: float
    y: float
    hint: str
    width: float = 0
    height: float = 0


@dataclass(frozen=True, slots=True)
class Plot:
    marks: Sequence[Mark]
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]


class _Scale:
    """Shares from zero up to the first round number that holds `largest`."""

    def __init__(self, largest: float) -> None:
        self._top = next(top for top in (0.05, 0.1, 0.25, 0.5, 0.75, 1) if largest <= top)
        self.ticks = [Tick(self.y(self._top * n / 5), f"{self._top * n / 5:.0%}") for n in range(6)]

    def y(self, share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share / self._top, 1)


def answers_plot(outcomes: Sequence[Outcome]) -> Plot:
    """Stacked bars over periods with equally many issues."""
    count = min(MAX_PERIODS, max(1, len(outcomes) // LEAST_PER_PERIOD))
    periods = [outcomes[a:b] for a, b in pairwise(len(outcomes) * n // count for n in range(count + 1))]
    scale = _Scale(max(sum(bool(o.answer) for o in period) / len(period) for period in periods))
    width = (RIGHT - LEFT) / count
    marks, ticks = [], []
    for position, period in enumerate(periods):
        left, first = LEFT + position * width, period[0]
        name = f"{first.opened_at:%Y-%m-%d}" if first.opened_at else f"#{first.number}"
        if position % 3 == 0:
            ticks.append(Tick(round(left + width / 2, 1), name))
        answers, below = Counter(outcome.answer for outcome in period), 0
        for answer in filter(answers.get, ANSWER_NAMES):
            foot, top = scale.y(below / len(period)), scale.y((below + answers[answer]) / len(period))
            hint = f"{ANSWER_NAMES[answer]}: {answers[answer]} of the {len(period)} issues from {name}"
            marks.append(Mark(answer, left + width / 8, top, hint, width * 3 / 4, foot - top))
            below += answers[answer]
    return Plot(marks, ticks, scale.ticks)


def recall_plot(recall: Mapping[str, Sequence[Share]]) -> Plot:
    """Per method, a line over the number of suggestions."""
    scale = _Scale(max(shares[-1].value or 0 for shares in recall.values()))
    count = max(map(len, recall.values()))
    ticks = [Tick(round(LEFT + (RIGHT - LEFT) * (n + 0.5) / count, 1), str(n + 1)) for n in range(count)]
    marks = [
        Mark(method, tick.at, scale.y(share.value or 0), f"{method}: {share} among the first {tick.text}")
        for method, shares in recall.items()
        for tick, share in zip(ticks, shares, strict=True)
    ]
    return Plot(marks, ticks, scale.ticks)


SAMPLES_PER_KIND = 4
OPENING = 200  # characters that tell one piece of advice from another
MISSES = 8

_TEMPLATES = Environment(
    loader=PackageLoader("knowledge.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"markdown": markdown_html, "count": "{:,}".format, "percent": "{:.0%}".format}


def render_html(backtest: Backtest) -> str:
    outcomes = backtest.outcomes
    missed = [o for o in outcomes if o.linked and set(o.linked).isdisjoint(o.found[OURS])]
    return _TEMPLATES.get_template("report.html").render(
        dict(backtest),
        ours=OURS,
        answer_names=ANSWER_NAMES,
        frame={"WIDTH": WIDTH, "HEIGHT": HEIGHT, "LEFT": LEFT, "RIGHT": RIGHT, "BOTTOM": BOTTOM},
        answers_plot=answers_plot(outcomes),
        recall_plot=recall_plot(backtest.recall) if backtest.recall else None,
        samples=_samples(outcomes),
        missed=_spread(missed, MISSES),
        settling_days=SETTLES_AFTER.days,
        settling_issues=SETTLES_AFTER_ISSUES,
    )


def _samples(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Some of each kind, and each piece of advice once: one common known fix would fill the page."""
    samples = []
    for answer in ANSWER_NAMES:
        distinct = {(o.comment or "")[:OPENING]: o for o in outcomes if o.answer == answer}
        samples += _spread(list(distinct.values()), SAMPLES_PER_KIND)
    return samples


def _spread(outcomes: Sequence[Outcome], count: int) -> list[Outcome]:
    """At even steps from the newest back, so that nothing is picked for looking good."""
    count = min(count, len(outcomes))
    return [outcomes[-1 - len(outcomes) * n // count] for n in range(count)]
