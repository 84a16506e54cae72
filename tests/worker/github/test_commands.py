import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.knowledge.quoting.rendering import render
from worker.commands.labelling import pick_labels
from worker.github.commands import MAX_COMMANDS, Command, find_commands


@pytest.mark.parametrize(
    "comment",
    [
        "```\n/knownfix mute\n```",
        "~~~\n/knownfix mute",
        "Type this:\n\n    /knownfix mute",
        "> /knownfix mute",
        "> You wrote\n/knownfix mute",
        "`/knownfix mute`",
        "Try `this\n/knownfix mute\n` here",
        "Try ``````````this\n/knownfix mute\nand`````````` here",
        "Not \\` but `this\n/knownfix mute\n` here",
        "<!--\n\n/knownfix mute\n\n-->",
        "<blockquote>\n\n/knownfix mute\n\n</blockquote>",
        "You could say /knownfix mute",
        "/knownfixes mute",
    ],
)
def test_code_quotes_and_mentions_are_no_commands(comment):
    assert find_commands(comment) == []


def test_each_command_takes_its_line_and_the_text_below():
    comment = "Thanks.\r\n/KNOWNFIX Label  bug \r\n/knownfix answer Do this:\r\n```\r\npip install x\r\n```"
    assert find_commands(comment) == [
        Command("label", "bug", above="Thanks."),
        Command("answer", "Do this:", "```\npip install x\n```"),
    ]


PIECES = st.lists(
    st.sampled_from(["/knownfix mute", "```", "`", "> ", "    ", "<pre>", "<!--", "- ", "\n", "\r"])
    | st.text(max_size=3)
).map("".join)


@given(PIECES)
def test_no_comment_raises_and_a_quoted_one_gives_no_command(comment):
    assert len(find_commands(comment)) <= MAX_COMMANDS
    assert find_commands("\n".join(f"> {line}" for line in comment.splitlines())) == []


@given(st.lists(st.sampled_from(["a ", "`", "``", "\\", "\n"]), max_size=8).map("".join), st.data())
def test_no_command_is_taken_from_what_github_shows_as_code(text, data):
    cut = data.draw(st.integers(0, len(text)))
    comment = f"{text[:cut]}\n/knownfix mute\n{text[cut:]}"
    assert not find_commands(comment) or "/knownfix mute" in render(comment).live_text


@given(
    st.lists(st.sampled_from(["bug", "module: nn", "module: nn ops", "needs info"]), min_size=1, unique=True)
)
def test_any_list_of_labels_is_read_back(names):
    existing = ["bug", "module: nn", "module: nn ops", "needs info", "info"]
    for separator in (" ", ", "):
        assert pick_labels(separator.join(names).upper(), existing) == tuple(names)
