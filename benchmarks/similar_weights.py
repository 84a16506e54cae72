"""Rebuilds the shipped ranker, knowledge/search/ranker.npz. Run it after any change to the features.

    python -m benchmarks.similar_weights DATA_FOLDER [--cache FOLDER]

It learns from the links in five public histories, each cut off before the issues that recall is measured on.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks.similar_data import REPOSITORIES, before_scoring, index
from knowledge.search.embedder import DEFAULT_EMBEDDER, load_embedder
from knowledge.search.index import linked_examples
from knowledge.search.ranker import SHIPPED, Example, Ranker

NETWORKS = 6
UNITS = 16
PULL = 45
STEPS = 60


def gather(data: Path, cache: Path) -> Iterator[Example]:
    embedder = load_embedder(DEFAULT_EMBEDDER)
    for name in REPOSITORIES:
        past = index(cache / f"{name}-past.db", name, before_scoring(data, name), embedder)
        links = past.corpus.links()
        with past.engine.connect() as connection:
            examples = list(linked_examples(connection, past.repository_id, embedder, past.corpus, links))
        print(f"{name}: {len(links)} linked issues, {len(examples)} examples")
        yield from examples


def fit_networks(examples: Sequence[Example]) -> Ranker:
    """Small networks from different starts; their mean is one wide network."""
    features = np.concatenate([example.features for example in examples])
    inputs = features.shape[1] + 1
    zeros = (np.zeros(shape, np.float32) for shape in (inputs, (inputs, UNITS), UNITS))
    blank = Ranker(features.mean(axis=0), features.std(axis=0) + 0.05, *zeros)
    networks = []
    for seed in range(NETWORKS):
        random = np.random.default_rng(seed)
        start = replace(
            blank, hidden=random.normal(0, 0.1, (inputs, UNITS)), output=random.normal(0, 0.3, UNITS)
        )
        networks.append(start.fit(examples, anchor=blank, pull=PULL, steps=STEPS))
    shrink = np.float32(NETWORKS**-0.5)
    return replace(
        blank,
        direct=np.mean([network.direct for network in networks], axis=0),
        hidden=np.hstack([network.hidden for network in networks]) * shrink,
        output=np.hstack([network.output for network in networks]) * shrink,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the indexed histories for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        examples = list(gather(arguments.data, arguments.cache or Path(scratch)))
    np.savez(SHIPPED, allow_pickle=False, **asdict(fit_networks(examples)))


if __name__ == "__main__":
    main()
