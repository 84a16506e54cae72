"""Labels applied to later issues, beside TF-IDF with logistic regression trained on the same earlier ones.

    python benchmarks/labels.py DATA_FOLDER [HISTORY ...] [--short]

Each history is cut at 60% and at 80% of its triaged issues. Both models learn from what came before the
cut, and label the next fifth without retraining. Workflow labels are left out.

With --short, knownfix alone learns from a few triaged issues at up to four places of each history, and
labels the next 100.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from classifier.issue import Issue
from classifier.issue_files import read_issues
from classifier.labels.model import Example
from classifier.labels.names import role_of
from classifier.report import read_report
from knowledge.history import Library
from knowledge.labels.training import example_of, train_labels
from knowledge.search.embedder import DEFAULT_EMBEDDER
from knowledge.search.indexing import index_pending, load_vectors
from knowledge.settings import LabelSettings
from knowledge.storage.database import open_database
from knowledge.storage.issues import save_issues
from knowledge.storage.repositories import ensure_by_name

HISTORIES = ("pytorch-titles", "vllm-full-bodies", "paddlespeech", "fastdeploy", "rocm")
MORE_HISTORIES = ("datasets", "paddle2onnx", "paddleclas", "llama-cpp")
SHORT_SIZES = (10, 30, 60, 150, 400)
CUTS = (0.6, 0.8)
SETTINGS = LabelSettings()


def stock(earlier: Sequence[Example], later: Sequence[Example]) -> list[list[str]]:
    """One regression per label, its threshold set for the same target on the newest fifth of `earlier`."""
    texts = [f"{example.issue.title}\n{example.issue.body}" for example in (*earlier, *later)]
    cut, end = len(earlier) * 8 // 10, len(earlier)
    features = (
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(texts[:cut]).transform(texts)
    )
    applied: list[list[str]] = [[] for _ in later]
    for label in {label for example in earlier for label in example.given if role_of(label) != "workflow"}:
        given = np.array([label in example.given for example in earlier])
        if not 3 <= given[:cut].sum() < cut:
            continue
        model = LogisticRegression(C=10, solver="liblinear").fit(features[:cut], given[:cut])
        held_out, scores = np.split(model.decision_function(features[cut:]), [end - cut])
        order = np.argsort(-held_out)
        right = np.cumsum(given[cut:][order])
        reached = (right / np.arange(1, len(order) + 1) >= SETTINGS.precision) & (right >= 3)
        for row in np.flatnonzero(scores >= held_out[order][reached].min(initial=np.inf)):
            applied[row].append(label)
    return applied


def judge(applied: Sequence[Sequence[str]], later: Sequence[Example], role: str) -> str:
    verdicts = [
        example.verdict(label)
        for labels, example in zip(applied, later, strict=True)
        for label in labels
        if role_of(label) == role
    ]
    right, wrong = verdicts.count(True), verdicts.count(False)
    given = sum(role_of(label) == role for example in later for label in example.given)
    precision = f"{right / (right + wrong):.2f}" if right + wrong else "   -"
    return f"{role}s {precision} / {right / max(1, given):.2f} of {given:4}"


class Bench:
    """One history's triaged issues, indexed once and stored without their labels."""

    def __init__(self, path: Path, home: str) -> None:
        issues = sorted(read_issues(str(path), as_history=True), key=lambda issue: issue.number or 0)
        self._labelled = {issue.number: issue for issue in issues}
        self.examples = [example for issue in issues if (example := example_of(issue, {})).triaged]
        self._engine = open_database(f"sqlite:///{home}/labels.db")
        with self._engine.begin() as connection:
            repository = ensure_by_name(connection, f"example/{path.name}")
        self._id, self._history = repository.id, Library(self._engine, DEFAULT_EMBEDDER).history(repository)
        self._store(self._opened(self.examples))
        index_pending(self._engine, self._id, self._history.embedder)
        with self._engine.connect() as connection:
            self._vectors = load_vectors(connection, self._id, self._history.embedder)

    def learn(self, earlier: Sequence[Example]) -> None:
        self._store([self._labelled[example.issue.number] for example in earlier])
        train_labels(self._engine, self._id, self._history.embedder)
        self._store(self._opened(earlier))

    def label(self, later: Sequence[Example]) -> list[tuple[str, ...]]:
        suggest = self._history.labeller.suggest
        return [
            suggest(i, read_report(i), self._vectors[i.number or 0], SETTINGS).labels
            for i in self._opened(later)
        ]

    def _opened(self, examples: Sequence[Example]) -> list[Issue]:
        return [replace(example.issue, labels=()) for example in examples]

    def _store(self, issues: list[Issue]) -> None:
        with self._engine.begin() as connection:
            save_issues(connection, self._id, issues)


def compare(name: str, bench: Bench) -> None:
    for share in CUTS:
        cut = int(len(bench.examples) * share)
        earlier, later = bench.examples[:cut], bench.examples[cut : cut + len(bench.examples) // 5]
        started = time.process_time()
        bench.learn(earlier)
        trained = time.process_time()
        theirs = stock(earlier, later)
        seconds = {"knownfix": trained - started, "stock": time.process_time() - trained}
        for model, applied in (("knownfix", bench.label(later)), ("stock", theirs)):
            scores = "  ".join(judge(applied, later, role) for role in ("area", "kind"))
            print(f"{name:24} {cut:5} {model:9} {scores}  trained in {seconds[model]:.1f} s", flush=True)


def try_short(name: str, bench: Bench) -> None:
    count = len(bench.examples)
    for size in (size for size in SHORT_SIZES if size + 30 <= count):
        for start in np.unique(np.linspace(0, max(0, count - size - 100), 4).astype(int) // 10 * 10):
            bench.learn(bench.examples[start : start + size])
            later = bench.examples[start + size : start + size + 100]
            applied = zip(bench.label(later), later, strict=True)
            verdicts = [example.verdict(label) for labels, example in applied for label in labels]
            right, wrong = verdicts.count(True), verdicts.count(False)
            print(f"{name:24} {size:5} from {start:5}  {right} of {right + wrong} right", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("histories", nargs="*")
    parser.add_argument("--short", action="store_true")
    arguments = parser.parse_args()
    measure, usual = (try_short, HISTORIES + MORE_HISTORIES) if arguments.short else (compare, HISTORIES)
    if not arguments.short:
        print("history, issues learned from, model, precision / recall of people's labels, CPU time")
    with tempfile.TemporaryDirectory() as folder:
        for history_name in arguments.histories or usual:
            measure(history_name, Bench(arguments.data / f"{history_name}.jsonl.gz", folder))
