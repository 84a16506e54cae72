"""Loading the files that `make fit` writes. Each names its features, which must be those of the code."""

import json
from collections.abc import Sequence
from pathlib import Path


class StaleFitError(RuntimeError):
    """A fitted file was made for other features than the code has."""


def load_weights(file: Path, features: Sequence[str]) -> dict[str, float]:
    """A linear model's weights, by feature."""
    weights: dict[str, float] = json.loads(file.read_text(encoding="utf-8"))
    check_features(file, sorted(weights), sorted(features))
    return weights


def check_features(file: Path, stored: Sequence[str], features: Sequence[str]) -> None:
    if list(stored) != list(features):
        differing = ", ".join(sorted({*stored} ^ {*features})) or "their order"
        raise StaleFitError(f"{file} was fitted to other features ({differing}); run `make fit`")
