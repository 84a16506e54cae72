import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.docs.sections import split_document
from knowledge.docs.vocabulary import subjects, unnamed

PORT, KEY = "How do I change the port?", "Can I set a key?"
FIRST, SECOND = "Start the server with another one.", "Yes, in the settings file."
FORMS = {
    "headings.md": f"## 1. {PORT}\n{FIRST}\n## Q2: {KEY}\n{SECOND}",
    "bold.md": f"**{PORT}**\n\n{FIRST}\n\n**Q: {KEY}**\n**A:** {SECOND}",
    "bold-items.md": f"- **{PORT}** {FIRST}\n- **{KEY}**\n  {SECOND}",
    "items.md": f"1. {PORT}\n\n   {FIRST}\n\n2. {KEY}\n   {SECOND}",
    "labels.md": f"Q: {PORT}\nA: {FIRST}\n**Q:** {KEY}\nA: {SECOND}",
    "folded.md": f"<details><summary><b>{PORT}</b></summary>{FIRST}</details>\n\n"
    f"<details>\n<summary>{KEY}</summary>\n\n{SECOND}\n\n</details>",
    "definitions.rst": f"{PORT}\n    {FIRST}\n\n* {KEY}\n\n  {SECOND}",
}


@pytest.mark.parametrize("name", FORMS)
def test_each_question_has_its_own_answer(name):
    sections = split_document(name, FORMS[name], "page")
    assert [(section.title, section.text) for section in sections] == [(PORT, FIRST), (KEY, SECOND)]


def test_no_break_spaces_read_as_spaces():
    page = FORMS["headings.md"]
    assert split_document("faq.md", page.replace(" ", "\xa0"), "page") == split_document(
        "faq.md", page, "page"
    )


def test_a_checklist_is_no_faq():
    page = "# Before you report\n\n- Did you upgrade?\n- Did you search?\n\nThen open an issue for us."
    assert [section.title for section in split_document("help.md", page, "page")] == ["Before you report"]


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
