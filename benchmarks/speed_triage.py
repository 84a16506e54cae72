"""One worker's warm triage and memory on the history in KNOWNFIX_HOME. `speed` runs it in a new process."""

import json
import resource
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from classifier.issue import Issue
from knowledge.search.entries import indexed_numbers
from knowledge.search.indexing import made_with
from knowledge.storage.issues import load_issues
from knowledge.storage.repositories import find_by_name
from knowledge.triage import triage
from worker.context import Context

REPOSITORY = "tensorflow/tensorflow"
WARM_UP, QUERIES = 20, 100


@cache
def stock_model() -> Any:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    model.encode(["warm up"])
    return model


def stock_text(issue: Issue) -> str:
    return f"{issue.title}\n{issue.body}"


def seconds(work: Callable[[Issue], object], issue: Issue) -> float:
    start = time.perf_counter()
    work(issue)
    return time.perf_counter() - start


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    context = Context()
    with context.engine.connect() as connection:
        repository = find_by_name(connection, REPOSITORY)
        numbers = indexed_numbers(connection, repository.id, made_with(context.embedder))
        issues = list(load_issues(connection, repository.id, numbers[-WARM_UP - QUERIES :]).values())
    ours = partial(triage, history=context.library.history(repository))
    warm_up = [seconds(ours, issue) for issue in issues[:WARM_UP]]
    memory = peak_memory()

    model = stock_model()
    # An exact search takes as long whatever the vectors hold.
    vectors = np.random.default_rng(0).standard_normal((len(numbers), 384), np.float32)

    def stock(issue: Issue) -> object:
        return np.argpartition(vectors @ model.encode(stock_text(issue)), -10)

    # In turns, so that whatever else the machine does slows both alike.
    times = np.median([(seconds(ours, issue), seconds(stock, issue)) for issue in issues[WARM_UP:]], axis=0)
    print(json.dumps({"triage": times[0], "baseline": times[1], "first": warm_up[0], "memory": memory}))


if __name__ == "__main__":
    main()
