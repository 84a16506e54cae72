"""Replays a history in order: how often the bot comments, and a random sample of its comments to read.

    python benchmarks/comments.py DATA_FOLDER [--history 80] [--sample 100] [--seed 1] [--home FOLDER]

Each issue is triaged as it was opened, against the threads as they stood then. With `--history N`,
N issues from a random place are all that the repository knows while the next few hundred arrive.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from classifier.issue import Issue
from classifier.issue_files import read_issues
from knowledge.decision import Triage
from knowledge.history import Library
from knowledge.learning import learn
from knowledge.search.embedder import DEFAULT_EMBEDDER
from knowledge.storage.database import open_database
from knowledge.storage.repositories import ensure_by_name
from knowledge.triage import triage
from worker.threads import merge_threads

REPOSITORIES = {
    "vllm-full-bodies": "vllm-project/vllm",
    "paddlespeech": "PaddlePaddle/PaddleSpeech",
    "rocm": "ROCm/ROCm",
}
ARRIVALS = 400
PROSE_SHOWN = 500

Outcome = tuple[str, Issue, Triage]


def replay(home: Path, name: str, stored: Sequence[Issue], arriving: Sequence[Issue]) -> Iterator[Outcome]:
    engine = open_database(f"sqlite:///{home}/{name.partition('/')[2]}-{stored[0].number}-{len(stored)}.db")
    library = Library(engine, DEFAULT_EMBEDDER)
    with engine.begin() as connection:
        repository = ensure_by_name(connection, name)
        merge_threads(connection, repository.id, stored)
    learn(engine, repository.id, library.embedder)
    history = library.history(repository)
    for issue in arriving:
        opened = replace(issue, comments=(), labels=(), assignees=(), state="open", closed_at=None)
        yield name, issue, triage(opened, history.as_of(issue.created_at))


def outcomes(data: Path, home: Path, size: int | None, chance: random.Random) -> Iterator[Outcome]:
    for file, name in REPOSITORIES.items():
        issues = sorted(read_issues(str(data / f"{file}.jsonl.gz")), key=lambda issue: issue.number or 0)
        if size is None:
            yield from replay(home, name, issues, issues)
            continue
        for start in range(chance.randrange(size), len(issues) - size, size + ARRIVALS):
            arriving = issues[start + size : start + size + ARRIVALS]
            yield from replay(home, name, issues[start : start + size], arriving)


def kind_of(decision: Triage) -> str:
    return (
        decision.fixes[0].kind
        if decision.fixes
        else "missing fact"
        if decision.missing
        else "reported before"
    )


def print_shares(results: Sequence[Outcome]) -> None:
    for name in (*REPOSITORIES.values(), "all"):
        decisions = [decision for place, _, decision in results if name in (place, "all")]
        failing = [decision for decision in decisions if decision.report.error]
        spoken = sum(bool(decision.comment) for decision in failing)
        kinds = Counter(kind_of(decision) for decision in decisions if decision.comment)
        print(
            f"{name}: {len(decisions)} issues; a comment on {spoken} of the {len(failing)} with an error"
            f" ({spoken / len(failing):.1%}); all comments: {dict(kinds.most_common())}"
        )


def print_comment(name: str, issue: Issue, decision: Triage) -> None:
    report = decision.report
    print(f"\n{'=' * 100}\n{name} {issue.number}: {report.title}")
    print(f"Error: {report.error.headline if report.error else None}")
    print("Environment:", ", ".join(f"{key} {fact.value}" for key, fact in report.environment.items()))
    print(f"Words: {' '.join(report.prose.split())[:PROSE_SHOWN]}\n\n{decision.comment}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--history", type=int, help="how many issues the repository knows")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--home", type=Path, help="keep the databases here, for the next run")
    options = parser.parse_args()
    chance = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        results = list(outcomes(options.data, options.home or Path(scratch), options.history, chance))
    comments = [outcome for outcome in results if outcome[2].comment]
    for outcome in chance.sample(comments, min(options.sample, len(comments))):
        print_comment(*outcome)
    print()
    print_shares(results)


if __name__ == "__main__":
    main()
