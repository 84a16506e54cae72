import pytest

from classifier.issue import Issue
from classifier.report import read_report
from knowledge.threads.resolution import own_fix

ERROR = "```\nImportError: libGL.so.1: cannot open shared object file\n```\n\n"


def fix_in(body, title="Import fails"):
    issue = Issue(title, ERROR + body)
    found = own_fix(issue, read_report(issue))
    return found and found.excerpt


@pytest.mark.parametrize(
    "body",
    [
        "Installing libgl1 fixed it, so I am leaving this here for the next person.",
        "The workaround is to run:\n\n```\napt install libgl1\n```",
        "### Solution\n\nInstall libgl1 first.",
        "安装 libgl1 之后就好了",
    ],
)
def test_the_reporters_own_fix_is_found(body):
    assert "libgl1" in fix_in(body)


def test_a_title_can_announce_it():
    assert "libgl1" in fix_in("安装 libgl1", title="解决：ImportError: libGL.so.1")
    assert fix_in("It fails.", title="Fix: ImportError on start") is None


@pytest.mark.parametrize(
    "body",
    [
        "Others say that installing libgl1 fixed it.",
        "I tried libgl1, which never fixed it.",
        "Has anyone solved this?",
        "### Workaround\n\n_No response_",
        "The CPU build works.",
        "Installing libgl1 fixed it. Then it came back and it still fails.",
        "如何解决？",
    ],
)
def test_talk_of_a_fix_is_none(body):
    assert fix_in(body) is None
