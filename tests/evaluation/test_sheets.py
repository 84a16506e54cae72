import re

from hypothesis import given
from hypothesis import strategies as st

from classifier.issue import Comment, Issue
from evaluation.sheets import MAX_LINE, MAX_LOG, MAX_SHEET, abridge, abridge_thread, pair_item, write_sheets


def spelt(number):
    return str(number).translate(str.maketrans("0123456789", "abcdefghij"))


def test_a_long_log_loses_its_middle_but_not_its_errors_nor_the_prose_around_it():
    log = [f"loading layer_{spelt(n)}.weight from the shard" for n in range(400)]
    log[200] = "OSError: the shard is cut short"
    before, after = "I have tried this on two machines. " * 200, "请问这个问题如何解决"
    text = abridge("\n".join([before, "```", *log, "```", after]), MAX_LOG)
    assert text.startswith(before.strip()) and text.endswith(f"{log[-1]}\n```\n{after}")
    assert re.search(r"lines of log cut, among them:\nOSError: the shard is cut short\n", text)
    assert len(text) < len(before) + MAX_LOG


def test_what_machines_list_is_dropped_but_for_the_frameworks_versions():
    packages = [f"lib{spelt(n)}==1.{n}" for n in range(20)]
    steps = [f"step={n} loss=0.{n}" for n in range(9)]
    body = "\n".join(["<!-- Fill this in -->", "Flags: fpu vme", *packages, "torch==2.1.0", *steps])
    assert abridge(body, MAX_LOG).split("\n") == [
        "torch==2.1.0",
        "[... other packages left out ...]",
        steps[0],
        "[... 7 such lines ...]",
        steps[-1],
    ]


def test_a_long_thread_shows_its_first_and_last_replies():
    replies = tuple(Comment(f"reply-{n}", "ann" if n == 9 else "bob") for n in range(10))
    text = abridge_thread(Issue("It fails", "", author="ann", comments=replies))
    assert re.findall(r"reply-(\d)", text) == list("012789")
    assert "[... 4 replies left out ...]" in text and text.endswith("[Reply by the reporter] reply-9")


def test_the_order_of_the_hits_does_not_show():
    hits, new = [Issue(f"Earlier {n}", number=n) for n in (3, 1, 4, 2)], Issue("New", number=9)
    item = pair_item("a/b", new, hits, asks_stance=False)
    assert item == pair_item("a/b", new, hits[::-1], asks_stance=False)
    assert sorted(re.findall("^ANSWER (.*)", item, re.M)) == [f"pair,a/b,9,{n},VERDICT" for n in (1, 2, 3, 4)]


def test_sheets_are_short_split_no_item_and_replace_the_earlier_ones(tmp_path):
    item = "word " * (MAX_SHEET // 12)
    sheets = [path.read_text() for path in write_sheets(tmp_path, "pairs", [item] * 5)]
    assert [sheet.count("word") / item.count("word") for sheet in sheets] == [2, 2, 1]
    assert max(len(line) for sheet in sheets for line in sheet.split("\n")) <= MAX_LINE
    assert write_sheets(tmp_path, "pairs", [item]) == list(tmp_path.iterdir())


@given(st.lists(st.sampled_from(["```", "\n", "a=1\n" * 300, "Error: x\n", "> "]) | st.text(), max_size=12))
def test_the_opening_sentence_survives_whatever_follows(parts):
    sentence = "The model is slow on my new machine."
    assert abridge(f"{sentence}\n{''.join(parts)}", 100).startswith(sentence)
