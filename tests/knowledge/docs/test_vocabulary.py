import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.docs.vocabulary import subjects, unnamed


@pytest.mark.parametrize(
    ("question", "heading", "lacking"),
    [
        ("How can I turn off the logs?", "Disabling logging", []),
        ("How do I change the host?", "Changing the port", ["host"]),
        ("内网怎么安装", "Offline installation", []),
    ],
)
def test_synonyms_name_one_subject(question, heading, lacking):
    assert [subject.written for subject in unnamed(subjects(question), heading)] == lacking


@given(st.text())
def test_a_text_names_its_own_subjects(text):
    assert unnamed(subjects(text), text) == []
