import pytest

from classifier.failures.comparing import same_error, shared_error
from classifier.issue import Issue
from classifier.report import read_report

MISSING = "FileNotFoundError: [Errno 2] No such file or directory: '{}'"
STALE = "ValueError: the kernel cache was written by another release"


def report(text):
    return read_report(Issue("It fails", text))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (MISSING.format("/home/a/vocab.txt"), MISSING.format("C:\\b\\vocab.txt"), True),
        (MISSING.format("/home/a/vocab.txt"), MISSING.format("/home/a/speakers.txt"), False),
        (STALE, f"RuntimeError: start-up failed, {STALE.partition(': ')[2]}", True),
        (STALE, "ValueError: the vocabulary holds two unknown tokens", False),
    ],
)
def test_the_same_error_reads_alike_and_names_the_same_things(one, other, expected):
    one, other = report(one).error, report(other).error
    assert same_error(one, other) == same_error(other, one) == expected


def test_a_retold_error_is_the_reporters_wording_without_frames():
    pasted = report(f'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\n{STALE}')
    retold, original = shared_error(
        report("It claims the kernel cache was written by another release."), pasted
    )
    assert original is pasted.error and original.frames
    assert not retold.frames and retold.message.startswith("the kernel cache")
    assert shared_error(report("It says something about a cache."), pasted) is None


def test_a_retold_error_is_cut_like_any_message():
    retold, _ = shared_error(report(f"It says {STALE.partition(': ')[2]} {'a' * 60000}"), report(STALE))
    assert len(retold.message) < 300
