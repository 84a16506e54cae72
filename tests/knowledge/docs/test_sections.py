import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.docs.sections import PASSAGE_CHARACTERS, is_document, split_document
from tests.knowledge.quoting.rendering import render

URL = "https://github.com/example/project/blob/HEAD/page"
WORDS = "Enough words to be worth a quotation."


def split(text, suffix="md"):
    return split_document(f"docs/page.{suffix}", text, URL)


def outline(text, suffix="md"):
    return [(s.trail, s.title, s.url.removeprefix(URL)) for s in split(text, suffix)]


@pytest.mark.parametrize("path", ["README.md", "README_cn.md", "docs/a/b.rst", "tools/FAQ.md", "doc/x.mdx"])
def test_documentation(path):
    assert is_document(path)


@pytest.mark.parametrize(
    "path",
    [
        "CHANGELOG.md",
        "docs/conf.py",
        "third_party/x/docs/a.md",
        ".github/bug.md",
        "src/notes.md",
        "LICENSE.md",
    ],
)
def test_not_documentation(path):
    assert not is_document(path)


def test_sections_have_githubs_anchors_and_know_the_headings_above_them():
    titles = ["# Guide", "## Use `fp16` (GPU)?", "### Notes", "## 安装", "### Notes"]
    assert outline("".join(f"{title}\n{WORDS}\n" for title in titles)) == [
        ("", "Guide", "#guide"),
        ("Guide", "Use fp16 (GPU)?", "#use-fp16-gpu"),
        ("Guide > Use fp16 (GPU)?", "Notes", "#notes"),
        ("Guide", "安装", "#安装"),
        ("Guide > 安装", "Notes", "#notes-1"),
    ]


def test_a_comment_in_code_is_no_heading():
    assert outline(f"# Install\n{WORDS}\n```sh\n# build it\nmake\n```") == [("", "Install", "#install")]


def test_an_faqs_questions_are_sections_without_being_headings():
    text = f"# FAQ\n\n**Q: Can I run it offline?**\n{WORDS}\n\n- Does it need a GPU?\n\n{WORDS}"
    assert outline(text) == [("FAQ", "Can I run it offline?", "#faq"), ("FAQ", "Does it need a GPU?", "#faq")]


def test_badges_contents_and_front_matter_are_no_passages():
    text = "---\ntitle: A title for the whole site\n---\n# Home\n[![b](a.svg)](b)\n\n- [Install](#install)"
    assert split(text) == []


def test_sphinx_markup_in_markdown_goes():
    text = f"(label)=\n# Page\n\n:::{{note}}\n{WORDS} See {{class}}`LLM`.\n:::\n\n```{{toctree}}\nother\n```"
    assert [section.text for section in split(text)] == [f"{WORDS} See `LLM`."]


def test_restructured_text_becomes_markdown():
    text = (
        "=====\nGuide\n=====\n\n.. _label:\n\nInstall\n-------\n\n"
        "Use ``pip``, see `the site <https://pytorch.org>`_ and :ref:`tips <x>`::\n\n    pip install a\n\n"
        ".. code-block:: python\n   :linenos:\n\n   if a:\n       b()\n\n"
        ".. note:: Restart afterwards.\n\n.. image:: a.png\n   :alt: hidden\n"
    )
    (section,) = split(text, "rst")
    assert (section.trail, section.title) == ("Guide", "Install")
    assert section.text == (
        "Use `pip`, see [the site](https://pytorch.org) and tips:\n\n```\npip install a\n```\n\n"
        "```python\nif a:\n    b()\n```\n\nRestart afterwards."
    )


sentence = st.lists(st.sampled_from(["tensor", "device", "kernel", "memory"]), min_size=5, max_size=60).map(
    " ".join
)
program = st.lists(
    st.sampled_from(["# note", "x = 1", "=====", ".. a:: b", "Why is it slow here?"]), min_size=1
)
pages = st.lists(
    st.tuples(st.integers(1, 3), st.lists(sentence, min_size=1, max_size=5), program), max_size=6
)


def as_markdown(page):
    return "\n\n".join(
        "\n\n".join([f"{'#' * level} Part {n}", *prose, "\n".join(["```", *code, "```"])])
        for n, (level, prose, code) in enumerate(page)
    )


def as_rst(page):
    return "\n\n".join(
        "\n\n".join([f"Part {n}\n{'=-~'[level - 1] * 8}", *prose, "\n   ".join([".. code::\n", *code])])
        for n, (level, prose, code) in enumerate(page)
    )


@given(pages, st.sampled_from([("md", as_markdown), ("rst", as_rst)]))
def test_every_paragraph_and_program_lands_whole_under_its_heading(page, form):
    suffix, write = form
    sections = split(write(page), suffix)
    for n, (_, prose, code) in enumerate(page):
        own = [section for section in sections if section.url == f"{URL}#part-{n}"]
        text = "\n\n".join(section.text for section in own)
        assert text.startswith("\n\n".join(prose))
        assert render(text).blocks == ["\n".join(code) + "\n"]
        assert all(len(section.text.partition("```")[0]) <= PASSAGE_CHARACTERS + 4 for section in own)


@given(pages, st.sampled_from([("md", as_markdown), ("rst", as_rst)]))
def test_a_file_saved_on_windows_reads_the_same(page, form):
    suffix, write = form
    assert split("\ufeff" + write(page).replace("\n", "\r\n"), suffix) == split(write(page), suffix)


PIECES = [
    "# ",
    "\n",
    "\n\n",
    "   ",
    "```",
    "{note}",
    "{code}",
    ".. ",
    "note::",
    "::",
    "===",
    "`",
    "Q: ",
    "> ",
    WORDS,
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join), st.sampled_from(["md", "rst"]))
def test_any_text_gives_passages_that_can_be_stored_and_linked(text, suffix):
    for section in split(text, suffix):
        assert section.text.strip()
        assert "\0" not in section.text + section.title
        assert re.fullmatch(r"(#[\w-]+)?", section.url.removeprefix(URL))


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
