"""A whole fit, with the real model, gives what is committed."""

import json

import pytest

from evaluation import fit
from knowledge.docs import matching


def test_the_committed_docs_weights_are_what_the_fit_writes(tmp_path):
    fit.fit([fit.Model.DOCS], into=tmp_path)
    # Processors with and without bfloat16 give slightly different vectors.
    assert json.loads((tmp_path / "docs.json").read_text()) == pytest.approx(matching.weights(), abs=0.3)
