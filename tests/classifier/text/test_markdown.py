import html
import re

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.text.markdown import (
    FENCE_LINE,
    Fences,
    all_code,
    blocks,
    fenced_code,
    fenced_lines,
    heading,
    inline_code,
    pasted_code,
    replace_code,
    without_comments,
    without_quotes,
)

LINES = [
    "```",
    "````",
    "~~~",
    "~~~~",
    "```python",
    "~~~ sh",
    "```  ",
    "``` a ` b",
    "a ```",
    "``",
    "a",
    "b c",
    "",
]
DOCUMENTS = st.lists(st.sampled_from(LINES), max_size=14).map("\n".join)
PARAGRAPHS = st.lists(st.sampled_from(["`", "``", "\\", "a", "b ", "\nc"]), max_size=14).map("".join)
PIECES = ["`", "```", "~~~", "python", "\n", "\n\n", "\\", " ", "    ", "> ", "- ", "a", "<!--", "-->"]
ANYTHING = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def on_github(pattern, markdown):
    page = cmarkgfm.github_flavored_markdown_to_html(markdown)
    return [html.unescape(found).split() for found in re.findall(pattern, page, re.DOTALL)]


@given(DOCUMENTS)
def test_fenced_code_is_what_github_shows_as_a_block(text):
    assert [code.text.split() for code in fenced_code(text)] == on_github(
        "<pre[^>]*><code>(.*?)</code>", text
    )


@given(PARAGRAPHS)
def test_inline_code_is_what_github_shows_as_a_span(text):
    spans = [code.text.split() for code in inline_code(f"x {text}")]
    assert spans == on_github("<code>(.*?)</code>", f"x {text}")


@pytest.mark.parametrize("find", [fenced_code, pasted_code, inline_code, all_code])
@given(ANYTHING)
def test_code_is_found_in_order_and_where_it_stands(find, text):
    found = list(find(text))
    edges = [edge for code in found for edge in (code.start, code.end)]
    assert edges == sorted(edges)
    assert all(code.text in text[code.start : code.end] for code in found)
    assert replace_code(text, found, lambda code: text[code.start : code.end]) == text


@given(ANYTHING)
def test_blocks_lose_nothing_but_blank_lines(text):
    assert "\n".join(block for _, block in blocks(text)).split() == text.split()


@given(st.lists(st.sampled_from(["a", "b c", "    ~~~~^^", ""]), max_size=5).map("\n".join))
def test_both_readings_agree_on_a_well_made_fence(code):
    text = f"Before\n```python\n{code}\n```\nAfter"
    (shown,), (meant,) = fenced_code(text), pasted_code(text)
    assert (meant.start, meant.end, meant.text) == (shown.start, shown.end, f"{shown.text}\n")


def test_a_paste_may_be_fenced_within_a_line_or_left_open():
    text = "I ran ```x = 1``` and got ```\nboom\n```python\ny = 2"
    assert [code.text for code in pasted_code(text)] == ["x = 1", "boom\n", "y = 2"]
    openings = [Fences(text).opening(text.index(word)) for word in ("ran", "x =", "and", "boom")]
    assert openings == [None, 6, None, 26]


def test_a_fence_may_stand_in_a_list_and_an_indented_mark_does_not_close_one():
    assert [code.text for code in fenced_code("1. ```sh\n   a\n   ```\nb")] == ["   a"]
    assert [code.text for code in fenced_code("```\n    ```\n```")] == ["    ```"]


def test_a_reply_under_a_quotation_is_its_own_block_and_a_prompt_is_no_quotation():
    text = "> It fails\nSet it:\n```\n> a\n\nb\n```\n\n>>> import a"
    assert list(blocks(text)) == [
        ("quote", "> It fails"),
        ("words", "Set it:"),
        ("code", "```\n> a\n\nb\n```"),
        ("words", ">>> import a"),
    ]
    assert without_quotes("> a\n>>> b\n >> c\nd") == "\n>>> b\n\nd"


def test_fenced_lines_are_counted_with_their_marks():
    assert fenced_lines("a\n```\nb\n```\nc\n~~~\nd") == {1, 2, 3, 5, 6}


def test_a_fence_in_a_pasted_docstring_leaves_the_rest_of_the_paste_inside():
    text = "```\ndef f():\n    ```python\n    f()\n    ```\n    return 1\n```\nWhy?"
    assert Fences(text).opening(text.index("return")) is not None
    assert Fences(text).opening(text.index("Why")) is None


def test_headings_comments_and_fence_lines():
    lines = ["### Steps", " **Logs**: ", "# a comment", "**not** a heading"]
    assert [heading(line) for line in lines] == ["Steps", "Logs", None, None]
    assert without_comments("a<!-- b\nc -->d<!-- e") == "ad"
    assert FENCE_LINE.findall("```c++\n``` a b\n ~~~\na```") == ["```c++", " ~~~"]
