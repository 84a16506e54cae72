import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.failures.text import squeezed
from tests.classifier.failures.reading import class_name, traceback
from tests.classifier.failures.test_fingerprint import FRAGMENTS
from tests.classifier.reading import CASES, HERE, read

REPORTS = [report.split("\n", 1) for report in (HERE / "reports.txt").read_text("utf-8").split("\n@@ ")[1:]]
STATEMENTS = [line.rsplit(" => ", 1) for line in (HERE / "statements.txt").read_text("utf-8").splitlines()]


def assert_facts(report, facts):
    for key, wanted in facts.items():
        found = report.fact(key)
        if wanted == "-":
            assert found is None, key
        elif key in ("os", "gpu"):
            assert squeezed(wanted) in squeezed(found or ""), key
        else:
            assert re.match(rf"{re.escape(wanted)}(?!\d)", found or ""), (key, found)


def listed(facts):
    return dict(fact.split("=") for fact in facts.split("; ") if fact)


@pytest.mark.parametrize(("heading", "body"), REPORTS, ids=[heading.split()[0] for heading, _ in REPORTS])
def test_reads_cause_and_environment(heading, body):
    _, title, kind, words, facts = (part.strip() for part in heading.split("|"))
    report = read(body, title)
    if words:
        assert squeezed(words) in squeezed(f"{report.error_hit.type} {report.error_hit.message}")
        assert class_name(report.error_hit.type) == kind
    else:
        assert report.error_hit is None
    assert_facts(report, listed(facts))


@pytest.mark.parametrize(("body", "facts"), STATEMENTS, ids=range(len(STATEMENTS)))
def test_reads_an_environment_however_it_is_put(body, facts):
    assert_facts(read(body.replace("\\n", "\n")), listed(facts))


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_reads_the_environment_of_the_public_cases(case):
    assert_facts(read(case["body"], case["title"]), case["expect"]["env"])


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_line_ends_change_nothing(case):
    clean = case["body"].replace("\r\n", "\n")
    assert read(clean.replace("\n", "\r\n"), case["title"]) == read(clean, case["title"])


@pytest.mark.parametrize("margin", ["web  | ", "node01: ", " 0: ", "41.2s 17 ", "- ERROR - stderr - "])
def test_a_margin_is_found_without_a_traceback_to_learn_it_from(margin):
    log = "CMake Error at CMakeLists.txt:4 (project):\n  No CMAKE_CUDA_COMPILER could be found.\n-- Stopped"
    assert read(f"```\n{textwrap.indent(log, margin)}\n```").error == read(f"```\n{log}\n```").error


def test_a_flattened_build_log_still_gives_the_compilers_error():
    log = "nvcc fatal : Unsupported gpu architecture 'compute_86'\nninja: build stopped: subcommand failed.\n"
    log += traceback("subprocess.CalledProcessError: Command 'ninja' returned non-zero exit status 1.")
    error = read(" ".join(log.split())).error
    assert (error.type, error.message) == (None, "nvcc fatal : Unsupported gpu architecture 'compute_86'")


def test_a_paddle_stack_pasted_twice_is_one_failure():
    log = traceback("MemoryError:") + "\nC++ Traceback (most recent call last):\n0   Alloc()\n\n"
    log += "Error Message Summary:\nResourceExhaustedError: Out of memory error on GPU 0.\n\n"
    assert read(log * 2).failures == read(log).failures


def test_between_two_pastes_the_title_chooses():
    body = "```\n{}```\nOn the other machine:\n```\n{}```".format(
        traceback("KeyError: 'labels'"), traceback("ValueError: the batch size must be positive")
    )
    assert read(body, "Two problems").error.type == "KeyError"
    assert read(body, "Why must it say that the batch size must be positive?").error.type == "ValueError"


def test_frames_without_header_or_last_line_still_name_the_place():
    frames = "".join(f'  File "{name}.py", line 1, in f\n    assert ready\n' for name in ("a", "b", "loss"))
    error = read(frames).error
    assert (error.type, error.frames[-1].file) == ("AssertionError", "loss.py")


MORE_FRAGMENTS = [
    "torch ", "2.1", "+cu", "==", "CUDA ", "RTX 30", "90", "PyTorch version: ", "Is debug build",
    "OS: ", "/", "### ", "Versions", "import torch\n", ">>> ", "(", ")", "#12", "worked on ", "token=",
    "://a:b@", "|", "\r", "- Platform: ", "cuDNN version: ", "Package Version\n--- ---\n",
    "驱动", "²", "٣.٣", "<!--", "\x1b[", "**",
]  # fmt: skip
ANY_TEXT = st.lists(st.sampled_from(FRAGMENTS + MORE_FRAGMENTS) | st.text(max_size=4), max_size=50).map(
    "".join
)


@given(ANY_TEXT, ANY_TEXT)
def test_no_input_raises(title, body):
    report = read(body, title)
    assert all(fact.value for fact in report.environment.values())
    assert report.script is None or compile(report.script, "script", "exec")


@given(st.sampled_from(CASES), st.data())
def test_a_report_cut_anywhere_can_be_read(case, data):
    start, end = sorted(data.draw(st.integers(0, len(case["body"]))) for _ in range(2))
    report = read(case["body"][start:end], case["title"])
    assert all(len(failure.message) <= 2000 for failure in report.failures)
