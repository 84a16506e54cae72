import pytest

from tests.knowledge.search.histories import comment, issue, ordinary
from tests.support.reports import SHARDS, traceback

OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB"
ASSERT = "RuntimeError: CUDA error: device-side assert triggered"


def test_an_empty_history_has_no_matches(stored):
    assert stored.search("Anything") == []


def test_other_words_for_one_wish_find_it(stored):
    stored.add(
        issue(1, "Please add a dark theme", "The white page hurts my eyes at night."), *ordinary(first=2)
    )
    assert stored.numbers("Night mode?", "Could the colours be black instead of bright?")[0] == 1


def test_chinese_is_found_by_its_words(stored):
    titles = ("如何微调语音合成模型", "安装时缺少依赖", "流式识别的延迟很高", "声纹模型可以商用吗")
    stored.add(*(issue(number, title) for number, title in enumerate(titles, 1)), *ordinary(first=5))
    best = stored.search("请问流式识别延迟太高怎么办")[0]
    assert (best.number, best.may_be_related) == (3, True)


def test_a_rare_name_deep_in_a_long_report_finds_it(stored):
    filler = " ".join(f"Step {word} went as planned." for word in range(60))
    stored.add(issue(1, "Odd results", f"{filler}\n```\nwidget.fuse_rotary_kv(x)\n```"), *ordinary(first=2))
    assert stored.numbers("Question about fuse_rotary_kv")[0] == 1


def test_an_error_pasted_in_a_comment_finds_its_thread(stored):
    stored.add(issue(1, "It does not work", "Help", comment(2, traceback(SHARDS))), *ordinary(first=2))
    assert 1 in stored.numbers("Resuming fails", traceback(SHARDS))[:3]


def test_only_earlier_issues_are_matched_and_scores_fall(stored):
    stored.add(*ordinary())
    matches = stored.search("The profiler should support plugins", number=20)
    scores = [match.score for match in matches]
    assert len(matches) == 10
    assert all(match.number < 20 for match in matches)
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1
    assert stored.search("The tokenizer is slow", number=1) == []


def test_what_was_said_after_a_report_was_opened_does_not_count(stored):
    stored.add(*ordinary())
    question = ("Resuming fails", traceback(SHARDS))
    before = stored.numbers(*question, number=50)
    late = comment(60, f"Same as #3\n{traceback(SHARDS)}")
    stored.add(issue(2, ordinary()[1].title, ordinary()[1].body, late))
    assert stored.numbers(*question, number=50) == before
    assert stored.numbers(*question, number=70) != before


def test_a_reference_in_the_report_is_no_hint(stored):
    stored.add(*ordinary())
    plain = stored.search("The exporter is slow", "As seen in  before")
    cited = stored.search("The exporter is slow", "As seen in #17 before")
    assert cited == plain


@pytest.mark.parametrize("others", [0, 3, 40])
def test_verdicts_do_not_depend_on_the_size_of_the_history(stored, others):
    stored.add(issue(1, "Resuming a run fails", traceback(SHARDS)), *ordinary(others, first=2))
    best = stored.search("Cannot resume my run", "It ends in\n" + traceback(SHARDS))[0]
    assert (best.number, best.same_failure, best.same_fingerprint) == (1, True, True)
    assert not any(match.may_be_related for match in stored.search("Which licence covers the logo?"))


@pytest.mark.parametrize("error", [OUT_OF_MEMORY, ASSERT])
@pytest.mark.parametrize("titled_by_error", [False, True])
def test_a_generic_error_is_not_by_itself_the_same_failure(stored, error, titled_by_error):
    def report(title, words, library):
        return error if titled_by_error else title, f"{words}\n{traceback(error, library)}"

    stored.add(issue(1, *report("Whisper stops", "I transcribe long podcasts.", "audio/encoder.py")))
    (match,) = stored.search(*report("LoRA tuning crashes", "I tune Llama on eight cards.", "peft/lora.py"))
    assert match.same_fingerprint
    assert not match.same_failure


def test_a_generic_error_in_the_same_circumstances_is_the_same_failure(stored):
    error = traceback(OUT_OF_MEMORY, "audio/encoder.py")
    stored.add(issue(1, "Whisper runs out of memory on long podcasts", error))
    assert stored.search("Out of memory when Whisper reads long podcasts", error)[0].same_failure


def test_the_same_specific_error_is_listed_among_closer_titles(stored):
    stored.add(issue(1, "Help", traceback(SHARDS)), *ordinary(first=2))
    assert 1 in stored.numbers("The profiler is slow on large inputs", traceback(SHARDS), limit=2)


@pytest.mark.parametrize(
    ("title", "body"),
    [("", ""), ("?", "🙂"), ("x" * 5000, "a." * 30_000), ("[" * 300, "[a](" * 15_000)],
    ids=["empty", "no words", "long", "brackets"],
)
def test_odd_reports_are_indexed_and_searched(stored, title, body):
    stored.add(issue(1, title, body), issue(2, title, body))
    matches = stored.search(title, body)
    assert sorted(match.number for match in matches) == [1, 2]
    assert all(0 <= match.score <= 1 for match in matches)


def test_reports_that_say_nothing_are_not_the_same_failure(stored):
    stored.add(issue(1, "[Bug]:"))
    assert not stored.search("[Bug]:")[0].same_failure
