import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.issue import Issue
from classifier.labels.model import named_in, style_of, style_priors
from classifier.labels.terms import FIELD_SHIFT, Vocabulary, terms_of
from classifier.report import read_report


def test_a_title_may_name_a_label():
    labels = ["module: mps", "module: cuda graphs", "module: optimizer", "module: cuda", "🐛"]
    assert named_in("[MPS] Optimizers break CUDAGraph", labels[:3]) == [True, True, True]
    assert named_in("cuda_graph is slow", labels) == [False, True, False, True, False]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Regression: the loader crashes", "type: bug"),
        ("It would be nice to add streaming", "enhancement"),
        ("How do I resume my training?", "question"),
    ],
)
def test_wording_leans_to_a_kind_before_any_history(title, kind):
    labels = ["module: cuda", "type: bug", "enhancement", "question"]
    issue = Issue(title, "")
    style = style_of(issue, read_report(issue))
    leaning = style @ style_priors(labels, len(style))
    assert labels[leaning.argmax()] == kind
    assert leaning[0] == 0


def test_the_opening_is_what_a_reader_sees_first():
    def opening(body):
        terms = terms_of(Issue("", body))
        return terms[terms >> FIELD_SHIFT == 3].tolist()

    hidden = f"<!-- {'Read the guide first. ' * 20}-->\n<details>\n\n### Issue type\n\n<b>Support</b>"
    assert opening(hidden) == opening("Issue type: Support") != opening("Issue type: Bug")


@given(st.text(), st.text())
def test_any_text_gives_finite_features(title, body):
    issue = Issue(title, body)
    terms = terms_of(issue)
    columns, values = Vocabulary.of([terms, terms]).weigh(terms)
    assert len(columns) == len(terms)
    assert np.isfinite([*values, *style_of(issue, read_report(issue))]).all()
