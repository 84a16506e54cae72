"""Public histories, imported and indexed for the scripts that fit and measure the search."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Engine

from classifier.issue import Issue
from classifier.issue_files import read_issues
from knowledge.search.corpus import Corpus
from knowledge.search.embedder import Embedder
from knowledge.search.indexing import index_pending, load_corpus, made_with
from knowledge.storage.database import open_database
from knowledge.storage.issues import save_issues
from knowledge.storage.repositories import ensure_by_name

REPOSITORIES = {
    "rocm": "ROCm/ROCm",
    "vllm": "vllm-project/vllm",
    "tensorflow": "tensorflow/tensorflow",
    "paddlespeech": "PaddlePaddle/PaddleSpeech",
    "fastdeploy": "PaddlePaddle/FastDeploy",
}
SCORED_SHARE = 0.35  # recall is measured on the newest links of a history


@dataclass(frozen=True, slots=True)
class Indexed:
    engine: Engine
    repository_id: int
    corpus: Corpus


def read_history(data: Path, name: str) -> list[Issue]:
    return read_issues(str(data / f"{name}.jsonl.gz"), as_history=True)


def before_scoring(data: Path, name: str) -> list[Issue]:
    """A history as it stood before the first issue that recall is measured on."""
    issues, links = read_history(data, name), data / f"{name}.links.jsonl"
    if not links.exists():
        return issues
    numbers = [json.loads(line)["number"] for line in links.read_text().splitlines()]
    first = numbers[round(len(numbers) * (1 - SCORED_SHARE))]
    moment = next(issue.created_at for issue in issues if issue.number == first)
    return [
        replace(issue, comments=tuple(c for c in issue.comments if c.created_at < moment))
        for issue in issues
        if issue.number < first
    ]


def index(database: Path, name: str, issues: Sequence[Issue], embedder: Embedder) -> Indexed:
    """A database that already holds the issues is not indexed again."""
    engine = open_database(f"sqlite:///{database}")
    with engine.begin() as connection:
        repository_id = ensure_by_name(connection, REPOSITORIES[name]).id
        save_issues(connection, repository_id, issues)
    index_pending(engine, repository_id, embedder)
    with engine.connect() as connection:
        corpus = load_corpus(connection, repository_id, made_with(embedder))
    assert corpus
    return Indexed(engine, repository_id, corpus)
