import re

from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.quoting import blockquote, code, fenced, link, plain, quote
from tests.knowledge.quoting.rendering import assert_inert, render
from worker.github.commands import find_commands

HOME = "https://github.com/example/project"
KNOWN_HOSTS = ("github.com", "redirect.github.com", "pytorch.org")
PIECES = [
    *("@", "octocat", "@octocat", "@org/team", "&#64;", "&commat;", "a@b.example", "mailto:", "xmpp:"),
    *("#", "12", "#12", "GH-12", "other/repo#3", "fixes ", "Closes ", "0123abcd", "&num;"),
    *(f"{HOME}/issues/4", f"{HOME}/blob/main/a.md", "https://pytorch.org/docs", "https://pytorch.org"),
    *(
        "https://unknown.example/a.zip",
        "www.unknown.example",
        ".unknown.example",
        "ftp://",
        "://",
        "www",
        ".",
    ),
    *(
        "javascript:x",
        "[",
        "]",
        "(",
        ")",
        "](",
        "![",
        "!",
        "[a]: ",
        "[a]",
        "[^1]",
        "[^1]: ",
        "[ ] ",
        "[!NOTE]",
    ),
    *("<", ">", "<img src=x>", "<b>", "</b>", "<details>", "<pre>", "</pre>", "<script>", "&lt;", "&"),
    *("<!--", "-->", "<!-- knownfix:answer -->", "/knownfix", " wrong", "/close", "/"),
    *("`", "``", "```", "~~~", "~", "\\", "*", "**", "_", "__", "$", "|", "|-|", "---", "===", ":", "+"),
    *(
        "\n",
        "\n",
        "\n\n",
        "\r",
        " ",
        " ",
        "    ",
        "\t",
        "> ",
        "- ",
        "1. ",
        "# ",
        "\u200b",
        "\u202e",
        "\u2028",
        "中",
    ),
]
hostile = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=24).map("".join)
code_lines = st.lists(
    st.text("ab @#1`~<>&*_[]()\\|$=-", min_size=1).filter(str.strip), min_size=1, max_size=5
)
many = settings(max_examples=400)


def assert_gives_no_order(markdown):
    assert not find_commands(markdown)
    assert not re.search(r"^/[\w-]+(\s|$)", markdown, re.MULTILINE)
    assert not re.search(r"<!--\s*knownfix", markdown, re.IGNORECASE)


@many
@given(hostile)
def test_a_quoted_comment_acts_on_nothing(text):
    quoted = quote(text, HOME)
    for markdown in (quoted, blockquote(quoted)):
        assert_inert(markdown, KNOWN_HOSTS)
        assert_gives_no_order(markdown)


@many
@given(hostile)
def test_a_quotation_cannot_swallow_what_follows_it(text):
    for markdown in (quote(text, HOME), blockquote(quote(text, HOME)), fenced(text), plain(text), code(text)):
        assert render(f"{markdown}\n\nThe end.").live_text.endswith("The end.\n")


@many
@given(hostile)
def test_lines_and_code_act_on_nothing(text):
    for markdown in (plain(text), f"- {plain(text)}", code(text), fenced(text, text)):
        assert_inert(markdown)
        assert_gives_no_order(markdown)


@many
@given(hostile)
def test_a_links_text_cannot_change_where_it_leads(text):
    rendered = assert_inert(link(text, f"{HOME}/issues/7"), KNOWN_HOSTS)
    assert rendered.links == ["https://redirect.github.com/example/project/issues/7"]


@many
@given(hostile)
def test_a_cell_stays_one_cell(text):
    for cell in (plain(text), code(text, in_table=True)):
        table = f"| A | B |\n|---|---|\n| {cell} | last |"
        rendered = assert_inert(table, tags=("table", "thead", "tbody", "tr", "th", "td"))
        assert rendered.live_text.split()[-1] == "last"


@given(st.text("abc XYZ @#12`~<>&*_[]()\\|$=-+!.:/中"))
def test_a_line_reads_as_it_was_written(text):
    assert "".join(render(plain(text)).text.split()) == "".join(text.split())


@given(code_lines, st.sampled_from(["{}", "Run this:\n\n{}\n\nThen restart."]))
def test_code_is_intact(lines, frame):
    source = "\n".join(lines)
    fence = "`" * (len(source) + 3)
    quoted = quote(frame.format(f"{fence}sh\n{source}\n{fence}"), HOME)
    assert render(blockquote(quoted)).blocks == [source + "\n"]
