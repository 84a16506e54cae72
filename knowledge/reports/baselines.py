"""How other bots search: BM25, or one vector, on the raw title and body."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer

from classifier.issue import Issue
from classifier.text.words import HAN, han_pairs
from knowledge import Progress
from knowledge.search.embedder import Embedder

RAW_TOKENS = 256
RESULTS = 10
MAX_CHARACTERS = 20_000
CHARACTERS_PER_TOKEN = 8  # at most, near enough; it spares tokenizing what is cut off anyway
TEXTS_AT_ONCE = 512
K1, B = 1.5, 0.75

_REFERENCE = re.compile(r"https?://[\w.:-]+/[\w.-]+/[\w.-]+/(?:issues|pulls?)/\d+\S*|#\d+\b")
# Not the shared tokenizer: a baseline must not gain from ours.
_WORD = re.compile(rf"[^\W{HAN}]+")

# A query's position among the issues, to the positions of the best earlier ones.
Rankings = dict[int, list[int]]


def without_references(issue: Issue) -> Issue:
    """The issue without `#123` and addresses of issues, which would hand a search its answer."""
    return replace(issue, title=_REFERENCE.sub(" ", issue.title), body=_REFERENCE.sub(" ", issue.body))


def rank_by_bm25(issues: Sequence[Issue], queries: Mapping[int, Issue]) -> Rankings:
    """Each query sees the word counts of the issues before it, and of no others."""
    counter = CountVectorizer(analyzer=_words, dtype=np.float32)
    counts = counter.fit_transform(map(_text, [*issues[: max(queries)], *queries.values()]))
    lengths, by_word = np.asarray(counts.sum(axis=1)).ravel(), counts.tocsc()
    rankings = {}
    for row, position in enumerate(queries, max(queries)):
        found = by_word[:, counts[row].indices][:position].tocoo()
        holders = np.bincount(found.col)[found.col]
        rarity = np.log1p((position - holders + 0.5) / (holders + 0.5))
        damping = K1 * (1 - B + B * lengths[found.row] / max(1, lengths[:position].mean()))
        scores = np.bincount(found.row, rarity * found.data * (K1 + 1) / (found.data + damping), position)
        rankings[position] = [best for best in _best(scores) if scores[best] > 0]
    return rankings


def rank_by_raw_vectors(
    issues: Sequence[Issue], queries: Mapping[int, Issue], model: str, progress: Progress
) -> Rankings:
    embedder = Embedder(model, max_tokens=RAW_TOKENS)
    texts = [
        _text(issue)[: RAW_TOKENS * CHARACTERS_PER_TOKEN]
        for issue in (*issues[: max(queries)], *queries.values())
    ]
    batches = []
    for start in range(0, len(texts), TEXTS_AT_ONCE):
        batches.append(embedder.embed(texts[start : start + TEXTS_AT_ONCE]))
        progress("Embedding for the baseline", min(start + TEXTS_AT_ONCE, len(texts)), len(texts))
    vectors = np.concatenate(batches)
    return {
        position: _best(vectors[:position] @ vectors[row])
        for row, position in enumerate(queries, max(queries))
    }


def _text(issue: Issue) -> str:
    return f"{issue.title}\n{issue.body}"[:MAX_CHARACTERS]


def _words(text: str) -> list[str]:
    """Never none: scikit-learn refuses a history without any word."""
    return _WORD.findall(text.lower()) + han_pairs(text) or [""]


def _best(scores: NDArray[np.floating | np.integer]) -> list[int]:
    best: list[int] = np.argsort(-scores, kind="stable")[:RESULTS].tolist()
    return best
