"""Fits the weights in knowledge/search/calibration.py, and measures its verdicts on histories of each size.

    python -m benchmarks.similar_calibration DATA_FOLDER [--cache FOLDER]

similar_pairs.csv holds issues paired with one of their three nearest earlier ones. The pairs are
model-labelled from title, error and opening words. Each is judged inside its whole history and inside
small random parts of it, with weights fitted on the other repositories' pairs.
"""

import argparse
import csv
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.similar_data import index, read_history
from classifier.failures.fingerprint import is_symptom
from classifier.report import read_report
from knowledge.search.calibration import RELATED, SAME, Evidence, gather_evidence, share_more_than_the_error
from knowledge.search.candidates import view_of
from knowledge.search.corpus import Corpus, Segment
from knowledge.search.documents import stored_document
from knowledge.search.embedder import DEFAULT_EMBEDDER, load_embedder
from knowledge.search.entries import iter_stored
from knowledge.search.indexing import made_with
from knowledge.search.weighting import Weighting

VERDICTS = ("different", "related", "same")
SIZES = ("5", "80", "all")


def observe(data: Path, cache: Path) -> Iterator[tuple[str, str, int, Evidence, bool]]:
    embedder, chance = load_embedder(DEFAULT_EMBEDDER), random.Random(0)
    pairs = list(csv.DictReader(Path(__file__).with_name("similar_pairs.csv").read_text().splitlines()))
    for name in dict.fromkeys(pair["history"] for pair in pairs):
        issues = {issue.number: issue for issue in read_history(data, name)}
        whole = index(cache / f"{name}.db", name, list(issues.values()), embedder)
        with whole.engine.connect() as connection:
            entries = iter_stored(connection, whole.repository_id, made_with(embedder))
            documents = {entry.number: stored_document(entry) for entry in entries}
        for pair in (pair for pair in pairs if pair["history"] == name):
            report, earlier = documents[int(pair["number"])], documents[int(pair["earlier"])]
            error = read_report(issues[report.number]).error
            for size in SIZES:
                corpus = whole.corpus
                if size != "all":
                    few = [*chance.sample(list(documents.values()), int(size) - 1), earlier]
                    corpus = Corpus(weighting := Weighting(few), [Segment(few, weighting)])
                row = np.flatnonzero(corpus.numbers == earlier.number)[-1]
                view, symptom = view_of(corpus, report, None), bool(error and is_symptom(error))
                evidence = gather_evidence(view, row, earlier, embedder, is_symptom=symptom)
                may_be_same = not symptom or share_more_than_the_error(view, earlier)
                yield name, size, VERDICTS.index(pair["verdict"]), evidence, may_be_same


def fit(evidence: np.ndarray, verdicts: np.ndarray) -> tuple[np.ndarray, float, float]:
    """An ordinal model as one logistic regression: each pair stands once for each of the two steps."""
    rows = np.vstack([np.c_[evidence, np.full(len(evidence), 10 * step)] for step in (0, 1)])
    model = LogisticRegression(C=1, max_iter=1000).fit(rows, np.r_[verdicts >= 1, verdicts >= 2])
    *weights, step = model.coef_[0]
    return np.array(weights), -model.intercept_[0], -model.intercept_[0] - 10 * step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the indexed histories for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        observed = observe(arguments.data, arguments.cache or Path(scratch))
        names, sizes, verdicts, evidence, may_be_same = map(np.array, zip(*observed, strict=True))
    chances = np.empty((len(names), 2))
    for name in set(names):
        weights, *starts = fit(evidence[names != name], verdicts[names != name])
        chances[names == name] = 1 / (1 + np.exp(starts - (evidence[names == name] @ weights)[:, None]))
    print("issues  verdict          said  same  related  different")
    for size in SIZES:
        related, same = chances[:, 0] >= RELATED, (chances[:, 1] >= SAME) & may_be_same
        for verdict, said in (
            ("same failure", same),
            ("may be related", related & ~same),
            ("neither", ~related),
        ):
            counts = np.bincount(verdicts[said & (sizes == size)], minlength=3)
            print(f"{size:>6}  {verdict:15} {counts.sum():5} {counts[2]:5} {counts[1]:8} {counts[0]:10}")
    weights, related_from, same_from = fit(evidence, verdicts)
    print(f"WEIGHTS = {Evidence(*weights.round(2).tolist())}")
    print(f"RELATED_FROM, SAME_FROM = {related_from:.2f}, {same_from:.2f}")


if __name__ == "__main__":
    main()
