"""
Fit the weights that pick a thread's solution, and measure them on threads that they were not fitted to.

    python benchmarks/resolutions.py DATA_FOLDER [--write]

Run it with --write after changing what knowledge/threads reads in a comment. resolving_comments.json is
model-labelled, and shares no thread with the folder's resolutions.jsonl.gz.
"""

import gzip
import json
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from classifier.issue import Issue
from classifier.issue_files import read_issues
from knowledge.threads.comments import parse_comments
from knowledge.threads.evidence import WEIGHTS, WEIGHTS_FILE, find_candidates
from knowledge.threads.resolution import Resolution, resolve
from knowledge.threads.team import Team, infer_team

FOLDS = 10
LEAST_EXAMPLES = 8
# Most labelled threads are from one repository, whose habits should not decide.
OTHERS_WEIGHT = 3
# A scored file is about this long, and only the file itself tells who the team is.
BATCH = 130


class Labelled(NamedTuple):
    thread: Issue
    team: Team
    wanted: list[int]

    @property
    def is_rocm(self) -> bool:
        return "/ROCm/" in str(self.thread.url)


def read_labelled(folder: Path) -> list[Labelled]:
    shared = folder / "resolutions.jsonl.gz"
    rows = map(json.loads, gzip.decompress(shared.read_bytes()).splitlines())
    wanted = {row["html_url"]: row["resolving_comments"] for row in rows}
    own = json.loads(Path(__file__).with_name("resolving_comments.json").read_text())
    history = [issue for name in ("rocm", "questions") for issue in read_issues(f"{folder}/{name}.jsonl.gz")]
    others = [issue for issue in history if issue.url in own]
    count = len(others) // BATCH
    wanted |= own
    return [
        Labelled(thread, team, wanted[thread.url])
        for batch in (read_issues(str(shared)), *(others[start::count] for start in range(count)))
        for team in [infer_team(batch)]
        for thread in batch
    ]


def fit(labelled: Sequence[Labelled]) -> dict[str, float]:
    examples = [
        (candidate.signals, candidate.comment.index in row.wanted, 1 if row.is_rocm else OTHERS_WEIGHT)
        for row in labelled
        for candidate in find_candidates(row.thread, parse_comments(row.thread, row.team))
    ]
    seen = Counter(name for signals, _, _ in examples for name, value in signals.items() if value)
    columns = DictVectorizer()
    table = columns.fit_transform(
        {name: value for name, value in signals.items() if seen[name] >= LEAST_EXAMPLES}
        for signals, _, _ in examples
    )
    model = LogisticRegression(C=0.15, fit_intercept=False, max_iter=500)
    model.fit(table, [is_wanted for _, is_wanted, _ in examples], [weight for _, _, weight in examples])
    return dict(zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True))


def show(heading: str, picks: Sequence[tuple[Resolution | None, Labelled]]) -> None:
    right = [found.comment_index in row.wanted for found, row in picks if found]
    quoted = [found.comment_index in row.wanted for found, row in picks if found and found.quotable]
    solved = sum(bool(row.wanted) for _, row in picks)
    print(
        f"{heading}, {len(picks)} threads: precision {sum(right) / len(right):.3f}, "
        f"recall {sum(right) / solved:.3f}; of {len(quoted)} that may be quoted, {sum(quoted)} are right"
    )


def main(folder: Path, *, write: bool) -> None:
    labelled = read_labelled(folder)
    picks = []
    for fold in range(FOLDS):
        WEIGHTS.clear()
        WEIGHTS.update(fit([row for position, row in enumerate(labelled) if position % FOLDS != fold]))
        picks += [(resolve(row.thread, row.team), row) for row in labelled[fold::FOLDS]]
    show("Cross-validated", picks)
    show("  ROCm", [pick for pick in picks if pick[1].is_rocm])
    show("  Questions", [pick for pick in picks if not pick[1].is_rocm])
    start = time.process_time()
    for thread, team, _ in labelled:
        resolve(thread, team)
    print(f"{1000 * (time.process_time() - start) / len(labelled):.1f} ms of CPU a thread")
    if write:
        WEIGHTS_FILE.write_text(json.dumps(fit(labelled), indent=0) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), write="--write" in sys.argv)
